//! Sums an episode up in a few labelled lines, and says by which words it is found.

use super::changes::{ChangedFile, Changes};
use super::split::Episode;
use crate::derive::agent_call::AgentCall;
use crate::derive::fixes::shown_command;
use crate::derive::mentions::mentions;
use crate::entry::{Anchor, Entry, Kind};
use crate::failure::is_for_want_of_set_up;
use crate::run::{Outcome, Purpose};
use crate::speech::{answer_gist, left_to_do, request_gist};
use crate::text::one_line;
use foreword_base::text::{shown_name, shown_path};
use std::collections::BTreeSet;

const ASKED: &str = "asked";
const THEN: &str = "then";
const CHANGED: &str = "changed";
const REVERTED: &str = "tried and reverted";
const ERROR: &str = "error met";
const CHECKED: &str = "checked";
const ANSWER: &str = "answer";
const LEFT: &str = "left";

const REQUEST_BYTES: usize = 170;
const FOLLOW_UP_BYTES: usize = 120;
const ANSWER_BYTES: usize = 200;
const ERROR_BYTES: usize = 120;
const LEFT_BYTES: usize = 240;
/// For the parts of [`as_one_line`].
const PART_BYTES: usize = 110;
const MAX_PARTS: usize = 2;
const NAME_BYTES: usize = 100;
const MAX_FOLLOW_UPS: usize = 3;
const MAX_REVERTED: usize = 2;
const MAX_CALLS_TO_MEND: usize = 60;
const FILES_NAMED: usize = 3;
const SYMBOLS_NAMED: usize = 3;
const FILES_ANCHORED: usize = 8;
/// A follow-up of up to this size, such as "go on", says nothing of the work.
const EMPTY_PROMPT_BYTES: usize = 10;

/// How much a summary says.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Usual,
    /// For an agent that is to go on with the work.
    HandOver,
}

impl Episode<'_> {
    pub fn summary(&self, detail: Detail) -> Entry {
        let scale = match detail {
            Detail::Usual => 1,
            Detail::HandOver => 2,
        };
        let changes = Changes::of(self.actions());
        let files = changes.files();
        let check = self.check();

        let mut lines = Vec::new();
        let mut prompts = self.telling_turns().filter_map(|turn| turn.prompt);
        if let Some(request) = prompts.next() {
            lines.push((ASKED, request_gist(&request.text, scale * REQUEST_BYTES)));
        }
        let follow_ups: Vec<_> = prompts
            .filter(|prompt| prompt.text.len() > EMPTY_PROMPT_BYTES)
            .collect();
        for prompt in &follow_ups[follow_ups.len().saturating_sub(MAX_FOLLOW_UPS)..] {
            lines.push((THEN, request_gist(&prompt.text, scale * FOLLOW_UP_BYTES)));
        }
        lines.push((CHANGED, list_files(&files, scale * FILES_NAMED)));
        for edit in changes.reverted.iter().rev().take(MAX_REVERTED) {
            lines.push((
                REVERTED,
                format!("{} ({})", shown_path(edit.path, NAME_BYTES), edit.gist),
            ));
        }
        if let Some(failed) = self.telling_failure(check, &files) {
            lines.push((ERROR, one_line(failed.cause(), ERROR_BYTES)));
        }
        if let Some(check) = check {
            lines.push((CHECKED, self.describe_check(check, &files)));
        }
        if let Some(answer) = self.main_answer() {
            lines.push((ANSWER, answer_gist(&answer.text, scale * ANSWER_BYTES)));
        }
        lines.push((
            LEFT,
            one_line(&self.open_items().join("; "), scale * LEFT_BYTES),
        ));

        lines.retain(|(_, text)| !text.is_empty());
        let lines: Vec<_> = lines
            .iter()
            .map(|(label, text)| format!("{label}: {text}"))
            .collect();
        let first = self.first();
        Entry {
            id: self.id(),
            kind: Kind::Episode,
            time: self
                .entries()
                .map(|entry| entry.time)
                .max()
                .unwrap_or(first.time),
            text: lines.join("\n"),
            session: first.session.clone(),
            project: first.project.clone(),
            anchors: anchors(&changes, &files),
            ..Entry::default()
        }
    }

    /// All that was said, and the names of what was changed, read and searched for.
    pub fn searched_text(&self, summary: &Entry) -> String {
        let mut texts: Vec<&str> = self.speech().map(|entry| entry.text.as_str()).collect();
        let mut names = BTreeSet::new();
        for action in self.actions() {
            if action.is_edit() {
                texts.push(&action.call.edit);
            } else if !action.call.changed && action.outcome != Outcome::Failed {
                names.extend(
                    action
                        .entry
                        .anchors
                        .iter()
                        .map(|anchor| anchor.path.as_str()),
                );
                let found = mentions(&action.entry.text).map(|(_, name)| name);
                names.extend(found.filter(|name| !name.starts_with('/')));
            }
        }
        texts.extend(names);
        // What was changed says most of what the work was about, and so counts twice.
        for anchor in &summary.anchors {
            texts.extend([anchor.name(); 2]);
        }
        texts.join("\n")
    }

    /// The last run of tests, or else of another check, or else of a script after an edit.
    fn check(&self) -> Option<&AgentCall<'_>> {
        let last = |is_wanted: &dyn Fn(Option<Purpose>) -> bool| {
            self.actions().rfind(|action| {
                let run = action.run.as_ref();
                run.is_some_and(|run| is_wanted(run.purpose()) && !run.sets_up())
            })
        };
        let last_script = || {
            let after_edit = self.actions().skip_while(|action| !action.is_edit());
            after_edit
                .filter(|action| action.run.as_ref().is_some_and(|run| run.is_script()))
                .last()
        };
        let last_check = last(&|purpose| purpose.is_some());
        last_check
            .filter(|check| check.outcome == Outcome::Failed)
            .or_else(|| last(&|purpose| purpose == Some(Purpose::Test)))
            .or(last_check)
            .or_else(last_script)
            .or_else(|| {
                self.actions()
                    .rfind(|action| action.run.is_some())
                    .filter(|last| last.outcome == Outcome::Failed)
            })
    }

    fn describe_check(&self, check: &AgentCall, files: &[ChangedFile]) -> String {
        let ending = match check.outcome {
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::Unknown => "had no clear result",
        };
        let mut text = format!("{} {ending}", shown_command(check.call));

        let later = self
            .actions()
            .skip_while(|action| !std::ptr::eq(*action, check));
        let is_edited_later = later
            .skip(1)
            .filter(|action| !action.call.edit.is_empty())
            .flat_map(|action| action.edited_files())
            .any(|edited| files.iter().any(|file| file.path == edited.path));
        if is_edited_later {
            text += ", before the last edit";
        }
        text
    }

    /// The check if it failed, or else the first run that failed and passed after an edit of `files`.
    fn telling_failure<'s>(
        &'s self,
        check: Option<&'s AgentCall<'s>>,
        files: &[ChangedFile],
    ) -> Option<&'s AgentCall<'s>> {
        if let Some(failed) = check.filter(|check| check.outcome == Outcome::Failed) {
            return Some(failed);
        }
        let actions: Vec<&AgentCall> = self.actions().collect();
        let is_lasting_edit = |action: &&&AgentCall| {
            let mut edited = action.edited_files();
            edited.any(|edited| files.iter().any(|file| file.path == edited.path))
        };
        let is_mended = |&(index, failed): &(usize, &&AgentCall)| {
            let mut later = actions[index..].iter().take(MAX_CALLS_TO_MEND);
            failed.outcome == Outcome::Failed
                && !is_for_want_of_set_up(&failed.call.error)
                && !failed.cause().is_empty()
                && later.find(is_lasting_edit).is_some()
                && later.any(|action| action.outcome == Outcome::Passed && action.covers(failed))
        };
        Some(actions.iter().enumerate().find(is_mended)?.1)
    }

    /// The answer after the last edit, or else the last one.
    fn main_answer(&self) -> Option<&Entry> {
        let answered = || {
            self.telling_turns()
                .rev()
                .filter(|turn| !turn.answers.is_empty())
        };
        let turn = answered()
            .find(|turn| turn.has_edits())
            .or_else(|| answered().next())?;
        turn.answers
            .iter()
            .copied()
            .max_by_key(|answer| answer.text.len())
    }

    /// By the answers since the last edit, or else by the agent's last plan.
    fn open_items(&self) -> Vec<String> {
        for turn in self.telling_turns().rev() {
            for answer in turn.answers.iter().rev() {
                let items = left_to_do(&answer.text);
                if !items.is_empty() {
                    return items;
                }
            }
            if turn.has_edits() {
                break;
            }
        }
        let mut plans = self
            .actions()
            .filter_map(|action| action.call.open_steps.as_ref());
        plans.next_back().cloned().unwrap_or_default()
    }
}

