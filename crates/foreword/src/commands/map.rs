//! `foreword map`

use super::Outcome;
use anyhow::{Context, Result, anyhow};
use foreword_app::NotFound;
use foreword_app::home::Home;
use foreword_app::open::Target;
use foreword_app::outline::{MappedFile, budget, outline_of, with_outline};
use foreword_app::output;
use foreword_app::settings::Settings;
use foreword_grammars::{Language, content_hash};
use foreword_graph::map::{BUDGETS, Outline, View};
use foreword_index::WorkTree;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// Print a file's line map: what it holds, on which lines, and who uses it
#[derive(clap::Args)]
pub struct Args {
    /// With --repo or --rev, named from the repository's root
    file: PathBuf,
    /// The lines that are being read
    #[arg(long, value_name = "A-B", value_parser = parse_lines)]
    lines: Option<RangeInclusive<u32>>,
    /// Fold the map as the hook would
    #[arg(long)]
    hook: bool,
    /// Fold the map to this many characters, from 200 to 9000
    #[arg(long, value_parser = parse_budget)]
    budget: Option<usize>,
    #[command(flatten)]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_lines(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() {
        Ok(u32::MAX)
    } else {
        last.trim().parse()
    };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if (1..=last).contains(&first) => Ok(first..=last),
        _ => Err("give the first and the last line, such as 40-80; lines count from 1"),
    }
}

fn parse_budget(text: &str) -> Result<usize, String> {
    let budget = text.parse().ok().filter(|budget| BUDGETS.contains(budget));
    budget.ok_or_else(|| {
        format!(
            "give a number from {} to {}",
            BUDGETS.start(),
            BUDGETS.end()
        )
    })
}

pub fn run(args: Args) -> Result<Outcome> {
    let home = Home::find()?;
    let path = args.file.display();
    let missing = || NotFound(format!("there is no file {path}"));
    let folder =
        || anyhow!("{path} is a folder; name a file, or try `foreword overview --in {path}`");
    let (opened, name, bytes);
    if args.target.repo.is_none() && args.target.rev.is_none() {
        if args.file.is_dir() {
            return Err(folder());
        }
        let tree = args
            .file
            .is_file()
            .then(|| WorkTree::at(&args.file))
            .ok_or_else(missing)??;
        name = tree
            .relative(&args.file)
            .context("the file's name is not UTF-8")?;
        // A lone file needs no index, and must not set one off.
        let is_project = tree.was_indexed() || tree.git_common_dir().is_some();
        let target = Target {
            repo: Some(tree.root().into()),
            rev: None,
        };
        opened = is_project.then(|| target.open()).transpose()?;
        bytes = tree.read(&name)?;
    } else {
        let found = args.target.open()?;
        name = name_in(found.work_tree(), &args.file);
        let inside = format!("{}/", name.trim_end_matches('/'));
        if found
            .snapshot()
            .files()
            .any(|file| file.path().starts_with(&inside))
        {
            return Err(folder());
        }
        bytes = found
            .work_tree()
            .map(|tree| tree.read(&name))
            .transpose()?
            .flatten();
        opened = Some(found);
    }
    let settings = match opened.as_ref().map(|opened| opened.project()) {
        Some(Ok(project)) => &project.settings,
        _ => &Settings::of_user(&home)?,
    };
    let snapshot = opened.as_ref().map(|opened| opened.snapshot());
    let tree = opened.as_ref().and_then(|opened| opened.work_tree());
    let print = |outline: &Outline| {
        if let Some(lines) = args
            .lines
            .as_ref()
            .filter(|it| *it.start() > outline.lines.max(1))
        {
            let (last, first) = (outline.lines, lines.start());
            return Err(
                NotFound(format!("{name} ends at line {last}, before line {first}")).into(),
            );
        }
        let notes = tree.zip(bytes.as_deref()).map(|(tree, bytes)| {
            let file = MappedFile {
                name: &name,
                content: content_hash(bytes),
                outline,
                snapshot: snapshot.as_ref(),
            };
            file.notes(&home, tree, settings, None)
        });
        let notes = notes.unwrap_or_default();
        let budget = args
            .budget
            .or_else(|| args.hook.then(|| budget(settings, outline)));
        let text = outline.render(&View {
            lines: args.lines.clone(),
            budget,
            notes,
        });
        if args.json {
            output::json(&outline.to_json(&text))
        } else {
            output::print(&text)
        }
    };
    let language = Language::of_mapped(&name)
        .with_context(|| format!("{name} is in no language that foreword maps"))?;
    let indexed = snapshot
        .as_ref()
        .and_then(|snapshot| snapshot.file_at(&name));
    let printed = match &bytes {
        Some(bytes) => with_outline(&name, language, bytes, indexed, None, print),
        None => outline_of(indexed.ok_or_else(missing)?).map(|outline| print(&outline)),
    };
    printed.map_err(|reason| anyhow!("{name} has no map, because it is skipped: {reason}"))??;
    Ok(Outcome::Success)
}

/// The snapshot's name for a path that is absolute or starts at the root.
fn name_in(tree: Option<&WorkTree>, path: &Path) -> String {
    let inside = tree
        .filter(|_| path.is_absolute())
        .and_then(|tree| tree.relative(path));
    inside.unwrap_or_else(|| {
        path.to_string_lossy()
            .replace('\\', "/")
            .trim_start_matches("./")
            .into()
    })
}
