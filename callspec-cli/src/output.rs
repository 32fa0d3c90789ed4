//! The generated file on disk.

use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Result, ensure};

/// Whether the file already has this text. Git may have checked it out with CRLF.
pub fn holds(path: &Path, text: &str) -> bool {
    path.is_file() && fs::read_to_string(path).is_ok_and(|old| old.lines().eq(text.lines()))
}

/// Replaces the file in one step, so that a watcher or a crash never meets half of it.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    // Renaming onto a symbolic link would replace the link, not the file that it stands for.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    ensure!(old.as_ref().is_none_or(fs::Metadata::is_file), "it is not a regular file");
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;

    // Unlike tempfile's own way of opening, this gives a new file the usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(text.as_bytes())?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
}
