//! The path under which agents start this program, which must outlast upgrades and caches.

use crate::home::Home;
use anyhow::{Context, Result};
use foreword_agent::install::PROGRAM_NAME;
use foreword_base::files::{Access, Draft};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The path for the agents' settings. That is this program's place on PATH if it has one, since a
/// link there outlasts an upgrade. For a program in a cache, it is that of its copy.
pub fn lasting_path() -> Result<PathBuf> {
    let own = own_path()?;
    if is_in_cache(&own) {
        return Ok(copy_folder(&Home::find()?).join(file_name()));
    }
    if let Some(found) = on_path()
        && found.is_absolute()
        && found.canonicalize().ok() == own.canonicalize().ok()
    {
        return Ok(found);
    }
    Ok(own)
}

/// The program that an agent would find. Its PATH lacks the folder that `uvx` adds for one run.
pub fn on_path() -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(file_name()))
        .find(|program| program.is_file() && !is_in_cache(program))
}

pub fn copy_folder(home: &Home) -> PathBuf {
    home.state.join("bin")
}

/// If this program runs from a cache, copies it to its [`lasting_path`] and gives that path.
pub fn copy_if_in_cache(home: &Home) -> Result<Option<PathBuf>> {
    let own = own_path()?;
    if !is_in_cache(&own) {
        return Ok(None);
    }

    let folder = copy_folder(home);
    let copy = folder.join(file_name());
    let copied = fs::create_dir_all(&folder).and_then(|()| copy_by_rename(&own, &copy));
    copied.with_context(|| {
        let folder = folder.display();
        format!("cannot copy foreword to {folder}; use `uv tool install` or `pipx install`")
    })?;
    Ok(Some(copy))
}

/// A hook may be running the file at `target`, so that is not written to.
fn copy_by_rename(source: &Path, target: &Path) -> io::Result<()> {
    let mut source = File::open(source)?;
    let draft = Draft::new(target, Access::Like(source.metadata()?.permissions()))?;
    io::copy(&mut source, &mut draft.file())?;
    draft.publish()
}

/// Whether a program is in a virtual environment inside a cache, where `uvx` and `pipx run` put it.
fn is_in_cache(program: &Path) -> bool {
    let Ok(real) = program.canonicalize() else {
        return false;
    };
    // The program is `<environment>/bin/foreword`.
    let Some(environment) = real.ancestors().nth(2) else {
        return false;
    };
    // uv tags every environment as a cache, so only the folders around it tell.
    let mut around = environment.ancestors().skip(1);
    environment.join("pyvenv.cfg").is_file()
        && around.any(|folder| folder.join("CACHEDIR.TAG").is_file())
}

fn own_path() -> Result<PathBuf> {
    std::env::current_exe().context("cannot find this program")
}

fn file_name() -> String {
    format!("{PROGRAM_NAME}{}", std::env::consts::EXE_SUFFIX)
}
