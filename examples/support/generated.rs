//! Files that are committed, but that a program writes.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// A path from the project's root, and what belongs there.
pub type File = (PathBuf, String);

fn absolute(path: &Path) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn write(files: impl IntoIterator<Item = File>) -> io::Result<()> {
    files.into_iter().try_for_each(|(path, text)| {
        let path = absolute(&path);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(path, text))
    })
}

#[cfg(test)]
pub fn assert_current(files: impl IntoIterator<Item = File>) {
    for (path, text) in files {
        let is_current = fs::read_to_string(absolute(&path)).is_ok_and(|stored| stored == text);
        assert!(
            is_current,
            "{} is stale: run `cargo run --example {}`",
            path.display(),
            env!("CARGO_CRATE_NAME")
        );
    }
}
