//! `foreword watch`

use super::Outcome;
use anyhow::{Context, Result, bail};
use foreword_app::open::Project;
use foreword_app::output;
use foreword_index::{Index, Watcher};
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

/// Keep the snapshot fresh until interrupted
#[derive(clap::Args)]
pub struct Args {
    /// A folder in the repository [default: the current folder]
    path: Option<PathBuf>,
    /// Look at the files every half second, for a file system that sends no events
    #[arg(long)]
    poll: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<usize>,
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = Project::on_disk(args.path.as_deref(), None, args.jobs)?;
    let tree = project
        .source
        .work_tree()
        .context("a bare repository has no files to watch")?;
    let mut watcher = Watcher::start(tree, &project.home.state, args.poll)?;
    output::notice(format_args!(
        "Watching {}; Ctrl-C stops",
        tree.root().display()
    ));
    let binary = std::env::current_exe().unwrap_or_default();
    let written = || -> Option<SystemTime> { binary.metadata().ok()?.modified().ok() };
    let (installed, mut is_first) = (written(), true);
    loop {
        let end = if !tree.root().is_dir() {
            Some(format!("{} is gone", tree.root().display()))
        } else {
            // Two builds would keep discarding each other's caches.
            (written() != installed).then(|| "foreword was replaced; start it again".to_owned())
        };
        if let Some(reason) = end {
            watcher.report(Some(reason.clone()));
            bail!("stopped watching: {reason}");
        }
        let started = Instant::now();
        let result = update(&project);
        let is_news = watcher.report(result.as_ref().err().map(|error| format!("{error:#}")));
        match &result {
            Ok(index) if is_first || is_news || index.work.is_some() => {
                output::print(&foreword_app::summary::summary(
                    &project.source,
                    index,
                    started.elapsed(),
                ))?;
            }
            Err(error) if is_news => output::warning(format_args!("{error:#}")),
            _ => {}
        }
        is_first = false;
        if let Some(reason) = watcher.wait(result.ok()) {
            output::warning(format_args!("polling for changes, because {reason}"));
        }
    }
}

/// Reads the settings again, since they may be what has changed.
fn update(project: &Project) -> Result<Index> {
    let project = Project::of(project.home.clone(), project.source.clone())?;
    let mut index = project.update(project.options())?;
    index
        .unpublished
        .take()
        .map_or(Ok(index), |error| Err(error.into()))
}
