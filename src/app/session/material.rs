//! Gathers the material before anything is judged, so that no verdict depends on the order of the
//! files. It comes from `--material`, which must be sound, and from everything examined.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use foldhash::quality::RandomState;
use rayon::prelude::*;

use super::{Aid, Session};
use crate::app::input::{
    FileReport, Input, Located, NoticeKind, Part, Plan, Reading, Scanned, Stopped, place, scan,
    unpack,
};
use crate::{Material, MissingBodies, Pieces, Reach, Recipe, Strays, Unsound, Value};

/// To open a file of this size again costs a fair part of judging it, so it is kept in memory.
const KEPT_FILE_BYTES: usize = 4 << 10;
/// No more than this is kept in all.
const KEPT_BYTES: usize = 128 << 20;

/// The blocks that hold material and no entry. They need not be read again.
#[derive(Clone, Debug, Default)]
pub struct MaterialBlocks {
    /// For an input's name and a block's number in it, a checksum that shows if it has changed.
    checksums: HashMap<(Arc<str>, usize), u64>,
    hasher: RandomState,
}

impl MaterialBlocks {
    pub fn contains(&self, located: &Located) -> bool {
        if self.checksums.is_empty() {
            return false;
        }
        let noted = self.checksums.get(&key_of(located));
        noted.is_some_and(|&noted| noted == self.checksum(located))
    }

    fn checksum(&self, located: &Located) -> u64 {
        let Located { block, member, .. } = located;
        self.hasher
            .hash_one((&block.bytes, block.header, member.strays))
    }
}

fn key_of(located: &Located) -> (Arc<str>, usize) {
    (located.input.name.clone(), located.number)
}

/// What to take from a value in the named file.
type Take<'a> = &'a (dyn Fn(&Value, &Arc<str>) -> Pieces + Sync);

impl Session {
    /// With `hash`, it takes the SHA-256 of each `--material` file. `progress` is told of each
    /// stretch of bytes that has been looked through.
    pub fn gather_material(&mut self, hash: bool, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let mut material = std::mem::take(&mut self.context.material);
        let recipes = self.context.recipes.clone();
        let named = |value: &Value, file: &Arc<str>| value.pieces(file, &recipes);
        let mut gathering = Gathering {
            material: &mut material,
            recipes: &recipes,
            progress,
        };

        for (input, file) in gathering.given(&self.material, hash)? {
            self.note_given(input, file);
        }
        let candidates = preview(&mut self.plan.inputs);
        self.material_blocks = Arc::new(gathering.named_pieces(&self.plan, &candidates));
        gathering.heads_of_pipes(&self.plan, &named);
        let mut missing = gathering.material.missing_bodies();
        for (plan, reach) in [
            (&self.material, Reach::Given),
            (&self.plan, Reach::Examined),
        ] {
            if !missing.is_empty() {
                gathering.unnamed_bodies(plan, &missing, reach);
                missing = gathering.material.missing_bodies();
            }
        }
        if self.plan.inputs.iter().any(Input::is_pipe) {
            self.missing_bodies = missing;
        }
        self.context.material = material;
        Ok(())
    }

    fn note_given(&mut self, input: Input, file: FileReport) {
        if let Some(path) = input.path().filter(|_| *input.name == file.name) {
            self.aids.push(Aid {
                role: "--material",
                path: path.to_owned(),
                digest: file.digest,
            });
        }
        if file.is_unread() {
            self.unread_material.push(file);
        }
    }
}

/// Reads the small files on every core. It says for each input whether it could hold a piece.
fn preview(inputs: &mut [Input]) -> Vec<bool> {
    let kept = AtomicUsize::new(0);
    let could_hold_pieces = |input: &mut Input| {
        let Some(bytes) = input.preview() else {
            return !input.is_pipe();
        };
        // An archive, or UTF-16, does not show its names.
        let is_plain = str::from_utf8(&bytes).is_ok() && memchr::memchr(0, &bytes).is_none();
        let could = !is_plain || Pieces::could_be_in(&bytes);
        if bytes.len() <= KEPT_FILE_BYTES
            && kept.fetch_add(bytes.len(), Ordering::Relaxed) < KEPT_BYTES
        {
            input.keep(bytes);
        }
        could
    };
    match inputs {
        // One receipt is done before threads would have started.
        [only] => vec![could_hold_pieces(only)],
        _ => inputs.par_iter_mut().map(could_hold_pieces).collect(),
    }
}

struct Gathering<'a> {
    material: &'a mut Material,
    recipes: &'a [Recipe],
    progress: &'a (dyn Fn(u64) + Sync),
}

/// What one block gave.
#[derive(Default)]
struct Haul {
    pieces: Pieces,
    has_entries: bool,
}

impl Haul {
    fn of(located: &Located, recipes: &[Recipe], take: Take) -> Self {
        let file = &located.member.name;
        let mut haul = Self::default();
        located
            .block
            .read(located.member.strays, recipes, &mut |contents| {
                haul.has_entries |= !contents.entries.is_empty();

                if let Some(value) = contents.value {
                    haul.pieces.append(take(&value, file));
                }
            });
        haul
    }
}

