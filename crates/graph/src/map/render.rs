//! Puts a map together: its heading, its rows and lists, and the notes under them.

use super::layout::lay_out;
use super::limits::{Effort, clamp_budget};
use super::outline::Outline;
use super::rank::Ranking;
use foreword_base::text::{capped, line_range};
use std::ops::RangeInclusive;

/// Kept free for the line that says what was left out.
const NOTICE_BYTES: usize = 42;

/// A map of at most this many items is first tried without room for that line.
const FEW_ITEMS: usize = 12;

/// Kept free after a note for the count of those that did not fit.
const NOTE_COUNT_BYTES: usize = 14;

/// How to lay a map out.
#[derive(Clone, Debug, Default)]
pub struct MapOptions {
    /// The lines that are being read, if not all.
    pub lines: Option<RangeInclusive<u32>>,
    /// The most bytes that the map may take, within [`BUDGETS`](super::BUDGETS). Without one it is
    /// whole.
    pub budget: Option<usize>,
    /// What is remembered about the file, best first, each on one line.
    pub notes: Vec<String>,
}

impl Outline<'_> {
    /// The map's text, without a closing line end.
    pub fn render(&self, view: &MapOptions) -> String {
        let budget = view.budget.map_or(usize::MAX, clamp_budget);
        let effort = match view.budget {
            Some(_) => &Effort::QUICK,
            None => &Effort::THOROUGH,
        };
        let is_part = |read: &&RangeInclusive<u32>| *read.start() > 1 || *read.end() < self.lines;
        let read = view.lines.as_ref().filter(is_part);

        let mut head = self.heading(budget);
        if let Some(read) = read {
            head += &self.cut_items_line(read, (budget - head.len()) / 3);
        }
        let notes = note_lines(
            &view.notes,
            budget.saturating_sub(head.len() + NOTICE_BYTES) / 2,
        );

        let ranking = Ranking::new(self, read);
        let render_keeping_free = |bytes: usize| {
            let room = budget.saturating_sub(head.len() + notes.len() + bytes);
            let body = lay_out(self, &ranking, effort, room);
            [head.as_str(), &body, &notes].concat()
        };

        // A short map may leave nothing out if it also has the room of the notice.
        if self.items.len() <= FEW_ITEMS {
            let text = render_keeping_free(0);
            if text.len() <= budget {
                return text;
            }
        }
        render_keeping_free(NOTICE_BYTES)
    }

    /// Names the items that lie only partly inside the lines being read, innermost first.
    fn cut_items_line(&self, read: &RangeInclusive<u32>, room: usize) -> String {
        let mut cut_items = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let overlaps = item.first_line <= *read.end() && item.last_line >= *read.start();
            let sticks_out = item.first_line < *read.start() || item.last_line > *read.end();
            if overlaps && sticks_out {
                cut_items.push((index, item));
            }
        }
        cut_items.sort_by_key(|(_, item)| item.line_span());

        let read_lines = line_range(*read.start(), self.lines.min(*read.end()));
        let mut text = String::new();
        for (index, item) in cut_items {
            let name = self.dotted(index);
            let lines = line_range(item.first_line, item.last_line);
            let entry = if text.is_empty() {
                format!("\nread {read_lines} cuts through {name} {lines}")
            } else {
                format!(", {name} {lines}")
            };
            if text.len() + entry.len() > room {
                break;
            }
            text += &entry;
        }
        text
    }
}

/// The notes that fit into `room`, each after a line end. The first is cut to fit.
fn note_lines(notes: &[String], room: usize) -> String {
    let mut text = String::new();
    for (shown, note) in notes.iter().enumerate() {
        let left = notes.len() - shown;
        let mut free = room.saturating_sub(text.len() + "\n…".len());
        if left > 1 {
            free = free.saturating_sub(NOTE_COUNT_BYTES);
        }

        if shown > 0 && note.len() > free {
            return format!("{text} (+{left} more)");
        }
        text.push('\n');
        text += &capped(note, free);
    }
    text
}
