//! Parses `go.mod` and `go.work`, which have one syntax.

use crate::manifest::parsing::{Malformed, Strictness};

#[derive(Default)]
pub struct GoMod {
    /// Empty in a `go.work`.
    pub module: String,
    pub requirements: Vec<Requirement>,
    pub replacements: Vec<Replacement>,
    /// The folders that a `go.work` uses.
    pub used: Vec<String>,
}

pub struct Requirement {
    pub module: String,
    pub version: String,
    /// Whether only other modules need it.
    pub is_indirect: bool,
}

pub struct Replacement {
    pub module: String,
    /// A folder, or another module.
    pub target: String,
    /// None for a folder.
    pub version: Option<String>,
}

impl GoMod {
    pub fn parse(text: &str, strictness: Strictness) -> Result<Self, Malformed> {
        let mut parsed = Self::default();
        // The directive of the block in parentheses that is open, with its line.
        let mut block: Option<(&str, usize)> = None;

        for (index, line) in text.lines().enumerate() {
            let (code, comment) = line.split_once("//").unwrap_or((line, ""));
            let words = code.split_whitespace();
            let words: Vec<_> = words.map(|word| word.trim_matches(['"', '`'])).collect();
            let is_valid = match (block, &words[..]) {
                (_, []) => true,
                (Some(_), [")"]) => block.take().is_some(),
                (None, [directive, "("]) => block.replace((directive, index)).is_none(),
                (Some((directive, _)), words) => parsed.add(directive, words, comment),
                (None, [directive, words @ ..]) => parsed.add(directive, words, comment),
            };
            if !is_valid && strictness == Strictness::Strict {
                return Err(Malformed::at_line(
                    index + 1,
                    "this directive is incomplete",
                ));
            }
        }
        match block {
            Some((_, index)) if strictness == Strictness::Strict => {
                Err(Malformed::at_line(index + 1, "this block is not closed"))
            }
            _ => Ok(parsed),
        }
    }

    /// Takes one directive, and tells whether it has the words that it needs.
    fn add(&mut self, directive: &str, words: &[&str], comment: &str) -> bool {
        match (directive, words) {
            ("module", &[module]) => self.module = module.to_owned(),
            ("use", &[folder]) => self.used.push(folder.to_owned()),
            ("require", &[module, version]) => self.requirements.push(Requirement {
                module: module.to_owned(),
                version: version.to_owned(),
                is_indirect: comment.trim_start().starts_with("indirect"),
            }),
            ("replace", &[module, "=>", target, ref version @ ..])
            | ("replace", &[module, _, "=>", target, ref version @ ..]) => {
                self.replacements.push(Replacement {
                    module: module.to_owned(),
                    target: target.to_owned(),
                    version: version.first().map(|&version| version.to_owned()),
                });
            }
            (_, ["()"]) => {}
            ("module" | "use" | "require" | "replace", _) => return false,
            _ => {}
        }
        true
    }
}
