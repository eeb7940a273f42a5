//! `foreword hook`

use super::install::agent_parser;
use crate::output;
use foreword_agent::Agent;
use foreword_agent::install::HookScope;
use foreword_app::hook::{self, Installed};

/// Answer one agent event, given as JSON on stdin
#[derive(clap::Parser)]
#[command(bin_name = "foreword hook")]
pub struct Args {
    /// The agent that sends the event
    #[arg(long, default_value = Agent::default().name(), value_parser = agent_parser())]
    agent: Agent,
    /// Where this hook was set up: a plugin's gives way to a project's, and both to the user's
    #[arg(long, default_value = "user", value_name = "user|project|plugin")]
    scope: HookScope,
}

pub fn run(Args { agent, scope }: Args) {
    let Some(answer) = hook::answer(Installed { agent, scope }, std::io::stdin()) else {
        return;
    };
    if let Err(error) = output::print(&answer) {
        hook::log(&error);
    }
}
