//! Finds in a prompt the words by which the user says how things are to be done here.
//!
//! A false rule is told again and again, so this is strict. It takes an order that holds beyond
//! the moment, and leaves out pasted text, questions and all that points at the work in hand.

use super::words::{has_any, sentences_of, starts_with_any, unfenced_lines, words_of};

/// A longer prompt may hold text that its user has only pasted.
const MAX_PROMPT_BYTES: usize = 600;
const MAX_PROMPT_LINES: usize = 4;
const MAX_RULE_BYTES: usize = 240;
const MIN_RULE_WORDS: usize = 2;

/// These may stand before an order. The first group also contradicts the agent.
const OBJECTIONS: &[&str] = &["no", "nope", "wrong", "stop", "wait", "again", "actually"];
const FILLERS: &[&str] = &[
    "also", "and", "but", "just", "oh", "ok", "please", "pls", "remember",
];
/// An order that starts so is meant to last.
#[rustfmt::skip]
const LASTING_STARTS: &[&str] = &[
    "always", "from now on", "going forward", "in future", "in the future", "never", "we always",
    "we never", "you must always", "you must never", "you should always", "you should never",
];
/// A statement of how the project does things.
#[rustfmt::skip]
const CONVENTIONS: &[&str] = &[
    "i prefer", "i told you", "this project uses", "this repo uses", "we don't use", "we do not use",
    "we prefer", "we use",
];
const PROHIBITIONS: &[&str] = &["do not", "don't", "dont", "stop using"];
/// What a prohibition of a habit is about, as opposed to that of one change.
const HABITS: &[&str] = &[
    "add", "commit", "install", "mock", "push", "run", "use", "using",
];
const CHOICES: &[&str] = &["prefer", "run", "use"];
const CONTRASTS: &[&str] = &["instead", "not", "rather than"];
/// Early in an order, one of these points at the work in hand.
const POINTERS: &[&str] = &[
    "anything", "it", "mind", "other", "that", "them", "these", "this", "those",
];
const POINTING_WORDS: usize = 4;
const OF_THE_MOMENT: &[&str] = &[
    "for now",
    "just now",
    "right now",
    "this time",
    "today",
    "until",
    "yet",
];
/// An order that has one of these is meant to last.
const RECURRENCES: &[&str] = &[
    "after each",
    "after every",
    "before each",
    "before every",
    "every time",
];
const POSTPONEMENTS: &[&str] = &[
    "first",
    "i'll",
    "later",
    "myself",
    "now",
    "this time",
    "wait",
    "yet",
];
const OF_THE_PROJECT: &[&str] = &[
    "this codebase",
    "this project",
    "this repo",
    "this repository",
];

pub struct Correction<'a> {
    /// As the user typed them.
    pub words: &'a str,
    /// Whether it speaks of a habit, and not of one choice.
    pub is_lasting: bool,
}

impl<'a> Correction<'a> {
    /// `objects` is whether the user is known to contradict the agent, as in rejecting a call.
    /// `follows_work` is whether the agent has done anything yet that could be corrected.
    pub fn find(prompt: &'a str, mut objects: bool, follows_work: bool) -> Vec<Self> {
        let lines: Vec<_> = unfenced_lines(prompt)
            .filter(|line| !line.is_empty())
            .collect();
        if prompt.len() > MAX_PROMPT_BYTES || lines.len() > MAX_PROMPT_LINES {
            return Vec::new();
        }

        let mut found = Vec::new();
        // After a colon at the end of a line comes what was pasted.
        let own_lines = lines.split_inclusive(|line| line.ends_with(':')).next();
        for line in own_lines.unwrap_or_default() {
            if line.starts_with(['>', '"', '#', '/']) {
                continue;
            }
            for sentence in sentences_of(line) {
                let all = words_of(sentence);
                let opening = |word: &&String| {
                    OBJECTIONS.contains(&word.as_str()) || FILLERS.contains(&word.as_str())
                };
                let mut start = all.iter().take_while(opening).count();
                objects |= has_any(&all[..start], OBJECTIONS);
                if start > 0 && starts_with_any(&all[start - 1..], PROHIBITIONS) {
                    start -= 1;
                }
                found.extend(Self::of(sentence, &all[start..], objects, follows_work));
            }
        }
        found
    }