/// The pieces in a block of `--material`, which must all be sound JSON.
fn given_pieces(located: &Located, recipes: &[Recipe]) -> Result<Pieces> {
    let file = &located.member.name;
    let mut pieces = Pieces::default();
    let mut first_fault = None;
    located.block.values(recipes, &mut |value| match value {
        Ok(value) => pieces.append(value.pieces(file, recipes)),
        Err(unsound) => first_fault = first_fault.take().or(Some(unsound)),
    });
    if let Some(Unsound { line, error }) = first_fault {
        bail!("--material {}: {error}", place(file, line, ""));
    }
    Ok(pieces)
}

impl Gathering<'_> {
    /// Reads `--material`, and says what became of each file in it.
    fn given(&mut self, plan: &Plan, hash: bool) -> Result<Vec<(Input, FileReport)>> {
        let inputs: Vec<_> = plan.inputs.iter().collect();
        let recipes = self.recipes;
        let mut files = Vec::new();
        let mut name = String::new();
        let reading = Reading {
            hash,
            ..Reading::new(&plan.skip)
        };
        scan(
            &inputs,
            reading,
            |located| given_pieces(&located, recipes),
            |scanned| {
                match scanned {
                    Scanned::Opened(_, member) => name = member.name.to_string(),
                    Scanned::Block(pieces) => self.material.add(pieces?),
                    Scanned::Closed(input, closed) => {
                        if let Some(notice @ NoticeKind::Unreadable(_)) = &closed.notice {
                            bail!("--material {name}: {notice}");
                        }
                        let file = FileReport {
                            name: name.clone(),
                            digest: closed.digest,
                            entries: 0,
                            notice: closed.notice,
                        };
                        files.push((input.clone(), file));
                    }
                    Scanned::Progress(bytes) => (self.progress)(bytes),
                    Scanned::LeftOut | Scanned::Pause => {}
                }
                Ok(())
            },
        )?;
        Ok(files)
    }

    /// Calls `work` on each block, and keeps what it finds. Any fault is met again, and reported,
    /// when the inputs are judged.
    fn each_block<T: Send>(
        &mut self,
        inputs: &[&Input],
        reading: Reading,
        work: impl Fn(Located) -> (Haul, Option<T>) + Sync,
    ) -> Vec<T> {
        let mut results = Vec::new();
        let Ok(()) = scan::<_, std::convert::Infallible>(inputs, reading, work, |scanned| {
            match scanned {
                Scanned::Block((haul, result)) => {
                    self.material.add(haul.pieces);
                    results.extend(result);
                }
                Scanned::Progress(bytes) => (self.progress)(bytes),
                _ => {}
            }
            Ok(())
        });
        results
    }

    fn named_pieces(&mut self, plan: &Plan, candidates: &[bool]) -> MaterialBlocks {
        let inputs = plan
            .inputs
            .iter()
            .zip(candidates)
            .filter(|(_, could)| **could);
        let inputs: Vec<_> = inputs.map(|(input, _)| input).collect();
        let recipes = self.recipes;
        let reading = Reading {
            is_wanted: Pieces::could_be_in,
            ..Reading::new(&plan.skip)
        };
        let mut blocks = MaterialBlocks::default();
        let checksums = self.each_block(&inputs, reading, |located| {
            if !Pieces::could_be_in(&located.block.bytes) {
                return (Haul::default(), None);
            }
            let haul = Haul::of(&located, recipes, &|value, file| {
                value.pieces(file, recipes)
            });
            let is_only_material = !haul.has_entries && !haul.pieces.is_empty();
            let noted = || (key_of(&located), blocks.checksum(&located));
            (haul, is_only_material.then(noted))
        });
        blocks.checksums.extend(checksums);
        blocks
    }

    /// A body may lie about with no name, and then only its digest shows what it is.
    fn unnamed_bodies(&mut self, plan: &Plan, missing: &MissingBodies, reach: Reach) {
        let recipes = self.recipes;
        let take = |value: &Value, file: &Arc<str>| value.bodies(missing, reach, file, recipes);
        let is_whole = |input: &&Input| reach == Reach::Given || !input.is_pipe();
        let inputs: Vec<_> = plan.inputs.iter().filter(is_whole).collect();
        self.each_block::<()>(&inputs, Reading::new(&plan.skip), |located| {
            (Haul::of(&located, recipes, &take), None)
        });
        self.heads_of_pipes(plan, &take);
    }

    /// A pipe may never end, so it is looked through only as far as its first receipt.
    fn heads_of_pipes(&mut self, plan: &Plan, take: Take) {
        let reading = Reading::new(&plan.skip);
        for input in plan.inputs.iter().filter(|input| input.is_pipe()) {
            let mut open = None;
            let mut has_met_an_entry = false;
            // Being stopped is how this ends.
            let _ = unpack(input, reading, &mut |part| {
                match (part, &open) {
                    (Part::Opened(member), _) => open = Some(member),
                    (Part::Block(block), Some(member)) => {
                        block.read(Strays::AreIgnored, self.recipes, &mut |contents| {
                            if let Some(value) = contents.value.filter(|_| !has_met_an_entry) {
                                self.material.add(take(&value, &member.name));
                            }
                            has_met_an_entry |= !contents.entries.is_empty();
                        });
                    }
                    _ => {}
                }
                if has_met_an_entry {
                    Err(Stopped)
                } else {
                    Ok(())
                }
            });
        }
    }
}
