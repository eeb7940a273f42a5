//! The short map for a reader who has seen this file's map before.

use super::{BUDGETS, Outline};
use crate::Kind;
use foreword_base::text::printable;
use std::collections::BTreeSet;

/// Kept free in each list for the count of what did not fit.
const COUNT_BYTES: usize = 10;

impl Outline<'_> {
    fn named(&self) -> impl Iterator<Item = (usize, String)> {
        let places = (0..self.items.len()).filter(|&place| self.items[place].kind != Kind::Impl);
        places.map(|place| (place, self.dotted(place)))
    }

    /// The names that a reader knows after this map, given those known `before`. Each is one line.
    pub fn known_names(&self, before: &BTreeSet<String>) -> BTreeSet<String> {
        let mut names: BTreeSet<_> = self.named().map(|(_, name)| name).collect();
        // What a syntax error hides has not been removed.
        if self.is_partial {
            names.extend(before.iter().cloned());
        }
        names
    }

    /// Tells which symbols were added and removed since the names `before`, if any were.
    pub fn render_changes(&self, before: &BTreeSet<String>, budget: usize) -> Option<String> {
        let budget = budget.clamp(*BUDGETS.start(), *BUDGETS.end());
        let added = self.named().filter(|(_, name)| !before.contains(name));
        let added: Vec<_> = added
            .map(|(place, name)| self.items[place].title(&name, true))
            .collect();
        let now = self.known_names(before);
        let removed: Vec<_> = before
            .difference(&now)
            .map(|name| printable(name).into())
            .collect();
        if added.is_empty() && removed.is_empty() {
            return None;
        }
        let mut text = self.heading(budget) + ", since its last map:";
        let room = budget.saturating_sub(text.len());
        let removed = list(
            "removed",
            &removed,
            if added.is_empty() { room } else { room / 3 },
        );
        text += &list("added", &added, room.saturating_sub(removed.len()));
        Some(text + &removed)
    }
}

fn list(title: &str, names: &[String], room: usize) -> String {
    if names.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{title}");
    for (count, name) in names.iter().enumerate() {
        if text.len() + name.len() + COUNT_BYTES > room {
            return format!("{text} +{}", names.len() - count);
        }
        text += if count == 0 { " " } else { ", " };
        text += name;
    }
    text
}
