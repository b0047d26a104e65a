//! Files that are committed, but that a program writes.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::project_root;

/// A path, and what belongs there.
pub type File<Contents = String> = (PathBuf, Contents);

/// Writes files whose paths start at the project's root.
pub fn write(files: impl IntoIterator<Item = File<impl AsRef<[u8]>>>) -> io::Result<()> {
    write_into(project_root(), files)
}

pub fn write_into(
    folder: &Path,
    files: impl IntoIterator<Item = File<impl AsRef<[u8]>>>,
) -> io::Result<()> {
    for (path, contents) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, contents)?;
    }
    Ok(())
}

/// Fails if a committed file is not what `example` would write now.
pub fn assert_current(example: &str, files: impl IntoIterator<Item = File<impl AsRef<[u8]>>>) {
    for (path, contents) in files {
        let stored = fs::read(project_root().join(&path));
        assert!(
            stored.is_ok_and(|stored| stored == contents.as_ref()),
            "{} is stale: run `cargo run --example {example}`",
            path.display(),
        );
    }
}
