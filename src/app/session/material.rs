//! Gathers the material before anything is judged, so that no verdict depends on the order of the
//! files. It comes from `--material`, which must be sound, and from everything examined.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::{Aid, Session};
use crate::app::input::{
    FileReport, Input, Located, NoticeKind, Part, Plan, Reading, Scanned, Stopped, place, scan,
    unpack,
};
use crate::{BlockHeader, Digest, Material, Pieces, Reach, Recipe, Strays, Value};

/// Small files are kept up to this many bytes, so that they are read only once.
const KEPT_BYTES: usize = 12 << 20;

/// The blocks that hold material and no entry. They need not be read again.
#[derive(Clone, Debug, Default)]
pub struct MaterialBlocks(HashSet<BlockId>);

type BlockId = (Digest, BlockHeader, Strays);

fn id_of(located: &Located) -> BlockId {
    (
        Digest::of(&located.block.bytes),
        located.block.header,
        located.member.strays,
    )
}

impl MaterialBlocks {
    pub fn contains(&self, located: &Located) -> bool {
        !self.0.is_empty()
            && Pieces::could_be_in(&located.block.bytes)
            && self.0.contains(&id_of(located))
    }
}

/// What to take from a value in the named file.
type Take<'a> = &'a (dyn Fn(&Value, &Arc<str>) -> Pieces + Sync);

impl Session {
    /// `progress` is told of each stretch of bytes that has been looked through.
    pub fn gather_material(&mut self, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let mut material = std::mem::take(&mut self.context.material);
        let recipes = self.context.recipes.clone();
        let named = |value: &Value, file: &Arc<str>| value.pieces(file, &recipes);
        let mut gathering = Gathering {
            material: &mut material,
            recipes: &recipes,
            progress,
        };

        for (input, file) in gathering.given(&self.material, &named)? {
            self.note_given(input, file);
        }
        let candidates = preview(&mut self.plan.inputs);
        self.material_blocks = Arc::new(gathering.named_pieces(&self.plan, &candidates));
        gathering.heads_of_pipes(&self.plan, &named);
        gathering.unnamed_bodies(&self.material, Reach::Given);
        gathering.unnamed_bodies(&self.plan, Reach::Examined);
        if self.plan.inputs.iter().any(Input::is_pipe) {
            self.missing_bodies = material.missing_bodies();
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
        if kept.fetch_add(bytes.len(), Ordering::Relaxed) < KEPT_BYTES {
            input.keep(bytes);
        }
        could
    };
    inputs.par_iter_mut().map(could_hold_pieces).collect()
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
    /// The first thing in it that is not sound JSON, with its place.
    fault: Option<String>,
}

impl Haul {
    fn of(located: &Located, recipes: &[Recipe], take: Take) -> Self {
        let file = &located.member.name;
        let mut haul = Self::default();
        located
            .block
            .read(located.member.strays, recipes, &mut |contents| {
                haul.has_entries |= !contents.entries.is_empty();
                let fault = contents
                    .fault()
                    .map(|(line, error)| format!("{}: {error}", place(file, line, "")));
                haul.fault = haul.fault.take().or(fault);
                if let Some(value) = contents.value {
                    haul.pieces.append(take(&value, file));
                }
            });
        haul
    }
}

impl Gathering<'_> {
    /// Reads `--material`, and says what became of each file in it.
    fn given(&mut self, plan: &Plan, take: Take) -> Result<Vec<(Input, FileReport)>> {
        let inputs: Vec<_> = plan.inputs.iter().collect();
        let recipes = self.recipes;
        let mut files = Vec::new();
        let mut name = String::new();
        let reading = Reading {
            skip: &plan.skip,
            hash: true,
        };
        scan(
            &inputs,
            reading,
            |located| Haul::of(&located, recipes, take),
            |scanned| {
                match scanned {
                    Scanned::Opened(_, member) => name = member.name.to_string(),
                    Scanned::Block(Haul {
                        fault: Some(fault), ..
                    }) => bail!("--material {fault}"),
                    Scanned::Block(haul) => self.material.add(haul.pieces),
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
        plan: &Plan,
        inputs: &[&Input],
        work: impl Fn(Located) -> (Haul, Option<T>) + Sync,
    ) -> Vec<T> {
        let mut results = Vec::new();
        let reading = Reading {
            skip: &plan.skip,
            hash: false,
        };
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
        let ids = self.each_block(plan, &inputs, |located| {
            if !Pieces::could_be_in(&located.block.bytes) {
                return (Haul::default(), None);
            }
            let haul = Haul::of(&located, recipes, &|value, file| {
                value.pieces(file, recipes)
            });
            let is_only_material = !haul.has_entries && !haul.pieces.is_empty();
            (haul, is_only_material.then(|| id_of(&located)))
        });
        MaterialBlocks(ids.into_iter().collect())
    }

    /// A body may lie about with no name, and then only its digest shows what it is.
    fn unnamed_bodies(&mut self, plan: &Plan, reach: Reach) {
        let missing = self.material.missing_bodies();
        if missing.is_empty() {
            return;
        }
        let recipes = self.recipes;
        let take = |value: &Value, file: &Arc<str>| value.bodies(&missing, reach, file, recipes);
        let is_whole = |input: &&Input| reach == Reach::Given || !input.is_pipe();
        let inputs: Vec<_> = plan.inputs.iter().filter(is_whole).collect();
        self.each_block::<()>(plan, &inputs, |located| {
            (Haul::of(&located, recipes, &take), None)
        });
        self.heads_of_pipes(plan, &take);
    }

    /// A pipe may never end, so it is looked through only as far as its first receipt.
    fn heads_of_pipes(&mut self, plan: &Plan, take: Take) {
        let reading = Reading {
            skip: &plan.skip,
            hash: false,
        };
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
