//! `foreword install` and `foreword uninstall`

mod binary;
mod cognee;
mod purge;

pub use binary::{on_path, program};

use super::Outcome;
use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use foreword_agent::install::{Action, Agent, AutoMemory, Step, Target};
use foreword_app::home::Home;
use foreword_app::output;
use foreword_base::text::{counted, printable};
use foreword_index::WorkTree;
use std::path::Path;

/// Set Claude Code or Codex up: hooks, the MCP server and skills
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    place: Place,
    /// Also copy the settings in ~/.cognee/.env that mean the same here
    #[arg(long)]
    import_cognee: bool,
}

/// Remove what `install` added
#[derive(clap::Args)]
pub struct Uninstall {
    #[command(flatten)]
    place: Place,
    /// Also remove all snapshots, caches and logs, in every repository
    #[arg(long)]
    purge: bool,
    /// With --purge, remove all memory too
    #[arg(long, requires = "purge")]
    memory: bool,
    /// Do not ask before removing memory
    #[arg(long, short)]
    yes: bool,
}

#[derive(clap::Args)]
struct Place {
    /// [default: each agent that has settings, or else both]
    #[arg(value_parser = agent_parser())]
    agent: Option<Agent>,
    /// In this repository's files, for all who clone it, and not in the user's
    #[arg(long)]
    project: bool,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
}

pub fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(["claude", "codex"]).try_map(|name| name.parse::<Agent>())
}

pub fn install(args: Install) -> Result<Outcome> {
    let (home, program, place) = (Home::find()?, program()?, &args.place);
    let mut targets = place.targets()?;
    let is_used = |it: &Target| {
        it.folder.exists() || Target::of_user(it.agent).is_some_and(|it| it.folder.exists())
    };
    if place.agent.is_none() && targets.iter().any(is_used) {
        targets.retain(is_used);
    }
    if !place.project && !place.dry_run && binary::keep_copy(&home)? {
        output::print(&format!(
            "This foreword runs from a cache, so the agents get a copy: {}\n\
             To upgrade that, run `install` with the new version.",
            program.display()
        ))?;
    }
    let plans = targets
        .iter()
        .map(|target| target.install(&program, &home.install_records()))
        .collect();
    let refused = place.carry_out(&targets, plans)?;
    for target in &targets {
        if target.has_plugin() {
            output::print(
                "The foreword plugin is enabled too. Its hooks give way to these; disable it to list the tools and skills once.",
            )?;
        }
        if target.agent == Agent::Codex {
            output::print("Codex runs new hooks only after you accept them in /hooks.")?;
        }
    }
    if on_path().is_none() {
        output::warning("`foreword` is not on PATH, where skills and project hooks look for it");
    }
    cognee::offer(&home, args.import_cognee, place.dry_run)?;
    let command = if place.project {
        Path::new("foreword")
    } else {
        &program
    };
    let entry = serde_json::json!({"mcpServers": {"foreword": {"command": command.to_string_lossy(), "args": ["mcp"]}}});
    output::print(&format!(
        "For Cursor and other MCP clients, add this to their settings:\n  {entry}"
    ))?;
    finish(refused)
}

pub fn uninstall(args: Uninstall) -> Result<Outcome> {
    let (home, targets) = (Home::find()?, args.place.targets()?);
    let plans = targets
        .iter()
        .map(|target| target.uninstall(&home.install_records()))
        .collect();
    let refused = args.place.carry_out(&targets, plans)?;
    let is_claude = targets.iter().any(|it| it.agent == Agent::Claude);
    if is_claude && !args.place.dry_run {
        let switched = match args.place.project {
            true => vec![AutoMemory::of(
                WorkTree::at(Path::new("."))?.root(),
                &home.install_records(),
            )],
            false => AutoMemory::all(&home.install_records()),
        };
        for error in switched.iter().filter_map(|it| it.restore().err()) {
            output::warning(format_args!(
                "cannot switch Claude's auto-memory on again: {error}"
            ));
        }
    }
    if args.purge {
        purge::run(&home, &args)?;
    }
    finish(refused)
}

impl Place {
    fn targets(&self) -> Result<Vec<Target>> {
        let tree = self
            .project
            .then(|| WorkTree::at(Path::new(".")))
            .transpose()?;
        let target = |agent| match &tree {
            Some(tree) => Ok(Target::of_project(agent, tree.root())),
            None => Target::of_user(agent).context("cannot find the home folder; set HOME"),
        };
        Agent::ALL
            .into_iter()
            .filter(|it| self.agent.is_none_or(|agent| agent == *it))
            .map(target)
            .collect()
    }

    /// Returns how many files had to be left alone.
    fn carry_out(&self, targets: &[Target], plans: Vec<Vec<Step>>) -> Result<usize> {
        let mut refused = 0;
        for (target, steps) in targets.iter().zip(plans) {
            let (mut lines, mut skills) = (Vec::new(), Vec::new());
            for step in &steps {
                let (verb, done) = match &step.action {
                    Action::Keep => continue,
                    Action::Create => ("create", Ok(())),
                    Action::Update => ("update", Ok(())),
                    Action::Remove => ("remove", Ok(())),
                    Action::Refuse(reason) => ("", Err(reason.clone())),
                };
                let path = printable(&step.path.display().to_string()).into_owned();
                match done.and_then(|()| {
                    if self.dry_run {
                        Ok(())
                    } else {
                        step.apply().map_err(|it| it.to_string())
                    }
                }) {
                    Ok(()) if step.holds == "skill" => skills.push((verb, &step.path)),
                    Ok(()) => lines.push(format!("{verb} {path} ({})", step.holds)),
                    Err(reason) => {
                        output::notice(format_args!(
                            "foreword: left {path} alone: {}",
                            printable(&reason)
                        ));
                        refused += 1;
                    }
                }
            }
            if let Some((verb, folder)) = skills
                .first()
                .and_then(|(verb, path)| Some((verb, path.ancestors().nth(2)?)))
            {
                lines.push(format!(
                    "{verb} {} in {}",
                    counted(skills.len(), "skill"),
                    folder.display()
                ));
            }
            let tense = |line: &String| {
                if self.dry_run {
                    format!("\n  would {line}")
                } else {
                    format!("\n  {}", line.replacen(' ', "d ", 1))
                }
            };
            let lines: String = lines.iter().map(tense).collect();
            output::print(&format!(
                "{}:{}",
                target.agent.title(),
                if lines.is_empty() {
                    " nothing to change"
                } else {
                    &lines
                }
            ))?;
        }
        Ok(refused)
    }
}

fn finish(refused: usize) -> Result<Outcome> {
    if refused > 0 {
        bail!(
            "{} could not be changed; mend that, and run this again",
            counted(refused, "file")
        );
    }
    Ok(Outcome::Success)
}
