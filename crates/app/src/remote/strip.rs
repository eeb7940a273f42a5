//! Decides what of an entry may leave this machine: never a file's content, a diff or a tool's
//! output.

use foreword_agent::without_content;
use foreword_memory::{Anchor, Call, Entry, Kind, OMISSION, Outcome, Provenance};
use foreword_server::api;

/// The part of an entry that may be uploaded, if any.
pub(super) fn strip_for_upload(mut entry: Entry, provenance: Provenance) -> Option<Entry> {
    if entry.temporary {
        return None;
    }

    let mut call = None;
    match entry.kind {
        Kind::Prompt | Kind::Answer | Kind::Term => {}
        Kind::Note => {
            // A note reaches the team, and the session in which it was made does not.
            if provenance == Provenance::Local {
                entry.session.clear();
            }
        }
        Kind::Tool => {
            let outcome = entry.outcome();
            let stripped = strip_call(entry.call.take()?, outcome);
            entry.anchors.retain(Anchor::is_whole_file);
            entry.text = describe_call(&stripped, &entry)?;
            call = Some(stripped);
        }
        // A passage is a file's content. A stored fix quotes output and an edit, so the outbox
        // derives fixes again from the stripped calls.
        Kind::Passage | Kind::Fix | Kind::Compaction | Kind::End => return None,
        // No journal holds them.
        Kind::Episode | Kind::Rule => return None,
    }

    // Going through the API's type drops every field that the server does not have. The call is
    // put back for deriving fixes, and is dropped again when the entry is sent.
    let uploadable = Entry::from(api::Memory::from(entry));
    Some(Entry { call, ..uploadable })
}

fn strip_call(call: Call, outcome: Outcome) -> Call {
    // After an omission, the command's own words cannot be told from the content of a file.
    let start = match call.command.split_once(OMISSION) {
        Some((start, _)) => start,
        None => &call.command,
    };
    Call {
        command: without_content(start, &call.paths),
        tool: call.tool,
        failed: call.failed,
        outcome: Some(outcome),
        folder: call.folder,
        changed: call.changed,
        ..Call::default()
    }
}

/// `Bash: cargo test` or `Edit: src/cart.rs`. None for a call with neither command nor path.
fn describe_call(call: &Call, entry: &Entry) -> Option<String> {
    let subject = if call.command.is_empty() {
        let paths: Vec<_> = entry.anchors.iter().map(|anchor| &*anchor.path).collect();
        paths.join(", ")
    } else {
        call.command.clone()
    };

    if subject.is_empty() {
        return None;
    }
    Some(format!("{}: {subject}", call.tool))
}
