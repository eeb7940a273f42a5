//! Draws the main folders of an overview as a Mermaid flowchart.

use super::answer::{MAX_ARROWS, MainFolder, Overview};
use foreword_base::text::{counted, printable};

const MAX_BOXES: usize = 24;

impl Overview {
    /// The main folders, each with arrows to those that it imports most.
    pub fn mermaid(&self) -> String {
        let folders: Vec<_> = self
            .folders
            .items
            .iter()
            .take(MAX_BOXES)
            .map(|MainFolder(folder)| folder)
            .collect();

        let mut text = "flowchart TD\n".to_owned();
        for (index, folder) in folders.iter().enumerate() {
            let files = counted(folder.files, "file");
            text += &format!("  f{index}[\"{}/<br>{files}\"]\n", escape(&folder.path));
        }
        for (from, folder) in folders.iter().enumerate() {
            for imported in folder.imports.iter().take(MAX_ARROWS) {
                if let Some(to) = folders
                    .iter()
                    .position(|other| other.path == imported.folder)
                {
                    text += &format!("  f{from} -->|{}| f{to}\n", imported.files);
                }
            }
        }
        text
    }
}

/// Writes as an entity each character that Mermaid or HTML might read as syntax.
fn escape(path: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(path).chars() {
        if letter.is_alphanumeric() || matches!(letter, '/' | '_' | '.' | '-' | ' ') {
            escaped.push(letter);
        } else {
            escaped += &format!("#{};", u32::from(letter));
        }
    }
    escaped
}
