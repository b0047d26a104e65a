//! Loads material: from `--material`, which must be sound, and from the examined folders, whose faults get a status.

use std::io;
use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};
use rayon::prelude::*;

use super::{Aid, Session};
use crate::app::input::{Chunk, Input, NoticeKind, files_in};
use crate::json::Json;
use crate::{Digest, Material, Pieces};

const BLOCK_BYTES: usize = 1 << 20;

impl Session {
    pub(super) fn add_material(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let mut notices = Vec::new();
            let inputs = if path.is_dir() {
                files_in(path, &mut notices)
            } else {
                vec![Input::at(path)]
            };
            if let Some(notice) = notices
                .iter()
                .find(|notice| matches!(notice.kind, NoticeKind::Unreadable(_)))
            {
                bail!("--material {notice}");
            }
            self.plan.notices.extend(notices);
            for input in inputs {
                let digest = add_given(&mut self.context.material, &input)
                    .with_context(|| format!("--material {}", input.name))?;
                self.aids.push(Aid {
                    role: "--material",
                    path: input.path().unwrap_or(path).to_owned(),
                    digest,
                });
            }
        }
        for input in self.plan.inputs.iter().filter(|input| input.is_material) {
            // The scan meets any read error again, and reports it.
            let chunks = input
                .chunks(false)
                .into_iter()
                .flatten()
                .map_while(Result::ok);
            let of = |value: &Json| Pieces::of(value, &input.name);
            let find = |chunk: &Chunk| match chunk.json() {
                Ok(value) => Ok(vec![of(&value)]),
                // The scan rejects what is at fault; the other elements of an array still count.
                Err(_) => Ok(chunk
                    .entries()
                    .filter_map(|entry| entry.as_material().map(of))
                    .collect()),
            };
            add_all(&mut self.context.material, chunks.map(Ok), find)?;
        }
        Ok(())
    }
}

fn add_given(material: &mut Material, input: &Input) -> Result<Option<Digest>> {
    let mut chunks = input.chunks(true)?;
    add_all(material, &mut chunks, |chunk| {
        match (chunk.json(), chunk.position.line) {
            (Ok(value), _) => Ok(vec![Pieces::of(&value, &input.name)]),
            (Err(error), Some(line)) => bail!("line {line}: {error}"),
            (Err(error), None) => bail!(error),
        }
    })?;
    Ok(chunks.digest())
}

/// Calls `find` on every core, and adds what it finds in input order.
fn add_all(
    material: &mut Material,
    mut chunks: impl Iterator<Item = io::Result<Chunk>>,
    find: impl Fn(&Chunk) -> Result<Vec<Pieces>> + Sync,
) -> Result<()> {
    loop {
        let (mut block, mut bytes) = (Vec::new(), 0);
        while bytes < BLOCK_BYTES
            && let Some(chunk) = chunks.next().transpose()?
        {
            bytes += chunk.bytes.len();
            block.push(chunk);
        }
        if block.is_empty() {
            return Ok(());
        }
        for found in block.par_iter().map(&find).collect::<Vec<_>>() {
            found?.into_iter().for_each(|pieces| material.add(pieces));
        }
    }
}