/// Only the lines of a summary that say what was asked and what was changed.
pub fn shortened(summary: &str) -> String {
    let is_kept = |line: &&str| [ASKED, CHANGED].iter().any(|label| line.starts_with(label));
    let lines = summary.lines().filter(is_kept);
    Vec::from_iter(lines.map(|line| one_line(line, REQUEST_BYTES))).join("\n")
}

/// What was asked, and what would surprise the next reader of the code: a revert, a check that
/// failed, or work that is left.
pub fn as_one_line(summary: &str) -> String {
    let mut parts = Vec::new();
    for line in summary.lines() {
        match line.split_once(": ").unwrap_or_default() {
            (ASKED, request) => parts.push(one_line(request, PART_BYTES)),
            (REVERTED | LEFT, _) => parts.push(one_line(line, PART_BYTES)),
            (CHECKED, check) if check.ends_with("` failed") => parts.push(check.to_owned()),
            _ => {}
        }
    }
    parts.truncate(MAX_PARTS);
    parts.join("; ")
}

/// A summary with another part of the answer.
pub fn with_answer(summary: &str, answer: &str) -> String {
    let answer = format!("{ANSWER}: {answer}");
    let mut lines: Vec<_> = summary
        .lines()
        .filter(|line| !line.starts_with(ANSWER))
        .collect();
    let before_left = lines
        .iter()
        .take_while(|line| !line.starts_with(LEFT))
        .count();
    lines.insert(before_left, &answer);
    lines.join("\n")
}

/// `cart.py (Cart.add, total), stock.py and 2 more`.
fn list_files(files: &[ChangedFile], limit: usize) -> String {
    let mut names = Vec::new();
    for file in files.iter().take(limit) {
        let mut name = shown_path(file.path, NAME_BYTES).into_owned();
        let symbols = file.symbols.iter().take(SYMBOLS_NAMED);
        let symbols: Vec<_> = symbols
            .map(|symbol| shown_name(symbol, NAME_BYTES))
            .collect();
        if !symbols.is_empty() {
            name += &format!(" ({})", symbols.join(", "));
        }
        names.push(name);
    }
    let mut text = names.join(", ");
    if files.len() > limit {
        text += &format!(" and {} more", files.len() - limit);
    }
    text
}

/// Each file's symbols, and then the file itself.
fn anchors(changes: &Changes, files: &[ChangedFile]) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for file in files.iter().take(FILES_ANCHORED) {
        for symbol in file.symbols.iter().take(2 * SYMBOLS_NAMED).chain(&[""]) {
            anchors.extend(changes.last_anchor(file.path, symbol).cloned());
        }
    }
    anchors
}
