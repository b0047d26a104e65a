//! Writing a file so that it appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// The absolute path with its links followed, whether or not the file exists yet.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    })
}

/// A file's next content, in a temporary file beside it. Dropping it leaves the file as it was.
pub struct PendingFile {
    path: PathBuf,
    file: NamedTempFile,
}

impl PendingFile {
    /// `path` must be [`resolved`], or a link would be replaced in place of its target.
    pub fn write(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let folder = path.parent().unwrap_or(path);
        // Made this way, it gets the usual permissions and not those of a secret.
        let file = tempfile::Builder::new()
            .prefix(".counterfoil-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(1 << 16, file.as_file());
        fill(&mut writer)?;
        writer.into_inner()?.sync_all()?;
        Ok(Self {
            path: path.to_owned(),
            file,
        })
    }

    /// Puts it in the file's place.
    pub fn publish(self) -> io::Result<()> {
        self.file.persist(&self.path)?;
        Ok(())
    }
}