    /// The reason that the user gave for rejecting a command, unless it holds only for the moment.
    pub fn of_reason(reason: &'a str) -> Option<Self> {
        let words = words_of(reason);
        let is_unfit = reason.len() > MAX_RULE_BYTES
            || reason.ends_with('?')
            || words.len() <= MIN_RULE_WORDS
            || has_any(&words, POSTPONEMENTS);
        (!is_unfit).then_some(Self {
            words: reason,
            is_lasting: false,
        })
    }

    /// `words` are those of the sentence after its opening.
    fn of(sentence: &'a str, words: &[String], objects: bool, follows_work: bool) -> Option<Self> {
        let is_unfit = sentence.ends_with(['?', ':'])
            || sentence.len() > MAX_RULE_BYTES
            || words.len() < MIN_RULE_WORDS;
        if is_unfit || is_of_the_moment(words) {
            return None;
        }

        let is_lasting = (starts_with_any(words, LASTING_STARTS)
            && !has_any(&words[..2], &["seen", "worked"]))
            || (starts_with_any(words, CHOICES) && has_any(words, RECURRENCES));
        let forbids_habit =
            starts_with_any(words, PROHIBITIONS) && has_any(&words[..words.len().min(3)], HABITS);
        let chooses = starts_with_any(words, CHOICES) && (objects || has_any(words, CONTRASTS));
        let states_convention =
            starts_with_any(words, CONVENTIONS) && (objects || has_any(words, CONTRASTS));
        let corrects = (follows_work || objects) && (forbids_habit || chooses);
        (is_lasting || corrects || states_convention).then_some(Self {
            words: sentence,
            is_lasting: is_lasting || forbids_habit || states_convention,
        })
    }

    /// The words for what it turns away from: `npm` in "pnpm, not npm" and in "never run npm".
    pub fn unwanted(&self) -> Vec<String> {
        let words = words_of(self.words);
        let mut unwanted = Vec::new();
        for (index, word) in words.iter().enumerate() {
            if ["don't", "never", "not", "of", "stop", "than"].contains(&word.as_str()) {
                let is_verb = |next: &&String| {
                    ["call", "run", "use", "using", "with"].contains(&next.as_str())
                };
                unwanted.extend(
                    words[index + 1..]
                        .iter()
                        .find(|next| !is_verb(next))
                        .cloned(),
                );
            }
        }
        unwanted
    }

    /// Equal for the same order, whatever its opening and punctuation.
    pub fn key(&self) -> String {
        let mut words = words_of(self.words);
        words.retain(|word| {
            !OBJECTIONS.contains(&word.as_str()) && !FILLERS.contains(&word.as_str())
        });
        words.join(" ")
    }
}

fn is_of_the_moment(words: &[String]) -> bool {
    let points = |start| {
        starts_with_any(&words[start..], POINTERS)
            && !starts_with_any(&words[start..], OF_THE_PROJECT)
    };
    has_any(words, OF_THE_MOMENT) || (0..words.len().min(POINTING_WORDS)).any(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(prompt: &str) -> Vec<&str> {
        let corrections = Correction::find(prompt, false, true);
        corrections.iter().map(|found| found.words).collect()
    }

    #[test]
    fn an_order_that_outlasts_the_moment_is_a_correction() {
        for prompt in [
            "no, use pnpm",
            "Use uv instead of pip",
            "No, this repo uses tabs.",
            "please don't push to main",
            "stop using unwrap",
            "don't use any, type it properly",
            "please run cargo fmt before every commit",
            "Always run the linter before you commit",
        ] {
            assert_eq!(found(prompt), [prompt]);
        }
        assert_eq!(found("No. Use pnpm. Then fix the cart."), ["Use pnpm."]);
    }

    #[test]
    fn other_words_are_none() {
        for prompt in [
            "no, I meant the other file",
            "no, use that one",
            "never mind",
            "don't commit yet",
            "Use a map for the lookup",
            "no, should we use pnpm?",
            "The README says:\nAlways run the installer as root",
            "```\nnever use npm\n```",
            "> never use npm",
        ] {
            assert_eq!(found(prompt), [""; 0], "{prompt}");
        }
    }
}
