//! `foreword memory`

use super::team::WithTeam;
use super::{LINE_BYTES, heading, parse_kind, promote, team};
use crate::commands::Outcome;
use crate::input::read_text;
use anyhow::{Context, Result};
use foreword_app::memory::{Memory, Scope};
use foreword_app::output;
use foreword_app::summary::{memories, size};
use foreword_base::text::counted;
use foreword_memory::{
    Dataset, Filter, Freshness, Kind, View, one_line, parse_import, parse_vocabulary,
};
use serde_json::json;
use std::path::{Path, PathBuf};

const MAX_IMPORT_BYTES: u64 = 1 << 30;
const MAX_VOCABULARY_BYTES: u64 = 64 << 20;

/// List, import or export memories, or choose a dataset
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the newest memories
    List(List),
    /// Store the memories in a JSON Lines file, all or none
    Import {
        /// The file, or - for stdin
        file: PathBuf,
        #[command(flatten)]
        scope: Scope,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print a dataset as JSON Lines
    Export {
        #[command(flatten)]
        scope: Scope,
    },
    /// List the datasets
    Datasets {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Switch the running session to a dataset; `project` is the project's own
    Use { name: String },
    /// Learn synonyms and narrower terms from SKOS or OWL, as Turtle or RDF/XML; a rerun updates them
    Vocabulary {
        file: PathBuf,
        #[command(flatten)]
        scope: Scope,
    },
    /// Let the team see a session [default: the one whose agent runs this]
    Share { session: Option<String> },
}

#[derive(clap::Args)]
struct List {
    /// Only with this tag
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only these kinds, such as note,fix
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = parse_kind)]
    kinds: Vec<Kind>,
    /// Only standing rules
    #[arg(long)]
    pinned: bool,
    /// The most memories to list
    #[arg(long, default_value_t = 50)]
    limit: usize,
    #[command(flatten)]
    scope: Scope,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.action {
        Action::List(args) => list(args),
        Action::Import { file, scope, json } => import(&file, &scope.open()?, json),
        Action::Export { scope } => export(&scope.open()?),
        Action::Vocabulary { file, scope } => vocabulary(&file, &scope.open()?),
        Action::Share { session } => team::share(&Scope::default().open()?, session),
        Action::Datasets { json } => datasets(json),
        Action::Use { name } => {
            let memory = Scope {
                dataset: Some(name),
                global: false,
            }
            .open()?;
            let name = memory.store.dataset.name();
            let session = memory.session.as_ref().with_context(|| {
                format!(
                    "no session is running in this project; start one with FOREWORD_DATASET={name}"
                )
            })?;
            session.switch(name)?;
            output::print(&format!(
                "Session {} now uses the dataset {name}.",
                one_line(&session.id, 80)
            ))
        }
    }?;
    Ok(Outcome::Success)
}

fn list(
    List {
        tags,
        kinds,
        pinned,
        limit,
        scope,
        json,
    }: List,
) -> Result<()> {
    let memory = scope.open()?;
    let filter = Filter {
        tags,
        kinds,
        pinned,
        ..Filter::default()
    };
    let (mut hits, mut total) = memory.view(Freshness::Whole)?.list(&filter, limit);
    if memory.remote.is_some() {
        // The server does not count what it leaves out.
        memory.add_teams(&mut hits, None, &filter, limit)?;
        total = if hits.len() < limit {
            hits.len()
        } else {
            total.max(limit)
        };
    }
    if json {
        return output::json(&json!({"results": hits, "total": total}));
    }
    let lines = hits.iter().map(|hit| {
        format!(
            "{}  {}\n",
            heading(&hit.entry),
            one_line(&hit.entry.text, LINE_BYTES)
        )
    });
    let more = (total > hits.len())
        .then(|| format!("… {} more; raise the limit to see them", total - hits.len()));
    output::print(&lines.chain(more).collect::<String>())
}

