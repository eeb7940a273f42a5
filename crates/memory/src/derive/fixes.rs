//! Links a command that failed to the changes after which it passed.

use crate::entry::id_from;
use crate::text::one_line;
use crate::{Anchor, Call, Entry, Kind, failure};
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};

/// After more changes than this, nobody can say which was the fix.
const MAX_CHANGES: usize = 25;
const MAX_OPEN: usize = 32;
const CHANGES_NAMED: usize = 3;

struct Failure<'a> {
    entry: &'a Entry,
    call: &'a Call,
    changes: Vec<(&'a Entry, &'a Call)>,
}

/// The fixes that `entries` show and do not hold already.
pub fn find(entries: &[Entry]) -> Vec<Entry> {
    let mut open = FxHashMap::<&str, Vec<Failure>>::default();
    let mut fixes = Vec::new();
    for entry in entries.iter().filter(|entry| entry.kind == Kind::Tool) {
        let Some(call) = &entry.call else { continue };
        let open = open.entry(&entry.session).or_default();
        let is_rerun = |it: &Failure| {
            !call.command.is_empty() && core(&it.call.command) == core(&call.command)
        };
        if call.failed && !call.command.is_empty() {
            let signature = |call: &Call| failure::signature(&call.error, &call.command);
            let again = open
                .iter()
                .position(|it| is_rerun(it) && signature(it.call) == signature(call));
            // What was tried in between did not help.
            again
                .or((open.len() == MAX_OPEN).then_some(0))
                .map(|at| open.remove(at));
            open.push(Failure {
                entry,
                call,
                changes: Vec::new(),
            });
        } else if !call.failed {
            fixes.extend(
                open.extract_if(.., |it| is_rerun(it))
                    .filter_map(|it| it.fix(entry)),
            );
            if call.changed {
                open.iter_mut()
                    .for_each(|failure| failure.changes.push((entry, call)));
                open.retain(|failure| failure.changes.len() <= MAX_CHANGES);
            }
        }
    }
    let stored = entries
        .iter()
        .filter(|entry| entry.kind == Kind::Fix)
        .map(|entry| &entry.id);
    let stored: FxHashSet<_> = stored.collect();
    fixes.retain(|fix| !stored.contains(&fix.id));
    fixes
}

/// The command without what only shapes its output, which agents vary from run to run.
fn core(command: &str) -> Vec<&str> {
    let command = command
        .split_once("&&")
        .filter(|it| it.0.starts_with("cd "))
        .map_or(command, |it| it.1);
    let is_noise =
        |word: &&str| ["2>&1", "-q", "-v", "-vv", "-x", "--quiet", "--verbose"].contains(word);
    command
        .split_whitespace()
        .take_while(|word| *word != "|")
        .filter(|word| !is_noise(word))
        .collect()
}

impl Failure<'_> {
    fn fix(self, passed: &Entry) -> Option<Entry> {
        let (mut anchors, mut steps) = (Vec::<Anchor>::new(), Vec::new());
        let edited = self
            .changes
            .iter()
            .any(|(entry, _)| !entry.anchors.is_empty());
        for (entry, call) in self.changes.iter().rev() {
            let is_new = |anchor: &&Anchor| anchors.iter().all(|it| it.path != anchor.path);
            let new: Vec<_> = entry.anchors.iter().filter(is_new).cloned().collect();
            let paths: Vec<_> = new.iter().map(|it| it.path.as_str()).collect();
            match (paths.is_empty(), call.edit.is_empty()) {
                (false, true) => steps.push(format!("editing {}", paths.join(", "))),
                (false, false) => {
                    steps.push(format!("editing {} ({})", paths.join(", "), call.edit))
                }
                (true, _)
                    if !call.command.is_empty() && (!edited || steps.len() < CHANGES_NAMED) =>
                {
                    steps.push(format!("running `{}`", one_line(&call.command, 100)));
                }
                (true, _) => {}
            }
            anchors.extend(new);
        }
        // With no change in between, the failure was chance.
        let more = steps
            .len()
            .checked_sub(1)?
            .saturating_sub(CHANGES_NAMED - 1);
        steps.truncate(CHANGES_NAMED);
        steps.reverse();
        steps.extend((more > 0).then(|| format!("{more} more")));
        let error = self
            .call
            .error
            .lines()
            .next()
            .map(|line| format!(" with `{line}`"));
        let text = format!(
            "`{}` failed{}\nIt passed after {}",
            one_line(&self.call.command, 100),
            error.unwrap_or_default(),
            steps.join(", ")
        );
        let sources = self
            .changes
            .iter()
            .map(|(entry, _)| *entry)
            .chain([self.entry, passed]);
        Some(Entry {
            id: id_from(hash(&format!("fix {}", self.entry.id))),
            kind: Kind::Fix,
            time: passed.time,
            text,
            session: passed.session.clone(),
            project: passed.project.clone(),
            anchors,
            call: Some(Call {
                tool: String::new(),
                ..self.call.clone()
            }),
            from: sources.map(|entry| entry.id.clone()).collect(),
            ..Entry::default()
        })
    }
}
