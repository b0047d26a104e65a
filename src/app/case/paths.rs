//! Paths relative to the case file, so that a case can move with its evidence.

use std::path::{Component, Path, PathBuf};

use crate::app::whole_file::resolved;

/// The path as the case stores it, unless it could not be opened again, as a pipe cannot.
pub fn stored(folder: &Path, path: &Path) -> Option<String> {
    if path == Path::new("-") || (path.exists() && !path.is_file() && !path.is_dir()) {
        return None;
    }
    let path = located(path)?;
    let pairs = folder.components().zip(path.components());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    if shared == 0 {
        // It is on another drive.
        return path.to_str().map(str::to_owned);
    }
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared));
    let steps: Vec<_> = steps
        .map(|step| step.as_os_str().to_str())
        .collect::<Option<_>>()?;
    Some(if steps.is_empty() {
        ".".to_owned()
    } else {
        steps.join("/")
    })
}

/// A stored path as the user would type it in the working folder.
pub fn restored(folder: &Path, stored: &str) -> PathBuf {
    let path = folder.join(stored);
    let path = located(&path).unwrap_or(path);
    let working = resolved(Path::new(".")).unwrap_or_default();
    match path.strip_prefix(working) {
        Ok(inner) if inner == Path::new("") => PathBuf::from("."),
        Ok(inner) if inner != Path::new("-") => inner.to_owned(),
        _ => path,
    }
}

/// The absolute path. A last step that is a link stays, since its name may be what tells its kind.
fn located(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Some(folder.canonicalize().ok()?.join(name)),
        _ => path.canonicalize().ok(),
    }
}
