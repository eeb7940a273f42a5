//! `foreword hook`

use super::install::agent_parser;
use foreword_agent::install::{Agent, Scope};
use foreword_app::hook::Installed;

/// Answer one agent event, given as JSON on stdin
#[derive(clap::Parser)]
#[command(bin_name = "foreword hook")]
pub struct Args {
    /// The agent that sends the event
    #[arg(long, default_value = "claude", value_parser = agent_parser())]
    agent: Agent,
    /// Where this hook was set up: a plugin's gives way to a project's, and both to the user's
    #[arg(long, default_value = "user", value_name = "user|project|plugin")]
    scope: Scope,
}

pub fn run(Args { agent, scope }: Args) {
    foreword_app::hook::run(Installed { agent, scope });
}