fn export(memory: &Memory) -> Result<()> {
    if let Some(remote) = &memory.remote {
        memory.ship_stored(&[]);
        return team::export(remote);
    }
    let entries = memory.store.export()?;
    let lines = entries
        .iter()
        .map(|it| Ok(serde_json::to_string(it)? + "\n"));
    output::print(&lines.collect::<Result<String>>()?)
}

fn vocabulary(file: &Path, memory: &Memory) -> Result<()> {
    let text = read_text(file, MAX_VOCABULARY_BYTES)?;
    let whole = || {
        file.canonicalize()
            .unwrap_or(file.into())
            .display()
            .to_string()
    };
    let source = memory.tree.relative(file).unwrap_or_else(whole);
    let terms = parse_vocabulary(&text, &source, &memory.redactor()?)
        .with_context(|| format!("cannot read {}", file.display()))?;
    let (ids, mut writer): (Vec<_>, _) = (
        terms.iter().map(|it| it.id.clone()).collect(),
        memory.store.writer()?,
    );
    let changed = writer.keep_vocabulary(&source, terms)?;
    promote(&mut writer);
    drop(writer);
    memory.ship_stored(&Vec::from_iter(ids.iter().map(String::as_str)));
    output::print(&format!(
        "The vocabulary has {}; {changed} changed.",
        counted(ids.len(), "term")
    ))
}

fn import(file: &Path, memory: &Memory, json: bool) -> Result<()> {
    let text = read_text(file, MAX_IMPORT_BYTES)?;
    let context = || format!("cannot import {}", file.display());
    let lines = parse_import(&text, &memory.redactor()?).with_context(context)?;
    drop(text);
    let ids: Vec<_> = lines.iter().map(|(_, entry)| entry.id.clone()).collect();
    let mut writer = memory.store.writer()?;
    let done = writer.import(lines).with_context(context)?;
    promote(&mut writer);
    drop(writer);
    memory.ship_stored(&Vec::from_iter(ids.iter().map(String::as_str)));
    let known = (done.known > 0).then(|| format!("; {} stored already", done.known));
    let text = format!(
        "Imported {}{}.",
        memories(done.imported),
        known.unwrap_or_default()
    );
    if json {
        output::json(&done)
    } else {
        output::print(&text)
    }
}

fn datasets(json: bool) -> Result<()> {
    let memory = Scope::default().open()?;
    let mut stores = vec![
        memory
            .stores
            .store(Dataset::Project(memory.project.clone())),
    ];
    stores.extend(
        memory
            .stores
            .all()?
            .into_iter()
            .filter(|it| it.exists() && matches!(it.dataset, Dataset::Named(_) | Dataset::Global)),
    );
    if stores.iter().all(|it| it.dataset != memory.store.dataset) {
        stores.push(memory.store.clone());
    }
    let (mut rows, mut text) = (Vec::new(), String::new());
    for store in &stores {
        let mut count = View::open([store], Freshness::Whole)?
            .list(&Filter::default(), 0)
            .1;
        let remote = memory
            .remote
            .as_ref()
            .filter(|_| store.dataset == memory.store.dataset);
        match remote.map(|remote| remote.call(|client, _| client.datasets())) {
            Some(Ok(all)) => {
                let there = all
                    .datasets
                    .iter()
                    .find(|it| it.name == store.dataset.name());
                count = there.map_or(count, |it| it.memories as usize);
            }
            Some(Err(trouble)) => output::warning(trouble),
            None => {}
        }
        let (name, active, bytes) = (
            store.dataset.name(),
            store.dataset == memory.store.dataset,
            store.bytes()?,
        );
        text += &format!(
            "{} {name}{}: {}, {}\n",
            if active { '*' } else { ' ' },
            if remote.is_some() { " (team)" } else { "" },
            memories(count),
            size(bytes)
        );
        rows.push(json!({"name": name, "active": active, "team": remote.is_some(), "memories": count, "bytes": bytes}));
    }
    if json {
        output::json(&json!({"datasets": rows}))
    } else {
        output::print(&text)
    }
}
