//! Turns the user's paths into the inputs to read.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet, GlobSetBuilder};
use walkdir::{DirEntry, WalkDir};

use super::{Input, NoticeKind, Origin};

/// The patterns of files to leave out.
#[derive(Clone, Debug, Default)]
pub struct Skip(GlobSet);

impl Skip {
    /// A pattern may name a file or a folder, from any point of its path on.
    pub fn new(patterns: &[String]) -> Result<Self, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            set.add(Glob::new(pattern)?);
        }
        Ok(Self(set.build()?))
    }

    pub(super) fn covers(&self, path: &str) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let separators = || {
            path.match_indices(std::path::is_separator)
                .map(|(at, _)| at)
        };
        let starts = separators().map(|at| at + 1).chain([0]);
        starts.into_iter().any(|start| {
            let mut ends = separators().filter(|&end| end > start).chain([path.len()]);
            ends.any(|end| self.0.is_match(&path[start..end]))
        })
    }
}

/// A path as the user gave it.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: String,
    /// Where it really is, if it is a folder.
    pub folder: Option<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub inputs: Vec<Input>,
    pub arguments: Vec<Argument>,
    pub skip: Skip,
    /// How many files and folders were left out on purpose.
    pub left_out: usize,
    keeps_pipes: bool,
}

impl Plan {
    pub fn new(paths: &[PathBuf], skip: Skip) -> Self {
        let mut plan = Self {
            skip,
            ..Self::default()
        };
        for path in paths {
            let is_folder = path != Path::new("-") && path.is_dir();
            let folder = is_folder.then(|| path.canonicalize().unwrap_or(path.clone()));
            plan.arguments.push(Argument {
                name: path.display().to_string(),
                folder: folder.clone(),
            });
            match folder {
                Some(real) => plan.add_folder(path, &real),
                None => plan.add(Input::at(path)),
            }
        }
        plan
    }

    /// A plan for inputs that no path names. They count as the files of one folder.
    pub fn of(name: &str, inputs: Vec<Input>) -> Self {
        let arguments = vec![Argument {
            name: name.to_owned(),
            folder: None,
        }];
        Self {
            inputs,
            arguments,
            ..Self::default()
        }
    }

    fn add(&mut self, input: Input) {
        let argument = self.arguments.len() - 1;
        self.inputs.push(Input { argument, ..input });
    }

    fn add_folder(&mut self, folder: &Path, real: &Path) {
        let walk = WalkDir::new(folder).min_depth(1);
        // Siblings differ only in their last step, and comparing whole paths is quicker than
        // finding it.
        let mut walk = walk
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
            .into_iter();
        while let Some(met) = walk.next() {
            match met {
                Ok(entry) if self.leaves_out(&entry) => {
                    self.left_out += 1;
                    if entry.file_type().is_dir() {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) => {
                    if let Some(origin) = origin_of(&entry, real) {
                        self.add(Input::new(entry.into_path(), origin));
                    }
                }
                Err(error) => {
                    let why = error
                        .io_error()
                        .map_or(error.to_string(), ToString::to_string);
                    let path = error.path().unwrap_or(folder).to_owned();
                    self.add(Input::new(
                        path,
                        Origin::Refused(NoticeKind::Unreadable(why)),
                    ));
                }
            }
        }
    }

    fn leaves_out(&self, entry: &DirEntry) -> bool {
        entry.file_name() == ".git" || self.skip.covers(&entry.path().to_string_lossy())
    }

    /// Leaves out a file of this run's own, such as a key, if it lies in a folder.
    pub fn leave_out(&mut self, file: &Path) {
        let is_that_file = |path: &Path| {
            path.file_name() == file.file_name()
                && same_file::is_same_file(path, file).unwrap_or(false)
        };
        let before = self.inputs.len();
        self.inputs.retain(|input| {
            input.is_named
                || matches!(input.origin, Origin::Refused(_))
                || !input.path().is_some_and(is_that_file)
        });
        self.left_out += before - self.inputs.len();
    }

    /// Whether a file lies inside a folder under examination, by its own place or its target's.
    pub fn examines(&self, file: &Path) -> bool {
        let absolute = std::path::absolute(file).ok();
        let parent = absolute.and_then(|file| file.parent()?.canonicalize().ok());
        let mut places = parent.into_iter().chain(file.canonicalize());
        let folders = || {
            self.arguments
                .iter()
                .filter_map(|argument| argument.folder.as_ref())
        };
        places.any(|place| folders().any(|folder| place.starts_with(folder)))
    }

    /// The size of all inputs, if it is known beforehand.
    pub fn size(&self) -> Option<u64> {
        self.inputs.iter().map(Input::size).sum()
    }

    /// Keeps all that pipes give, so that the plan can be run again.
    pub fn keep_pipes(&mut self) {
        self.keeps_pipes = true;
    }

    /// Says that the inputs are about to be judged, after which a pipe is not read again.
    pub fn begin_last_reading(&self) {
        for input in &self.inputs {
            if let (Origin::Pipe(spool), false) = (&input.origin, self.keeps_pipes) {
                spool.begin_last_reading();
            }
        }
    }
}

/// It is none for a folder, and for a link to one that the walk reaches by itself.
fn origin_of(entry: &DirEntry, folder: &Path) -> Option<Origin> {
    let refused = |why| Some(Origin::Refused(NoticeKind::not_read(why)));
    let kind = entry.file_type();
    let mut is_folder = kind.is_dir();
    let mut is_file = kind.is_file();
    if kind.is_symlink() {
        let Ok(target) = entry.path().canonicalize() else {
            return refused("it is a broken link");
        };
        if !target.starts_with(folder) {
            return refused("it is a link that leads out of the folder");
        }
        is_folder = target.is_dir();
        is_file = target.is_file();
    }
    if is_folder {
        None
    } else if is_file {
        Some(Origin::Disk(None))
    } else {
        refused("it is a pipe or a device, not a file")
    }
}
