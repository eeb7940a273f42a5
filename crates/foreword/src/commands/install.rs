//! `foreword install` and `foreword uninstall`

use super::Outcome;
use crate::input::confirmed;
use crate::output;
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use foreword_agent::Agent;
use foreword_app::home::Home;
use foreword_app::install::{AgentReport, CogneeSettings, Mode, Purge, PurgeMemory, Selection};
use foreword_app::memory::{Memory, count_transcripts, import_transcripts};
use foreword_app::reporter::Reported;
use foreword_base::text::{counted, printable};
use foreword_index::WorkTree;
use std::io::IsTerminal;
use std::path::Path;

/// Set Claude Code or Codex up: hooks, the MCP server and skills
#[derive(clap::Args)]
pub struct Install {
    #[command(flatten)]
    flags: SelectionFlags,
    /// Also copy the settings in ~/.cognee/.env that mean the same here
    #[arg(long)]
    import_cognee: bool,
}

/// Remove what `install` added
#[derive(clap::Args)]
pub struct Uninstall {
    #[command(flatten)]
    flags: SelectionFlags,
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
struct SelectionFlags {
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

impl SelectionFlags {
    fn selection(&self) -> Selection {
        Selection {
            agent: self.agent,
            in_project: self.project,
            mode: if self.dry_run {
                Mode::DryRun
            } else {
                Mode::Apply
            },
        }
    }
}

pub fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.map(Agent::name)).try_map(|name| name.parse::<Agent>())
}

pub fn install(args: Install) -> Result<Outcome> {
    let home = Home::find()?;
    let installed = foreword_app::install::install(&home, &args.flags.selection())?;
    if let Some(copy) = &installed.copy {
        output::print(&format!(
            "This foreword runs from a cache, so the agents get a copy: {}\n\
             To upgrade that, run `install` with the new version.",
            copy.display()
        ))?;
    }
    print_reports(&installed.agents)?;
    for note in installed.notes {
        output::print(note)?;
    }
    if !installed.is_on_path {
        output::warning("`foreword` is not on PATH, where skills and project hooks look for it");
    }

    offer_cognee_settings(&home, &args)?;
    offer_transcripts(&args)?;
    output::print(&format!(
        "For Cursor and other MCP clients, add this to their settings:\n  {}",
        installed.mcp_settings
    ))?;
    fail_if_refused(&installed.agents)
}

pub fn uninstall(args: Uninstall) -> Result<Outcome> {
    let home = Home::find()?;
    let uninstalled = foreword_app::install::uninstall(&home, &args.flags.selection())?;
    print_reports(&uninstalled.agents)?;
    for warning in &uninstalled.warnings {
        output::warning(warning);
    }
    if args.purge {
        purge(&home, &args)?;
    }
    fail_if_refused(&uninstalled.agents)
}

fn print_reports(reports: &[AgentReport]) -> Result<()> {
    for report in reports {
        for refusal in &report.refusals {
            output::notice(format_args!("foreword: {refusal}"));
        }
        output::print(&report.to_string())?;
    }
    Ok(())
}

fn fail_if_refused(reports: &[AgentReport]) -> Result<Outcome> {
    let refused = reports.iter().map(|report| report.refusals.len()).sum();
    if refused > 0 {
        let files = counted(refused, "file");
        bail!("{files} could not be changed; mend that, and run this again");
    }
    Ok(Outcome::Success)
}

fn offer_cognee_settings(home: &Home, args: &Install) -> Result<()> {
    let found = CogneeSettings::find(home)?;
    for warning in &found.warnings {
        output::warning(warning);
    }
    let keys = found.keys().join(", ");
    if keys.is_empty() {
        return Ok(());
    }

    let file = found.file.display();
    output::print(&format!("{file} has settings that apply here too: {keys}."))?;
    let can_get_consent = args.import_cognee || std::io::stdin().is_terminal();
    if args.flags.dry_run || !can_get_consent {
        return output::print(
            "`foreword install --import-cognee` copies them. Until then they do not hold.",
        );
    }

    output::print(&format!("Copying them to {}.", home.config.display()))?;
    if args.import_cognee || confirmed()? {
        found.import(home)?;
    }
    Ok(())
}

/// Memory is then there on the first day.
fn offer_transcripts(args: &Install) -> Result<()> {
    let here = Path::new(".");
    let count = match WorkTree::at(here) {
        Ok(tree) if tree.git_common_dir().is_some() => count_transcripts(&tree),
        _ => 0,
    };
    if count == 0 {
        return output::print(
            "In a project, `foreword memory import --transcripts` learns from its earlier sessions.",
        );
    }

    let sessions = counted(count, "session");
    output::print(&format!(
        "Your agents have recorded {sessions} of this project, which `foreword memory import --transcripts` learns from."
    ))?;
    if args.flags.dry_run || !std::io::stdin().is_terminal() || !confirmed()? {
        return Ok(());
    }
    let imported = import_transcripts(&Memory::open(here, None)?, None, &mut Reported)?;
    output::print(&imported.to_string())
}

fn purge(home: &Home, args: &Uninstall) -> Result<()> {
    let memory = if args.memory {
        PurgeMemory::Remove
    } else {
        PurgeMemory::Keep
    };
    let purge = Purge::plan(home, memory);
    if purge.paths.is_empty() {
        output::print("There is nothing to purge.")?;
    } else {
        output::print("To purge:")?;
    }
    for path in &purge.paths {
        output::print(&format!("  {}", printable(&path.to_string_lossy())))?;
    }
    if !args.memory && home.memory.exists() {
        let folder = home.memory.display();
        output::print(&format!(
            "Memory stays in {folder}; --memory removes it too."
        ))?;
    }

    if args.flags.dry_run || purge.paths.is_empty() {
        return Ok(());
    }
    let needs_consent = purge.paths.contains(&home.memory) && !args.yes;
    if needs_consent && !confirmed()? {
        return Ok(());
    }
    purge.apply()?;
    output::print("Purged.")
}
