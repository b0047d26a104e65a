//! Loads material: from `--material`, which must be sound, and from the examined folders, whose faults get a status.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail};

use super::{Aid, Session};
use crate::app::input::{Input, NoticeKind, files_in};
use crate::{Digest, Material};

impl Session {
    pub(super) fn add_material(&mut self, paths: &[PathBuf]) -> Result<()> {
        for path in paths {
            let mut notices = Vec::new();
            let inputs = if path.is_dir() { files_in(path, &mut notices) } else { vec![Input::at(path)] };
            if let Some(notice) = notices.iter().find(|notice| matches!(notice.kind, NoticeKind::Unreadable(_))) {
                bail!("--material {notice}");
            }
            self.plan.notices.extend(notices);
            for input in inputs {
                let digest = add_all(&mut self.context.material, &input)
                    .with_context(|| format!("--material {}", input.name))?;
                self.aids.push(Aid { role: "--material", path: input.path().unwrap_or(path).to_owned(), digest });
            }
        }
        for input in self.plan.inputs.iter().filter(|input| input.is_material) {
            // The scan meets any read error again, and reports it.
            for chunk in input.chunks(false).into_iter().flatten().map_while(Result::ok) {
                for entry in chunk.entries() {
                    entry.as_material().into_iter().for_each(|value| self.context.material.add(value, &input.name));
                }
            }
        }
        Ok(())
    }
}

fn add_all(material: &mut Material, input: &Input) -> Result<Option<Digest>> {
    let mut chunks = input.chunks(true)?;
    for chunk in &mut chunks {
        let chunk = chunk?;
        match (chunk.json(), chunk.position.line) {
            (Ok(value), _) => material.add(&value, &input.name),
            (Err(error), Some(line)) => bail!("line {line}: {error}"),
            (Err(error), None) => bail!(error),
        }
    }
    Ok(chunks.digest())
}
