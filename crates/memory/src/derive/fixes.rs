//! Links a command that failed to the changes after which it passed.

use crate::entry::{Anchor, Call, Entry, Kind};
use crate::text::one_line;
use crate::{failure, ids};
use rustc_hash::{FxHashMap, FxHashSet};

/// After more changes than this, nobody can say which was the fix.
const MAX_CHANGES: usize = 25;
/// For each session. Beyond this, the oldest failure is given up.
const MAX_OPEN_FAILURES: usize = 32;
/// A fix's text names the last this many changes, and counts the others.
const CHANGES_NAMED: usize = 3;
const COMMAND_BYTES: usize = 100;
/// Words that only shape a command's output, which agents vary from run to run.
const OUTPUT_OPTIONS: &[&str] = &["2>&1", "-q", "-v", "-vv", "-x", "--quiet", "--verbose"];

/// An entry of the kind [`Kind::Tool`], with its call.
#[derive(Clone, Copy)]
struct ToolCall<'a> {
    entry: &'a Entry,
    call: &'a Call,
}

/// A command that failed, and has not passed since.
struct OpenFailure<'a> {
    failed: ToolCall<'a>,
    /// The calls that changed something after it, oldest first.
    changes: Vec<ToolCall<'a>>,
}

/// The fixes that `entries` show and do not hold already.
pub fn find_fixes(entries: &[Entry]) -> Vec<Entry> {
    let mut open_by_session = FxHashMap::<&str, Vec<OpenFailure>>::default();
    let mut fixes = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == Kind::Tool) {
        let Some(call) = &entry.call else { continue };
        let open = open_by_session.entry(&entry.session).or_default();
        if call.failed {
            record_failure(open, ToolCall { entry, call });
            continue;
        }

        for failure in open.extract_if(.., |failure| failure.is_rerun_by(call)) {
            fixes.extend(failure.into_fix(entry));
        }
        if call.changed {
            for failure in open.iter_mut() {
                failure.changes.push(ToolCall { entry, call });
            }
            open.retain(|failure| failure.changes.len() <= MAX_CHANGES);
        }
    }

    let stored: FxHashSet<_> = entries
        .iter()
        .filter(|entry| entry.kind == Kind::Fix)
        .map(|entry| &entry.id)
        .collect();
    fixes.retain(|fix| !stored.contains(&fix.id));
    fixes
}

/// The text of a fix, which has two lines, as one sentence.
pub fn fix_as_one_line(text: &str) -> String {
    text.replace("\nIt passed", "; it passed")
}

fn record_failure<'a>(open: &mut Vec<OpenFailure<'a>>, failed: ToolCall<'a>) {
    if failed.call.command.is_empty() {
        return;
    }
    let signature = |call: &Call| failure::signature(&call.error, &call.command);
    let same_failure = open.iter().position(|earlier| {
        earlier.is_rerun_by(failed.call) && signature(earlier.failed.call) == signature(failed.call)
    });
    if let Some(index) = same_failure {
        // What was tried in between did not help, so it is no part of the fix.
        open.remove(index);
    } else if open.len() == MAX_OPEN_FAILURES {
        open.remove(0);
    }
    open.push(OpenFailure {
        failed,
        changes: Vec::new(),
    });
}

/// The words of a command without a leading `cd`, a trailing pipe, and [`OUTPUT_OPTIONS`].
fn essential_words(command: &str) -> Vec<&str> {
    let command = match command.split_once("&&") {
        Some((first, rest)) if first.starts_with("cd ") => rest,
        _ => command,
    };
    command
        .split_whitespace()
        .take_while(|word| *word != "|")
        .filter(|word| !OUTPUT_OPTIONS.contains(word))
        .collect()
}

impl OpenFailure<'_> {
    fn is_rerun_by(&self, call: &Call) -> bool {
        !call.command.is_empty()
            && essential_words(&self.failed.call.command) == essential_words(&call.command)
    }

    /// `None` if nothing changed before the command `passed`, since the failure was then chance.
    fn into_fix(self, passed: &Entry) -> Option<Entry> {
        let (steps, anchors) = self.steps_and_anchors();
        if steps.is_empty() {
            return None;
        }

        let mut from: Vec<_> = self
            .changes
            .iter()
            .map(|change| change.entry.id.clone())
            .collect();
        from.push(self.failed.entry.id.clone());
        from.push(passed.id.clone());
        Some(Entry {
            id: ids::entry_id_for(&format!("fix {}", self.failed.entry.id)),
            kind: Kind::Fix,
            time: passed.time,
            text: fix_text(self.failed.call, steps),
            session: passed.session.clone(),
            project: passed.project.clone(),
            anchors,
            call: Some(Call {
                tool: String::new(),
                ..self.failed.call.clone()
            }),
            from,
            ..Entry::default()
        })
    }

    /// The changes in words, and the anchors of each file's last edit. Both are newest first.
    fn steps_and_anchors(&self) -> (Vec<String>, Vec<Anchor>) {
        let has_edits = self
            .changes
            .iter()
            .any(|change| !change.entry.anchors.is_empty());
        let mut steps = Vec::new();
        let mut anchors = Vec::<Anchor>::new();
        for ToolCall { entry, call } in self.changes.iter().rev() {
            let mut new_anchors = entry.anchors.clone();
            new_anchors.retain(|anchor| anchors.iter().all(|later| later.path != anchor.path));

            if !new_anchors.is_empty() {
                steps.push(edit_step(&new_anchors, &call.edit));
                anchors.extend(new_anchors);
            } else if !call.command.is_empty() && (!has_edits || steps.len() < CHANGES_NAMED) {
                // Beside edits, a command counts only if it is recent enough to be named.
                steps.push(format!(
                    "running `{}`",
                    one_line(&call.command, COMMAND_BYTES)
                ));
            }
        }
        (steps, anchors)
    }
}

fn edit_step(anchors: &[Anchor], gist: &str) -> String {
    let paths: Vec<_> = anchors.iter().map(|anchor| anchor.path.as_str()).collect();
    let paths = paths.join(", ");
    if gist.is_empty() {
        format!("editing {paths}")
    } else {
        format!("editing {paths} ({gist})")
    }
}

/// One line on the failure, and one on the `steps`, which are given newest first.
fn fix_text(failed: &Call, mut steps: Vec<String>) -> String {
    let unnamed = steps.len().saturating_sub(CHANGES_NAMED);
    steps.truncate(CHANGES_NAMED);
    steps.reverse();
    if unnamed > 0 {
        steps.push(format!("{unnamed} more"));
    }

    let command = one_line(&failed.command, COMMAND_BYTES);
    let error = match failed.error.lines().next() {
        Some(line) => format!(" with `{line}`"),
        None => String::new(),
    };
    format!(
        "`{command}` failed{error}\nIt passed after {}",
        steps.join(", ")
    )
}
