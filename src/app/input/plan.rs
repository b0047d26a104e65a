//! Turns the user's paths into the files to read, and names the rest.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Input, Location, Notice, NoticeKind, has_extension};

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub inputs: Vec<Input>,
    /// What was met in folders and is not judged.
    pub notices: Vec<Notice>,
    /// The paths as the user gave them.
    pub arguments: Vec<String>,
    folders: Vec<PathBuf>,
}

impl Plan {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut plan = Self::default();
        for (argument, path) in paths.iter().enumerate() {
            plan.arguments.push(path.display().to_string());
            let inputs = if path != Path::new("-") && path.is_dir() {
                plan.folder(path)
            } else {
                vec![Input::at(path)]
            };
            plan.inputs
                .extend(inputs.into_iter().map(|input| Input { argument, ..input }));
        }
        plan
    }

    /// A plan for inputs that no path names.
    pub fn of(name: &str, inputs: Vec<Input>) -> Self {
        Self {
            inputs,
            arguments: vec![name.to_owned()],
            ..Self::default()
        }
    }

    fn folder(&mut self, path: &Path) -> Vec<Input> {
        self.folders.extend(path.canonicalize());
        let files = files_in(path, &mut self.notices);
        // A file that cannot be read counts as receipts here, and the scan reports it.
        let starts: Vec<_> = files
            .par_iter()
            .map(|input| starts_with_material(input).unwrap_or(Some(false)))
            .collect();
        let mut inputs = Vec::new();
        for (input, start) in files.into_iter().zip(starts) {
            match start {
                None => self.notices.push(Notice::new(
                    &input.name,
                    NoticeKind::NotRead("it has no entries"),
                )),
                Some(true) => self
                    .notices
                    .push(Notice::new(&input.name, NoticeKind::Material)),
                Some(false) => {}
            }
            inputs.extend(start.map(|is_material| Input {
                is_material,
                ..input
            }));
        }
        inputs
    }

    /// Whether a file lies inside a folder that is under examination, by its own place or by its target's.
    pub fn examines(&self, file: &Path) -> bool {
        let parent = std::path::absolute(file)
            .ok()
            .and_then(|file| file.parent()?.canonicalize().ok());
        let mut places = parent.into_iter().chain(file.canonicalize());
        places.any(|place| self.folders.iter().any(|folder| place.starts_with(folder)))
    }

    /// Such as `ledger.jsonl:12` or `response.json#/receipt`.
    pub fn place(&self, location: Location, pointer: &str) -> String {
        let line = location
            .position
            .line
            .map_or(String::new(), |line| format!(":{line}"));
        let hash = if pointer.is_empty() { "" } else { "#" };
        format!(
            "{}{line}{hash}{pointer}",
            self.inputs[location.input as usize].name
        )
    }

    /// The size of all inputs, if it is known beforehand.
    pub fn size(&self) -> Option<u64> {
        self.inputs.iter().map(Input::size).sum()
    }
}

/// Whether the first entry is well formed and holds no receipt. None if there is no entry.
fn starts_with_material(input: &Input) -> io::Result<Option<bool>> {
    for chunk in input.chunks(false)? {
        if let Some(entry) = chunk?.entries().next() {
            return Ok(Some(entry.holds_no_receipt()));
        }
    }
    Ok(None)
}

/// The JSON files in a folder, recursively and sorted. Everything else in it gets a notice.
pub fn files_in(folder: &Path, notices: &mut Vec<Notice>) -> Vec<Input> {
    let mut files = Vec::new();
    let (mut walk, mut visited) = (
        WalkDir::new(folder)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter(),
        HashSet::new(),
    );
    while let Some(met) = walk.next() {
        let (path, kind) = match &met {
            Ok(entry) if entry.file_type().is_dir() => {
                if entry
                    .path()
                    .canonicalize()
                    .map_or(true, |real| visited.insert(real))
                {
                    continue;
                }
                walk.skip_current_dir();
                (
                    entry.path(),
                    NoticeKind::NotRead("a link has led to this folder already"),
                )
            }
            Ok(entry) if !is_json(entry.path()) => (
                entry.path(),
                NoticeKind::NotRead("it is not .json, .jsonl or .ndjson"),
            ),
            Ok(entry) if !entry.file_type().is_file() => (
                entry.path(),
                NoticeKind::NotRead("it is not a regular file"),
            ),
            Ok(entry) => {
                files.push(Input::at(entry.path()));
                continue;
            }
            Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                (path, None) => (
                    path,
                    NoticeKind::NotRead("it links back to a folder above it"),
                ),
                (path, Some(_)) if path.is_symlink() && !path.exists() && !is_json(path) => {
                    (path, NoticeKind::NotRead("it is a broken link"))
                }
                (path, Some(error)) => (path, NoticeKind::Unreadable(error.to_string())),
            },
        };
        notices.push(Notice::new(path.display(), kind));
    }
    files
}

fn is_json(path: &Path) -> bool {
    has_extension(path, &["json", "jsonl", "ndjson"])
}
