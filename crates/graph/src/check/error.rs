//! The mistakes that a repository's rules can have.

/// Why the rules cannot be applied.
#[derive(Debug, thiserror::Error)]
pub enum RulesError {
    #[error("there are no rules; add a `[[rules]]` table")]
    None,
    #[error("two rules are named {0:?}; rename one")]
    SameName(String),
    #[error(
        "in the rule {rule:?}, {pattern:?} matches no indexed file; correct or remove it, and write a `[` of a name as `\\[`"
    )]
    NoMatch { rule: String, pattern: String },
    #[error("the rule {rule:?} needs {wanted}")]
    Incomplete { rule: String, wanted: &'static str },
    #[error("the pattern {pattern:?} is malformed: {reason}")]
    Pattern { pattern: String, reason: String },
    #[error("an excuse names the rule {0:?}, which does not exist")]
    NoSuchRule(String),
    #[error("an excuse for the rule {0:?} needs a path and a reason")]
    NoReason(String),
}
