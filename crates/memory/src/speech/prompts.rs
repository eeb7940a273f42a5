//! Tells what a prompt is for.

use super::words::{has_any, starts_with_any, words_of};
use crate::run::Purpose;

/// A longer prompt brings a matter of its own.
const MAX_SHORT_BYTES: usize = 300;

#[rustfmt::skip]
const PLEASANTRIES: &[&str] = &[
    "a", "all", "amazing", "anytime", "awesome", "bye", "cheers", "cool", "done", "excellent", "for",
    "glad", "good", "great", "happy", "hello", "help", "hey", "hi", "is", "it", "job", "lgtm",
    "looks", "lot", "much", "nice", "no", "now", "ok", "okay", "perfect", "problem", "so", "thank",
    "thanks", "that", "that's", "thx", "to", "today", "ty", "very", "welcome", "work", "works", "you",
    "you're",
];
/// A prompt that starts so goes on with the work before it.
#[rustfmt::skip]
const FOLLOW_UP_STARTS: &[&str] = &[
    "actually", "also", "and", "but", "carry on", "commit", "continue", "did you", "do it", "do not",
    "don't", "go ahead", "go on", "hmm", "instead", "it", "it's", "keep going", "no", "nope", "not",
    "proceed", "revert", "same", "still", "stop", "that", "that's", "try again", "undo", "wait",
    "wrong", "yeah", "yep", "yes", "you",
];
/// So does one of a few words that has one of these.
const BACK_REFERENCES: &[&str] = &["again", "it", "that", "them", "those"];
const FEW_WORDS: usize = 6;
/// These words, with a phrase for going on, ask for the last session's work.
#[rustfmt::skip]
const RESUMING_PHRASES: &[&str] = &[
    "left off", "leave off", "where were we", "where we stopped", "where you stopped",
    "what were we", "what was i working", "what is left", "what's left",
];
const GOING_ON: &[&str] = &["carry on", "continue", "keep going", "pick up", "resume"];
const EARLIER_TIMES: &[&str] = &[
    "earlier",
    "last session",
    "last time",
    "previous",
    "yesterday",
];

/// Whether it only greets or thanks.
pub fn is_pleasantry(text: &str) -> bool {
    if text.len() > MAX_SHORT_BYTES {
        return false;
    }
    let words = words_of(text);
    !starts_with_any(&words, &["no"])
        && words
            .iter()
            .all(|word| PLEASANTRIES.contains(&word.as_str()))
}

pub fn is_follow_up(prompt: &str) -> bool {
    if prompt.len() > 2 * MAX_SHORT_BYTES {
        return false;
    }
    let words = words_of(prompt);
    is_pleasantry(prompt)
        || starts_with_any(&words, FOLLOW_UP_STARTS)
        || (words.len() <= FEW_WORDS && has_any(&words, BACK_REFERENCES))
}

/// Whether it asks to go on with earlier work. A bare "continue" does so only as a session's first
/// prompt.
pub fn asks_to_resume(prompt: &str, is_first: bool) -> bool {
    if prompt.len() > MAX_SHORT_BYTES {
        return false;
    }
    let words = words_of(prompt);
    let is_bare = is_first && words.len() <= 3;
    has_any(&words, RESUMING_PHRASES)
        || (has_any(&words, GOING_ON) && (is_bare || has_any(&words, EARLIER_TIMES)))
}

/// The checks that a short prompt speaks of.
pub fn purposes_asked_for(prompt: &str) -> Vec<Purpose> {
    if prompt.len() > MAX_SHORT_BYTES {
        return Vec::new();
    }
    let words = words_of(prompt);
    let phrases: [(Purpose, &[&str]); 3] = [
        (Purpose::Test, &["test suite", "tests", "the test"]),
        (
            Purpose::Lint,
            &["lint", "linter", "type check", "typecheck"],
        ),
        (
            Purpose::Build,
            &["build it", "compile", "the build", "to build"],
        ),
    ];
    let asked = phrases
        .iter()
        .filter(|(_, phrases)| has_any(&words, phrases));
    asked.map(|(purpose, _)| *purpose).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_known_by_its_words() {
        assert!(is_pleasantry("Thanks a lot! 🎉"));
        assert!(!is_pleasantry("no, that works"));
        assert!(is_follow_up("No, use pnpm"));
        assert!(is_follow_up("please run it again"));
        assert!(!is_follow_up(
            "Notify the user when it is ready to be shipped"
        ));
        assert!(asks_to_resume("Let's continue where we left off.", false));
        assert!(asks_to_resume("continue", true));
        assert!(!asks_to_resume("continue", false));
        assert!(!asks_to_resume(
            "the loop should continue after an error",
            true
        ));
    }
}
