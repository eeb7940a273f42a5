//! Links a command that failed to what made it pass: edits, steps of set-up, or another command.
//! Only known outcomes count, and a fix that is seen to fail afterwards is withdrawn.

use super::agent_call::AgentCall;
use crate::entry::{Anchor, Call, Entry, Kind};
use crate::failure::is_for_want_of_set_up;
use crate::ids;
use crate::run::{Outcome, Purpose};
use crate::text::one_line;
use crate::time::Time;
use foreword_base::hash::hash;
use rustc_hash::{FxHashMap, FxHashSet};

/// After more changes than this, nobody can say which was the fix.
const MAX_CHANGES: usize = 25;
/// For each session. Beyond this, the oldest failure is given up.
const MAX_OPEN_FAILURES: usize = 32;
/// A fix's text names the last this many changes, and counts the others.
const CHANGES_NAMED: usize = 3;
/// Commands of unknown effect are a fix only if there is nothing else, and no more than this many.
const MAX_OTHER_COMMANDS: usize = 2;
const COMMAND_BYTES: usize = 100;

/// What the sessions of one journal show about errors.
#[derive(Default)]
pub struct Findings {
    pub fixes: Vec<Fix>,
    pub refutations: Vec<Refutation>,
}

pub struct Fix {
    pub entry: Entry,
    /// The signature of the error.
    pub error: u64,
    /// A hash of each thing that was done.
    pub remedies: Vec<u64>,
    /// The form of the check that passed in place of the one that failed.
    pub recommended: Option<String>,
}

/// These remedies were tried against an error, and did not help.
pub struct Refutation {
    pub error: u64,
    pub remedies: Vec<u64>,
    pub time: Time,
}

/// A command that failed, and has not passed since.
struct OpenFailure<'a> {
    failed: &'a AgentCall<'a>,
    /// The edits and commands after it, oldest first.
    changes: Vec<&'a AgentCall<'a>>,
}

/// A fix of this session, which its later runs may still disprove.
struct Standing<'a> {
    /// Its index among the findings.
    index: usize,
    failed: &'a AgentCall<'a>,
    passed: &'a AgentCall<'a>,
}

#[derive(Default)]
struct Session<'a> {
    open: Vec<OpenFailure<'a>>,
    standing: Vec<Standing<'a>>,
}

/// The fixes that `entries` show and do not hold already.
pub fn find_fixes(entries: &[Entry]) -> Vec<Entry> {
    let actions: Vec<_> = entries.iter().filter_map(AgentCall::of).collect();
    Findings::of(&actions).unstored_fixes(entries)
}

/// The text of a fix, which has two lines, as one sentence.
pub fn fix_as_one_line(text: &str) -> String {
    text.replace("\nIt passed", "; it passed")
}

impl Findings {
    pub fn of(actions: &[AgentCall]) -> Self {
        let mut findings = Self::default();
        let mut sessions = FxHashMap::<&str, Session>::default();
        for action in actions {
            let session = sessions.entry(&action.entry.session).or_default();
            session.follow(action, &mut findings);
        }
        findings
    }

    pub fn unstored_fixes(&self, entries: &[Entry]) -> Vec<Entry> {
        let stored: FxHashSet<_> = entries
            .iter()
            .filter(|entry| entry.kind == Kind::Fix)
            .map(|entry| &entry.id)
            .collect();
        let fixes = self.fixes.iter().map(|fix| &fix.entry);
        fixes
            .filter(|fix| !stored.contains(&fix.id))
            .cloned()
            .collect()
    }

    /// When each stored fix stopped to hold, by its index in `entries`: if it was withdrawn, or if
    /// its calls are all there and do not show it.
    pub fn disproved(&self, entries: &[Entry]) -> Vec<(usize, Time)> {
        let mut disproved = Vec::new();
        for (index, stored) in entries.iter().enumerate() {
            if stored.kind != Kind::Fix || stored.superseded.is_some() {
                continue;
            }
            let is_held = |id: &String| {
                entries
                    .iter()
                    .any(|entry| entry.id == *id && entry.call.is_some())
            };
            let since = match self.fixes.iter().find(|fix| fix.entry.id == stored.id) {
                Some(fix) => fix.entry.superseded,
                None if !stored.from.is_empty() && stored.from.iter().all(is_held) => {
                    Some(stored.time)
                }
                None => None,
            };
            disproved.extend(since.map(|time| (index, time)));
        }
        disproved
    }
}

