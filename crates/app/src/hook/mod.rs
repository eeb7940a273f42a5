//! `foreword hook`: reads one event, and hands it to the part that answers it.
//!
//! Whatever goes wrong, the agent sees no output and no failure. The cause goes to the log.

mod autoindex;
mod capture;
mod code;
mod read;
mod session;
mod team;

pub use capture::Policy;

use crate::home::Home;
use crate::output;
use anyhow::Result;
use foreword_agent::install::{Agent, Scope, Target};
use foreword_agent::{Event, Happening, Reply, Start, shell};
use foreword_index::WorkTree;
use foreword_memory::Redactor;
use read::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Covers reading the event too, because an agent may never close stdin.
const DEADLINE: Duration = Duration::from_secs(1);

/// The flags with which this hook was installed.
pub struct Installed {
    pub agent: Agent,
    pub scope: Scope,
}

pub fn run(args: Installed) {
    crate::remote::work_for(args.agent);
    let stack = foreword_grammars::STACK_BYTES;
    let answer = foreword_agent::guarded(DEADLINE, stack, move || answer(&args));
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
fn answer(args: &Installed) -> Result<Option<String>> {
    let event = Event::read(std::io::stdin().lock())?;
    if args.gives_way(&event) {
        return Ok(None);
    }
    let (home, mut reply) = (Home::find()?, Reply::default());
    match (event.happening(), event.reader()) {
        (Happening::Read { path, lines }, reader) => {
            let read = Read {
                path: &path,
                is_whole: lines.is_none(),
                lines,
            };
            report(read::map(&home, reader, read, &mut reply));
        }
        (Happening::Shell(command), reader) => {
            for (path, lines) in shell::reads(command, event.folder()) {
                let read = Read {
                    path: &path,
                    lines,
                    is_whole: shell::is_plain_read(command),
                };
                report(read::map(&home, reader, read, &mut reply));
            }
        }
        (Happening::Other, _) | (_, None) => {}
        (happening, Some(reader)) => {
            let is_new = matches!(
                happening,
                Happening::Start(Start::Compacted | Start::Cleared)
            );
            if is_new || matches!(happening, Happening::Compacting | Happening::Compacted) {
                report(read::forget(&home, reader));
            }
            report(session::answer(
                home,
                event.folder(),
                reader,
                &happening,
                &mut reply,
            ));
        }
    }
    Ok(event.answer(&reply))
}

/// What one part has to say is said even if another fails.
fn report(done: Result<()>) {
    done.unwrap_or_else(|error| log(&error));
}

impl Installed {
    /// Whether a hook that was set up elsewhere answers this event too.
    fn gives_way(&self, event: &Event) -> bool {
        let runs = |target: Target| {
            target
                .hook_program(event.name())
                .is_some_and(|it| it == "foreword" || Path::new(&it).is_file())
        };
        let project = || {
            let root = || Some(WorkTree::at(event.folder()).ok()?.root().to_owned());
            std::env::var_os("CLAUDE_PROJECT_DIR")
                .map(PathBuf::from)
                .or_else(root)
        };
        self.scope > Scope::User && Target::of_user(self.agent).is_some_and(runs)
            || self.scope > Scope::Project
                && project().is_some_and(|root| runs(Target::of_project(self.agent, &root)))
    }
}
