//! The plugin's skills, as files for an agent's own folder of skills.

use super::managed::{EmptyContainers, Entries, ManagedFile, Purpose};
use std::path::Path;

/// Ends each installed skill. A file without it is the user's.
const MARK: &str = "<!-- Added by `foreword install`, and replaced or removed by it. -->";

macro_rules! with_texts {
    ($($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../plugin/skills/", $name, "/SKILL.md")))),+]
    };
}

/// Each skill's name and text.
const SKILLS: &[(&str, &str)] = with_texts![
    "architecture",
    "code",
    "dataset",
    "forget",
    "how-it-works",
    "remember",
    "search",
    "sync"
];

/// A file for each skill under `folder`. Their names get the prefix `foreword-`, since outside the
/// plugin they share a namespace with the user's own.
pub fn skill_files(folder: &Path) -> Vec<ManagedFile> {
    let mut files = Vec::new();
    for (name, text) in SKILLS {
        let text = text
            .replace("\r\n", "\n")
            .replacen("name: ", "name: foreword-", 1);
        files.push(ManagedFile {
            path: folder.join(format!("foreword-{name}")).join("SKILL.md"),
            purpose: Purpose::Skill,
            is_private: false,
            entries: Box::new(Skill {
                text: format!("{text}\n{MARK}\n"),
            }),
        });
    }
    files
}

/// A skill takes up its whole file.
struct Skill {
    text: String,
}

impl Entries for Skill {
    fn add_to(&self, text: Option<&str>, _: &mut EmptyContainers) -> Result<String, String> {
        match text {
            Some(users_own) if !users_own.contains(MARK) => Ok(users_own.to_owned()),
            _ => Ok(self.text.clone()),
        }
    }

    fn remove_from(&self, text: &str, _: &EmptyContainers) -> Result<Option<String>, String> {
        if text.contains(MARK) {
            return Ok(None);
        }
        Ok(Some(text.to_owned()))
    }
}
