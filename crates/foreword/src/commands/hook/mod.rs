//! `foreword hook`: reads one event, and hands it to the part that answers it.
//!
//! Whatever goes wrong, the agent sees no output and no failure. The cause goes to the log.

mod capture;
mod read;
mod session;

use crate::home::Home;
use crate::output;
use anyhow::Result;
use foreword_agent::{Event, Happening, Reply, Start, shell};
use foreword_memory::Redactor;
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
        let _ = foreword_agent::log(
            &home.hook_log(),
            &Redactor::default().redact(&format!("{error:#}")),
        );
    }
}

/// The JSON to print, if there is anything to tell the agent.
fn answer(_: Agent) -> Result<Option<String>> {
    let event = Event::read(std::io::stdin().lock())?;
    let home = Home::find()?;
    let mut reply = Reply::default();
    // What one part has to say is said even if another fails.
    let report = |done: Result<()>| done.unwrap_or_else(|error| log(&error));
    match (event.happening(), event.reader()) {
        (Happening::Read { path, lines }, reader) => {
            reply.context.extend(read::map(&home, reader, &path, lines)?)
        }
        (Happening::Shell(command), reader) => {
            for (path, lines) in shell::reads(command, event.folder()) {
                report(read::map(&home, reader, &path, lines).map(|map| reply.context.extend(map)));
            }
        }
        (Happening::Other, _) | (_, None) => {}
        (happening, Some(reader)) => {
            if matches!(
                happening,
                Happening::Start(Start::Compacted | Start::Cleared)
                    | Happening::Compacting
                    | Happening::Compacted
            ) {
                report(read::forget(&home, Some(reader)));
            }
            report(session::answer(home, event.folder(), reader, &happening, &mut reply));
        }
    }
    Ok(event.answer(&reply))
}