impl<'a> Session<'a> {
    fn follow(&mut self, action: &'a AgentCall<'a>, findings: &mut Findings) {
        // What passes or fails from here on is other code.
        if action.run.as_ref().is_some_and(|run| run.switches_code()) {
            *self = Self::default();
            return;
        }
        match action.outcome {
            Outcome::Failed if action.run.is_some() => return self.on_failure(action, findings),
            Outcome::Failed => return,
            Outcome::Passed => self.on_pass(action, findings),
            Outcome::Unknown => {}
        }
        if action.is_edit() || action.run.is_some() {
            for failure in &mut self.open {
                failure.changes.push(action);
            }
            self.open
                .retain(|failure| failure.changes.len() <= MAX_CHANGES);
        }
    }

    fn on_failure(&mut self, failed: &'a AgentCall<'a>, findings: &mut Findings) {
        let error = failed.signature();
        let time = failed.entry.time;
        let lacks_set_up = is_for_want_of_set_up(&failed.call.error);

        for fix in self.standing.extract_if(.., |fix| {
            let is_other_command = !fix.passed.covers(fix.failed);
            failed.covers(fix.passed)
                && (error == fix.failed.signature() || (is_other_command && lacks_set_up))
        }) {
            findings.fixes[fix.index].entry.superseded = Some(time);
        }

        // What was tried in between did not help, so it is no part of the fix.
        self.open.retain(|earlier| {
            let is_same_error = earlier.failed.signature() == error;
            let remedies = if failed.covers(earlier.failed) && is_same_error {
                earlier
                    .changes
                    .iter()
                    .map(|change| remedy_of(change))
                    .collect()
            } else if !failed.retries(earlier.failed) {
                return true;
            } else if is_same_error || lacks_set_up {
                vec![other_command_remedy(failed)]
            } else {
                // The other command got further, and what it met is a failure of its own.
                return false;
            };
            findings.refutations.push(Refutation {
                error: earlier.failed.signature(),
                remedies,
                time,
            });
            false
        });

        if self.open.len() == MAX_OPEN_FAILURES {
            self.open.remove(0);
        }
        self.open.push(OpenFailure {
            failed,
            changes: Vec::new(),
        });
    }

    fn on_pass(&mut self, passed: &'a AgentCall<'a>, findings: &mut Findings) {
        let is_ended = |failure: &mut OpenFailure| {
            passed.covers(failure.failed) || passed.retries(failure.failed)
        };
        for failure in self.open.extract_if(.., is_ended) {
            if let Some(fix) = failure.fix(passed) {
                self.standing.push(Standing {
                    index: findings.fixes.len(),
                    failed: failure.failed,
                    passed,
                });
                findings.fixes.push(fix);
            }
        }
    }
}

impl<'a> OpenFailure<'a> {
    /// `None` if it is not clear what helped. With no change at all, the failure was chance.
    fn fix(&self, passed: &AgentCall) -> Option<Fix> {
        let is_other_command = !passed.covers(self.failed);
        let mut changes = self.changes.clone();
        // A script that was run by itself meanwhile is an experiment beside the fix.
        let is_experiment = |change: &AgentCall| {
            change.edits_script_of(self.changes.iter().copied())
                && !change.edits_script_of([self.failed].into_iter())
        };
        changes.retain(|change| (change.is_edit() && !is_experiment(change)) || sets_up(change));
        let is_test = self.failed.run.as_ref()?.purpose() == Some(Purpose::Test);
        changes.retain(|change| !is_test || !edits_only_docs(change));
        if is_other_command && changes.iter().any(|change| change.is_edit()) {
            return None;
        }
        if !is_other_command && changes.is_empty() {
            changes = self.commands_of_unknown_effect()?;
        }

        let (steps, anchors) = steps_and_anchors(&changes);
        let mut remedies: Vec<_> = changes.iter().map(|change| remedy_of(change)).collect();
        let mut passed_as = None;
        let mut recommended = None;
        if is_other_command {
            remedies.push(other_command_remedy(passed));
            passed_as = Some(passed.call);
            let check = passed.run.as_ref().filter(|run| run.purpose().is_some());
            recommended = check.and_then(|run| run.form());
        }

        let calls = changes.iter().copied().chain([self.failed, passed]);
        let entry = Entry {
            id: ids::entry_id_for(&format!("fix {}", self.failed.entry.id)),
            kind: Kind::Fix,
            time: passed.entry.time,
            text: fix_text(self.failed, passed_as, steps),
            session: passed.entry.session.clone(),
            project: passed.entry.project.clone(),
            anchors,
            imported: passed.entry.imported,
            call: Some(Call {
                tool: String::new(),
                failed: true,
                ..self.failed.call.clone()
            }),
            from: calls.map(|call| call.entry.id.clone()).collect(),
            ..Entry::default()
        };
        Some(Fix {
            entry,
            error: self.failed.signature(),
            remedies,
            recommended,
        })
    }

