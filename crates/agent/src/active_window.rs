//! Finds the context window that a compaction is of. Claude Code does not say when it is a
//! subagent's. But a window is compacted just after one of its own tool calls, so it is the one
//! that was last heard from.

use crate::event::{Event, EventKind};
use foreword_base::files::open_private;
use foreword_base::hash::file_name_for;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// A subagent that has been silent for longer has ended.
const MAX_SILENCE: Duration = Duration::from_secs(900);

/// Call it with each event. It gives a compaction the subagent that it is of, if any. `state` is
/// the user's folder of that name. A failure only costs some maps, and is ignored.
pub fn attribute_compaction(state: &Path, event: &mut Event) {
    let Some(session) = &event.session else {
        return;
    };
    // It holds the subagent's id while that is the one last heard from.
    let path = state
        .join("subagents")
        .join(file_name_for(session.as_bytes()));
    match (&event.kind, &event.subagent) {
        // A subagent that has only started has nothing to compact.
        (EventKind::Other | EventKind::SubagentStart, _) => {}
        (kind, None) if kind.is_compaction() => {
            let changed = fs::metadata(&path).and_then(|file| file.modified());
            if changed.is_ok_and(|time| time.elapsed().unwrap_or_default() < MAX_SILENCE) {
                event.subagent = fs::read_to_string(&path).ok().filter(|id| !id.is_empty());
            }
        }
        (_, None) => _ = fs::remove_file(&path),
        (_, Some(subagent)) => {
            let file = open_private(
                File::options().write(true).create(true).truncate(true),
                &path,
            );
            let _ = file.and_then(|mut file| file.write_all(subagent.as_bytes()));
        }
    }
}
