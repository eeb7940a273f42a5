//! `foreword check`

use super::Outcome;
use anyhow::{Context, Result, anyhow};
use foreword_app::open::Target;
use foreword_app::output;
use foreword_app::settings::Settings;
use foreword_graph::check::{Check, Excuse, Rule};
use foreword_graph::diff::Changes;
use foreword_index::SETTINGS_FILE;
use serde::de::DeserializeOwned;

/// Apply the rules in .enola/foreword.toml, and exit 1 if the code breaks one
#[derive(clap::Args)]
pub struct Args {
    /// Count only what is new since the merge base with this revision
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    target: Target,
    /// Print GitHub annotations
    #[arg(long, conflicts_with = "json")]
    github: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let opened = args.target.open()?;
    let settings = &opened.project()?.settings;
    let rules: Vec<Rule> = read("rules", &settings.rules)?;
    let excuses: Vec<Excuse> = read("excuses", &settings.excuses)?;
    // With no base, a removal is one since the last commit, or in the revision that is checked.
    let last = args
        .target
        .rev
        .as_ref()
        .map_or("HEAD".to_owned(), |rev| format!("{rev}~"));
    let base = match &args.base {
        Some(base) => Some(opened.merge_base(base)?),
        None => rules.iter().any(Rule::needs_base).then_some(last),
    };
    let before = base.map(|base| opened.at(&base)).transpose()?;
    let eased = match before.as_ref().filter(|_| args.base.is_some()) {
        Some(before) => differences(&before.project()?.settings, settings),
        None => Vec::new(),
    };
    let (before, snapshot) = (before.as_ref().map(|it| it.snapshot()), opened.snapshot());
    let changes = before
        .as_ref()
        .map(|before| Changes::between(before, &snapshot))
        .transpose()?;
    let check = Check {
        snapshot: &snapshot,
        changes: changes.as_ref(),
        only_new: args.base.is_some(),
    };
    let mut verdict = check.run(&rules, &excuses).context(SETTINGS_FILE)?;
    eased
        .iter()
        .for_each(|it| verdict.warn(format!("this change {it} in {SETTINGS_FILE}")));
    match (args.json, args.github) {
        (true, _) => output::json(&verdict),
        (_, true) => output::print(&verdict.github()),
        _ => output::print(&verdict.to_string()),
    }?;
    Ok(if verdict.passed() {
        Outcome::Success
    } else {
        Outcome::Failed
    })
}

/// A change is judged by its own settings, so a reviewer must hear of each way it could ease them.
fn differences(old: &Settings, new: &Settings) -> Vec<String> {
    let text =
        |table: &toml::Table, key| table.get(key).map(ToString::to_string).unwrap_or_default();
    let mut found = Vec::new();
    for rule in old.rules.iter().filter(|rule| !new.rules.contains(rule)) {
        let is_kept = new
            .rules
            .iter()
            .any(|it| it.get("name") == rule.get("name"));
        let verb = if is_kept { "alters" } else { "removes" };
        found.push(format!("{verb} the rule {}", text(rule, "name")));
    }
    for excuse in new
        .excuses
        .iter()
        .filter(|excuse| !old.excuses.contains(excuse))
    {
        found.push(format!(
            "excuses {} from {}",
            text(excuse, "path"),
            text(excuse, "rule")
        ));
    }
    found.extend((old.include != new.include).then(|| "alters `include`".to_owned()));
    found.extend((old.exclude != new.exclude).then(|| "alters `exclude`".to_owned()));
    found
}

fn read<T: DeserializeOwned>(key: &str, tables: &[toml::Table]) -> Result<Vec<T>> {
    let read_one = |(place, table): (usize, &toml::Table)| {
        table.clone().try_into().map_err(|error: toml::de::Error| {
            let cause = error.to_string().trim().replace('\n', " ");
            anyhow!(
                "{SETTINGS_FILE}: [[{key}]] number {} is malformed: {cause}",
                place + 1
            )
        })
    };
    tables.iter().enumerate().map(read_one).collect()
}