    /// Those that passed and are neither checks nor experiments, if there are only a few.
    fn commands_of_unknown_effect(&self) -> Option<Vec<&'a AgentCall<'a>>> {
        let failed_run = self.failed.run.as_ref()?;
        let mut commands = self.changes.clone();
        commands.retain(|change| {
            change.run.as_ref().is_some_and(|run| {
                run.purpose().is_none() && !run.is_inline_code() && !run.has_tool_of(failed_run)
            })
        });
        let are_all_passed = commands
            .iter()
            .all(|command| command.outcome == Outcome::Passed);
        ((1..=MAX_OTHER_COMMANDS).contains(&commands.len()) && are_all_passed).then_some(commands)
    }
}

fn edits_only_docs(change: &AgentCall) -> bool {
    let is_doc = |file: &Anchor| file.path.ends_with(".md") || file.path.ends_with(".rst");
    change.is_edit() && change.edited_files().all(is_doc)
}

fn sets_up(action: &AgentCall) -> bool {
    action.run.as_ref().is_some_and(|run| run.sets_up())
}

/// Equal for the same edit, or the same command, in any session.
fn remedy_of(change: &AgentCall) -> u64 {
    match &change.run {
        Some(run) => hash(&run.command().words.join(" ")),
        None => {
            let paths: Vec<_> = change.edited_files().map(|file| &*file.path).collect();
            hash(&format!("{} {}", paths.join(" "), change.call.edit))
        }
    }
}

fn other_command_remedy(other: &AgentCall) -> u64 {
    let form = other.run.as_ref().and_then(|run| run.form());
    hash(&format!(
        "as {}",
        form.as_ref().unwrap_or(&other.call.command)
    ))
}

/// The changes in words, and the anchors of each file's last edit. Both are newest first.
fn steps_and_anchors(changes: &[&AgentCall]) -> (Vec<String>, Vec<Anchor>) {
    let mut steps = Vec::new();
    let mut anchors = Vec::<Anchor>::new();
    for change in changes.iter().rev() {
        if !change.is_edit() {
            steps.push(format!("running {}", shown_command(change.call)));
            continue;
        }
        let is_new = |file: &&Anchor| anchors.iter().all(|later| later.path != file.path);
        let files: Vec<_> = change.edited_files().filter(is_new).cloned().collect();
        if !files.is_empty() {
            steps.push(edit_step(&files, &change.call.edit));
            anchors.extend(files);
        }
    }
    (steps, anchors)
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
fn fix_text(failed: &AgentCall, passed_as: Option<&Call>, mut steps: Vec<String>) -> String {
    let unnamed = steps.len().saturating_sub(CHANGES_NAMED);
    steps.truncate(CHANGES_NAMED);
    steps.reverse();
    if unnamed > 0 {
        steps.push(format!("{unnamed} more"));
    }

    let mut text = format!("{} failed", shown_command(failed.call));
    if !failed.cause().is_empty() {
        text += &format!(" with `{}`", failed.cause());
    }
    text += "\nIt passed";
    if let Some(other) = passed_as {
        text += &format!(" as {}", shown_command(other));
    }
    if !steps.is_empty() {
        text += &format!(" after {}", steps.join(", "));
    }
    text
}

pub fn shown_command(call: &Call) -> String {
    format!("`{}`", one_line(&call.command, COMMAND_BYTES))
}
