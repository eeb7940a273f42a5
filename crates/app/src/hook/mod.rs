//! Answers one event of an agent: with line maps for the files that it reads, with the symbols
//! behind its searches, and for its session with capture and recall.
//!
//! This runs on every tool call, so it must be quick. Whatever goes wrong, the agent sees no
//! failure, and the cause goes to the log.

mod after_edit;
mod autoindex;
mod hint;
mod line_map;
mod locate;
mod log;
mod precedence;
mod prompt_code;
mod recall;
mod record;
mod rules;
mod search;
mod session;
mod stop_review;
mod tally;
mod team;
mod window;

pub use log::log;
pub use precedence::Installed;

use crate::home::Home;
use crate::lost_capture::LostCapture;
use anyhow::Result;
use foreword_agent::{ContextKind, Event, EventKind, LookUp, Reply, attribute_compaction, guarded};
use log::log_if_failed;
use std::io::Read;
use std::time::Duration;
use tally::Tally;

/// Covers reading the event too, because an agent may never close stdin.
const DEADLINE: Duration = Duration::from_secs(1);

/// The text to print for the event in `input`, if there is anything to say.
///
/// The process must end soon afterwards, since work that has missed the deadline goes on till then.
pub fn answer(hook: Installed, input: impl Read + Send + 'static) -> Option<String> {
    crate::remote::work_for(hook.agent);
    let work = move || answer_unguarded(hook, input);
    let error = match guarded(DEADLINE, foreword_grammars::STACK_BYTES, work) {
        Ok(Ok(answer)) => return answer,
        Ok(Err(error)) => error,
        Err(aborted) => aborted.into(),
    };
    log(&error);
    if record::is_pending() {
        record_loss(error);
    }
    None
}

/// The disk that held the capture up may hold this up too.
fn record_loss(error: anyhow::Error) {
    let record = move || Home::find().map(|home| LostCapture::record(&home, &error));
    let _ = guarded(DEADLINE / 10, foreword_grammars::STACK_BYTES, record);
}

fn answer_unguarded(hook: Installed, input: impl Read) -> Result<Option<String>> {
    let adapter = hook.agent.adapter();
    let mut event = adapter.parse_event(&Event::read_input(input)?)?;
    if hook.gives_way(&event) {
        return Ok(None);
    }
    let home = Home::find()?;
    attribute_compaction(&home.state, &mut event);
    let reply = reply_to(&event, home);
    Ok(adapter.render_reply(&event, &reply))
}

/// What one part has to say is said even if another part fails.
fn reply_to(event: &Event, home: Home) -> Reply {
    let mut reply = Reply::default();
    let mut tally = Tally::default();
    for read in &event.reads {
        log_if_failed(line_map::serve(&home, event.window(), read, &mut reply));
    }
    tally.count_context(ContextKind::Read, &reply);

    match &event.look_up {
        Some(LookUp::Read { path, bytes }) => tally.count_read(path, *bytes),
        Some(LookUp::Search(search)) => {
            let window = event.window();
            log_if_failed(search::explain(
                &home, window, search, &mut reply, &mut tally,
            ));
            tally.count_context(ContextKind::Search, &reply);
        }
        None => {}
    }

    if let Some((command, window)) = event.command.as_ref().zip(event.window()) {
        log_if_failed(rules::before_command(
            &home,
            &event.folder,
            window,
            command,
            &mut reply,
        ));
        tally.count_context(ContextKind::Memory, &reply);
    }

    // A read alone does not open the session's memory, which would slow it down.
    if event.kind != EventKind::Other
        && let Some(window) = event.window()
    {
        if event.kind.resets_context() {
            log_if_failed(line_map::forget(&home, window));
        }
        log_if_failed(session::answer(
            home.clone(),
            event,
            window,
            &mut reply,
            &mut tally,
        ));
        tally.count_context(ContextKind::Memory, &reply);
    }
    tally.save(&home, event);
    reply
}
