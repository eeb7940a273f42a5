//! The path under which agents start this program, which must outlast upgrades and caches.

use anyhow::{Context, Result};
use foreword_app::home::Home;
use std::fs;
use std::path::{Path, PathBuf};

/// This program, by its name on PATH if it has one, since a link there outlasts an upgrade.
pub fn program() -> Result<PathBuf> {
    let own = own()?;
    if is_fleeting(&own) {
        return Ok(copy_folder(&Home::find()?).join(name()));
    }
    let is_own =
        |it: &PathBuf| it.is_absolute() && it.canonicalize().ok() == own.canonicalize().ok();
    Ok(on_path().filter(is_own).unwrap_or(own))
}

/// What an agent would find, whose PATH lacks the folder that `uvx` adds for one run.
pub fn on_path() -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(name()))
        .find(|it| it.is_file() && !is_fleeting(it))
}

pub fn copy_folder(home: &Home) -> PathBuf {
    home.state.join("bin")
}

/// Puts this program where [`program`] says, if it is fleeting, and tells whether it was.
pub fn keep_copy(home: &Home) -> Result<bool> {
    let (own, folder) = (own()?, copy_folder(home));
    if !is_fleeting(&own) {
        return Ok(false);
    }
    // A hook may be running the copy that this replaces.
    let fresh = folder.join(format!("new-{}", std::process::id()));
    fs::create_dir_all(&folder)
        .and_then(|()| fs::copy(&own, &fresh))
        .and_then(|_| fs::rename(&fresh, folder.join(name())))
        .inspect_err(|_| drop(fs::remove_file(&fresh)))
        .with_context(|| {
            let folder = folder.display();
            format!("cannot copy foreword to {folder}; use `uv tool install` or `pipx install`")
        })?;
    Ok(true)
}

/// Whether it is in a virtual environment inside a cache, where `uvx` and `pipx run` put it.
fn is_fleeting(program: &Path) -> bool {
    let Ok(real) = program.canonicalize() else {
        return false;
    };
    // uv tags every environment as a cache, so only the folders around it tell.
    let mut folders = real.ancestors().skip(2);
    folders
        .next()
        .is_some_and(|environment| environment.join("pyvenv.cfg").is_file())
        && folders.any(|folder| folder.join("CACHEDIR.TAG").is_file())
}

fn own() -> Result<PathBuf> {
    std::env::current_exe().context("cannot find this program")
}

fn name() -> String {
    format!("foreword{}", std::env::consts::EXE_SUFFIX)
}
