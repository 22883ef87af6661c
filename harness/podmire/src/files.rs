//! Reading and replacing files so that nothing of the user's is misread or lost.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

/// A file's text, without a byte order mark.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let text = std::fs::read_to_string(path)?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Writes a file in one step: a reader sees all of the old one, or all of the new.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut draft = tempfile::Builder::new()
            .permissions(PermissionsExt::from_mode(0o644))
            .tempfile_in(folder)?;
        draft.write_all(bytes)?;
        anyhow::Ok(draft.persist(path).map(drop)?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Renames a file that is in the way, if there is one, as `cp --backup=numbered` would.
pub fn set_aside(path: &Path) -> Result<()> {
    let is_taken = |path: &Path| path.symlink_metadata().is_ok();
    if !is_taken(path) {
        return Ok(());
    }
    let mut numbered = (1_u32..).map(|number| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".~{number}~"));
        PathBuf::from(name)
    });
    let free = numbered.find(|name| !is_taken(name)).unwrap_or_default();
    std::fs::rename(path, &free).with_context(|| format!("cannot move {}", path.display()))?;
    eprintln!("the earlier {} is now {}", path.display(), free.display());
    Ok(())
}

/// Whether a path only leads down: it has no root and no `..`.
pub fn leads_down(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.all(|part| matches!(part, Component::Normal(_)))
}

/// A path as one word for a shell.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}
