//! Keeps the results of work on large pieces, which any number of receipts may share.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;

use super::recompute::{Question, Recomputed};
use crate::engine::digest::Digest;
use crate::engine::json::Json;

/// When a cache has this many results it starts again, which bounds its memory.
const MAX_RESULTS: usize = 256;

#[derive(Debug, Default)]
pub struct Memo {
    /// The part of each body that holds its acceptance spec.
    pub profiles: Cache<Digest, Option<Json>>,
    pub states: Cache<Question, Arc<Recomputed>>,
}

#[derive(Debug)]
pub struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// Threads that ask for one key wait for the first of them to compute it.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() >= MAX_RESULTS && !slots.contains_key(&key) {
            slots.clear();
        }
        let slot = slots.entry(key).or_default().clone();
        drop(slots);
        slot.get_or_init(compute).clone()
    }
}
