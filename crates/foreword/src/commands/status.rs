//! `foreword status`

use super::Outcome;
use anyhow::Result;
use foreword_agent::{Served, StatusFile};
use foreword_app::home::Home;
use foreword_app::open::Project;
use foreword_app::output;
use foreword_app::summary::{Counts, Problems, size};
use foreword_base::text::{counted, printable};
use foreword_graph::snapshot::{Snapshot, Unreadable};
use foreword_index::{Note, Source, Unusable, WatchState, WorkTree};
use serde::Serialize;
use std::path::PathBuf;

/// Say how fresh the snapshot is, and which files it lacks and why
#[derive(clap::Args)]
pub struct Args {
    /// A folder in the repository
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Status {
    root: String,
    /// `fresh`, `stale`, `missing` or `unusable`.
    state: &'static str,
    /// Why it is not fresh.
    reason: Option<String>,
    counts: Option<Counts>,
    snapshot_bytes: Option<u64>,
    age_seconds: Option<u64>,
    changes: Vec<Note>,
    #[serde(flatten)]
    problems: Problems,
    /// None if the work tree was never watched.
    watcher: Option<WatchState>,
    cache: CacheUse,
    served: Served,
    hook_log: String,
    hook_log_bytes: u64,
}

#[derive(Default, Serialize)]
struct CacheUse {
    folder: String,
    bytes: u64,
    limit_bytes: u64,
}

/// More changed or partly parsed files are only counted.
const SHOWN: usize = 20;

pub fn run(args: Args) -> Result<Outcome> {
    let tree = WorkTree::at(&args.path)?;
    let project = Project::of(Home::find()?, Source::Tree(tree.clone()))?;
    foreword_index::start_threads(project.settings.jobs)?;
    let (cache, log) = (project.options().cache, project.home.hook_log());
    let mut status = Status {
        root: tree.root().display().to_string(),
        watcher: WatchState::of(&tree, &project.home.state),
        cache: CacheUse {
            folder: cache.folder.display().to_string(),
            bytes: cache.entries().iter().map(|entry| entry.bytes).sum(),
            limit_bytes: cache.limit,
        },
        served: StatusFile::of(&project.home.state, tree.root()).served(None),
        hook_log: log.display().to_string(),
        hook_log_bytes: log.metadata().map_or(0, |it| it.len()),
        ..Status::default()
    };
    let mapped = tree.snapshot(&project.home.state).and_then(|mapped| {
        Snapshot::read(mapped.bytes())?.verify()?;
        Ok(mapped)
    });
    match mapped {
        Ok(mapped) => status.compare(&project, &tree, &Snapshot::read(mapped.bytes())?)?,
        Err(Unusable::Missing) => (status.state, status.reason) = ("missing", None),
        Err(Unusable::Unreadable(Unreadable::Newer)) => {
            let reason = format!("{}; replacing it takes --force", Unreadable::Newer);
            (status.state, status.reason) = ("unusable", Some(reason));
        }
        Err(reason) => (status.state, status.reason) = ("unusable", Some(reason.to_string())),
    }
    match args.json {
        true => output::json(&status)?,
        false => output::print(
            &status
                .lines()
                .iter()
                .map(|it| format!("{}\n", printable(it)))
                .collect::<String>(),
        )?,
    }
    crate::update::notice(&project.home, &project.settings);
    Ok(Outcome::Success)
}

impl Status {
    fn compare(&mut self, project: &Project, tree: &WorkTree, snapshot: &Snapshot) -> Result<()> {
        let found = foreword_index::freshness(&project.source, snapshot, project.options())?;
        let file = tree.snapshot_path().metadata().ok();
        self.state = if found.is_fresh { "fresh" } else { "stale" };
        self.reason = (!found.is_fresh).then(|| match found.changes.len() {
            0 => "a manifest, the cache or foreword itself has changed".to_owned(),
            count => format!("{} changed", counted(count, "file")),
        });
        self.counts = Some(Counts::of(snapshot));
        self.snapshot_bytes = file.as_ref().map(|it| it.len());
        self.age_seconds = file.and_then(|it| Some(it.modified().ok()?.elapsed().ok()?.as_secs()));
        (self.changes, self.problems) = (found.changes, Problems::of(snapshot, &found.notes));
        Ok(())
    }

    fn lines(&self) -> Vec<String> {
        let reason = self
            .reason
            .as_ref()
            .map_or(String::new(), |reason| format!(": {reason}"));
        let advice = if self.state == "fresh" {
            ""
        } else {
            "; run `foreword index`"
        };
        let mut lines = vec![
            format!("Repository  {}", self.root),
            format!("Snapshot    {}{reason}{advice}", self.state),
        ];
        if let (Some(counts), Some(bytes)) = (&self.counts, self.snapshot_bytes) {
            let age = std::time::Duration::from_secs(self.age_seconds.unwrap_or_default());
            let (bytes, age) = (size(bytes), indicatif::HumanDuration(age));
            lines.push(format!("Contents    {counts}; {bytes}, written {age} ago"));
        }
        lines.extend(
            self.watcher
                .as_ref()
                .map(|it| format!("Watcher     {}", describe(it))),
        );
        let CacheUse {
            folder,
            bytes,
            limit_bytes,
        } = &self.cache;
        lines.push(format!(
            "Cache       {} of {} in {folder}",
            size(*bytes),
            size(*limit_bytes)
        ));
        let Served {
            maps,
            map_bytes,
            memories,
            memory_bytes,
        } = self.served;
        let (maps, memories) = (
            counted(maps as usize, "map"),
            foreword_app::summary::memories(memories as usize),
        );
        lines.push(format!(
            "Served      {maps} ({}), {memories} ({})",
            size(map_bytes),
            size(memory_bytes)
        ));
        let faults = if self.hook_log_bytes == 0 {
            "no faults"
        } else {
            "has faults"
        };
        lines.push(format!("Hook log    {} ({faults})", self.hook_log));
        for (title, notes, shown) in [
            ("Changed since", &self.changes, SHOWN),
            ("Skipped", &self.problems.skipped, usize::MAX),
            ("Partly parsed", &self.problems.partial, SHOWN),
        ] {
            lines.extend((!notes.is_empty()).then(|| format!("{title}:")));
            lines.extend(
                notes
                    .iter()
                    .take(shown)
                    .map(|it| format!("  {}: {}", it.path, it.reason)),
            );
            lines.extend(
                (notes.len() > shown)
                    .then(|| format!("  and {} more, which --json lists", notes.len() - shown)),
            );
        }
        lines
    }
}

fn describe(watcher: &WatchState) -> String {
    match (watcher.running, &watcher.failure, &watcher.polling) {
        (true, Some(failure), _) => format!("failing: {failure}"),
        (false, Some(failure), _) => format!("failed: {failure}"),
        (false, None, _) => "stopped".to_owned(),
        (true, None, Some(reason)) => format!("polling ({reason})"),
        (true, None, None) => "running".to_owned(),
    }
}
