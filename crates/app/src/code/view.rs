//! `view`: writes the page in which a repository is explored offline.

use crate::home::Home;
use crate::memory::Memory;
use crate::open::{Opened, Target};
use crate::summary::size;
use anyhow::{Context, Result};
use foreword_graph::survey::{self, MemoryGraph};
use foreword_question::Codebase;
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub struct ViewRequest {
    pub target: Target,
    /// By default a file in `.enola`, or with memory a private one.
    pub out: Option<PathBuf>,
    /// Whether the memory graph is drawn too.
    pub with_memory: bool,
}

#[derive(Serialize)]
pub struct WrittenPage {
    bytes: u64,
    path: String,
}

pub fn write_view(request: &ViewRequest) -> Result<WrittenPage> {
    let opened = request.target.open()?;
    let render =
        |memories: Option<&MemoryGraph>| survey::page(&opened.snapshot(), &opened.name(), memories);

    let mut memories = None;
    if request.with_memory {
        let tree = opened.work_tree().context("--memory needs a work tree")?;
        let memory = Memory::at(Home::find()?, tree.root(), None, None)?;
        memories = Some(foreword_memory::picture(
            &memory.visible(),
            &memory.project,
        )?);

        // The default file lies with the stores, where it is private and `forget` removes it.
        if request.out.is_none() {
            let page = render(memories.as_ref());
            memory.stores.write_page(&memory.project, &page)?;
            return Ok(WrittenPage::at(&memory.stores.page(&memory.project), &page));
        }
    }

    let path = match &request.out {
        Some(path) => std::path::absolute(path).context("--out is not a usable path")?,
        None => default_path(&opened)?,
    };
    let page = render(memories.as_ref());
    write_with_folders(&path, &page).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(WrittenPage::at(&path, &page))
}

fn default_path(opened: &Opened) -> Result<PathBuf> {
    let tree = opened
        .work_tree()
        .context("there is no work tree; name a file with --out")?;
    Ok(tree.create_folder(".enola/foreword")?.join("view.html"))
}

fn write_with_folders(path: &Path, page: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    foreword_base::files::replace(path, |file| file.write_all(page.as_bytes()))
}

impl WrittenPage {
    fn at(path: &Path, page: &str) -> Self {
        Self {
            bytes: page.len() as u64,
            path: path.display().to_string(),
        }
    }
}

impl Display for WrittenPage {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let size = size(self.bytes);
        write!(out, "Wrote {} ({size}); open it in a browser", self.path)
    }
}
