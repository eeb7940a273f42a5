//! `foreword hook`: reads one event, and hands it to the part that answers it.
//!
//! Whatever goes wrong, the agent sees no output and no failure. The cause goes to the log.

mod read;

use crate::home::Home;
use crate::output;
use anyhow::Result;
use foreword_agent::{Event, Happening};
use std::time::Duration;

/// Covers reading the event too, because an agent may never close stdin.
const DEADLINE: Duration = Duration::from_secs(1);

/// Answer one agent event, given as JSON on stdin
#[derive(clap::Parser)]
#[command(bin_name = "foreword hook")]
pub struct Args {
    /// The agent that sends the event
    #[arg(long, value_enum, default_value_t = Agent::Claude)]
    agent: Agent,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
}

pub fn run(args: Args) {
    let stack = foreword_grammars::STACK_BYTES;
    let answer = foreword_agent::guarded(DEADLINE, stack, move || answer(args.agent));
    let printed = answer
        .unwrap_or_else(|fault| Err(fault.into()))
        .and_then(|answer| output::print(&answer.unwrap_or_default()));
    if let Err(error) = printed {
        log(&error);
    }
}

/// Records a fault where `status` finds it.
pub fn log(error: &anyhow::Error) {
    // With no place for the log there is nobody left to tell.
    if let Ok(home) = Home::find() {
        let _ = foreword_agent::log(&home.hook_log(), &format!("{error:#}"));
    }
}

/// The JSON to print, if there is anything to tell the agent.
fn answer(_: Agent) -> Result<Option<String>> {
    let event = Event::read(std::io::stdin().lock())?;
    let home = Home::find()?;
    let context = match event.happening() {
        Happening::Read { path, lines } => read::map(&home, event.reader(), &path, lines)?,
        Happening::ContextLost => read::forget(&home, event.reader()).map(|()| None)?,
        Happening::Other => None,
    };
    Ok(context.map(|context| event.answer(&context)))
}
