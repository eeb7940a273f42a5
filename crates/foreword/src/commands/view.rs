//! `foreword view`

use super::Outcome;
use super::survey::name_of;
use anyhow::{Context, Result};
use foreword_app::home::Home;
use foreword_app::memory::Memory;
use foreword_app::open::Target;
use foreword_app::{output, summary};
use foreword_memory::picture;
use std::io::Write;
use std::path::PathBuf;

/// Write one HTML file in which to explore the repository offline
#[derive(clap::Args)]
pub struct Args {
    /// The file to write [default: .enola/foreword/view.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the memory graph too; the default file is then private, and `forget` removes it
    #[arg(long)]
    memory: bool,
    #[command(flatten)]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let opened = args.target.open()?;
    let memory = args.memory.then(|| {
        let tree = opened.work_tree().context("--memory needs a work tree")?;
        Memory::at(Home::find()?, tree.root(), None, None)
    });
    let memory = memory.transpose()?;
    let picture = memory
        .as_ref()
        .map(|it| picture(&it.visible(), &it.project))
        .transpose()?;
    let private = memory.filter(|_| args.out.is_none());
    let path = match args.out {
        None if let Some(memory) = &private => memory.stores.page(&memory.project),
        Some(path) => std::path::absolute(path).context("--out is not a usable path")?,
        None => {
            let tree = opened
                .work_tree()
                .context("there is no work tree; name a file with --out")?;
            tree.create_folder(".enola/foreword")?.join("view.html")
        }
    };
    let page =
        foreword_graph::survey::page(&opened.snapshot(), &name_of(&opened), picture.as_ref());
    let name = path.display().to_string();
    match private {
        Some(memory) => memory.stores.write_page(&memory.project, &page)?,
        None => (path.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| {
                foreword_base::files::replace(&path, |file| file.write_all(page.as_bytes()))
            })
            .with_context(|| format!("cannot write {name}"))?,
    }
    let size = summary::size(page.len() as u64);
    match args.json {
        true => output::json(&serde_json::json!({"path": name, "bytes": page.len()})),
        false => output::print(&format!("Wrote {name} ({size}); open it in a browser")),
    }?;
    Ok(Outcome::Success)
}
