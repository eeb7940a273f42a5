//! Lays an outline out within a budget, by adding its pieces in the order of their worth.

use super::neighbours::Related;
use super::outline::Outline;
use super::{BUDGETS, NAME_BYTES, View};
use crate::{DefFlags, Kind, Visibility};
use foreword_base::text::{capped, counted, line_range};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::ops::RangeInclusive;

/// Kept free for the last line, which says what was left out.
const NOTICE_BYTES: usize = 42;
const SHORT_ITEMS: usize = 12;
const SHORT_IMPL_LINES: u32 = 24;

/// About what it takes to name one file that uses this one, and one test.
const USERS_BYTES: usize = 70;

/// How much of the graph a map reads and lists.
struct Effort {
    edges_per_item: usize,
    edges_in_all: usize,
    names_per_list: usize,
    files_per_list: usize,
}

const QUICK: Effort = Effort {
    edges_per_item: 24,
    edges_in_all: 160,
    names_per_list: 4,
    files_per_list: 8,
};
const THOROUGH: Effort = Effort {
    edges_per_item: 4096,
    edges_in_all: 1 << 20,
    names_per_list: 16,
    files_per_list: 64,
};

impl Outline<'_> {
    /// The map's text, without a closing line end.
    pub fn render(&self, view: &View) -> String {
        let budget = view
            .budget
            .map(|budget| budget.clamp(*BUDGETS.start(), *BUDGETS.end()));
        let effort = if budget.is_some() { &QUICK } else { &THOROUGH };
        let budget = budget.unwrap_or(usize::MAX);
        let read = view
            .lines
            .clone()
            .filter(|read| *read.start() > 1 || *read.end() < self.lines);
        let mut head = self.heading(budget);
        if let Some(read) = &read {
            head += &self.cut_through(read, (budget - head.len()) / 3);
        }
        let notes = notes(
            &view.notes,
            budget.saturating_sub(head.len() + NOTICE_BYTES) / 2,
        );
        let (major, minor) = self.ranked(read.as_ref());
        let lay_out = |kept_free: usize| {
            let mut layout = Layout {
                outline: self,
                room: budget.saturating_sub(head.len() + notes.len() + kept_free),
                rows: self.items.iter().map(|_| Row::default()).collect(),
                lists: Default::default(),
            };
            layout.fill(&major, &minor, effort);
            layout.finish(head.clone()) + &notes
        };
        // A short map may be whole once it has the room of the notice.
        let short = (self.items.len() <= SHORT_ITEMS).then(|| lay_out(0));
        short
            .filter(|text| text.len() <= budget)
            .unwrap_or_else(|| lay_out(NOTICE_BYTES))
    }

    /// Names the symbols that lie partly inside the lines being read, innermost first.
    fn cut_through(&self, read: &RangeInclusive<u32>, room: usize) -> String {
        let mut cut: Vec<_> = (self.items.iter().enumerate())
            .filter(|(_, item)| item.first_line <= *read.end() && item.last_line >= *read.start())
            .filter(|(_, item)| item.first_line < *read.start() || item.last_line > *read.end())
            .collect();
        cut.sort_by_key(|(_, item)| item.last_line.saturating_sub(item.first_line));
        let lines = line_range(*read.start(), self.lines.min(*read.end()));
        let mut text = String::new();
        for (count, (place, item)) in cut.iter().enumerate() {
            let lead = if count == 0 {
                format!("\nread {lines} cuts through")
            } else {
                ",".into()
            };
            let range = line_range(item.first_line, item.last_line);
            let next = format!("{lead} {} {range}", self.dotted(*place));
            if text.len() + next.len() > room {
                break;
            }
            text += &next;
        }
        text
    }

    /// The places of the items that make the outline and of the lesser ones, each best first.
    fn ranked(&self, read: Option<&RangeInclusive<u32>>) -> (Vec<usize>, Vec<usize>) {
        let distance = |place: usize| {
            let item = &self.items[place];
            read.map(|read| {
                let before = read.start().saturating_sub(item.last_line);
                before.max(item.first_line.saturating_sub(*read.end()))
            })
        };
        let worth = |place: usize| {
            let item = &self.items[place];
            let near = match distance(place) {
                Some(0) => 40,
                Some(lines) => 24u32.saturating_sub(lines / 4),
                None => 0,
            };
            let top = if item.parent.is_none() && item.kind != Kind::Impl {
                12
            } else {
                0
            };
            let length = item
                .last_line
                .saturating_sub(item.first_line)
                .max(1)
                .ilog2();
            let public = if item.visibility == Visibility::Public {
                3
            } else {
                0
            };
            let served = if item.routes.is_empty() { 0 } else { 12 };
            near + top + public + served + length + 3 * (item.uses() + 1).ilog2()
        };
        let is_major = |place: usize| {
            let item = &self.items[place];
            let is_inner = item.parent.is_some_and(|parent| {
                let parent = &self.items[parent];
                // A trait's name tells what a short block for it holds.
                let is_implied = !parent.qualifier.is_empty()
                    && parent.kind == Kind::Impl
                    && parent.last_line.saturating_sub(parent.first_line) < SHORT_IMPL_LINES
                    && item.uses() == 0;
                is_implied
                    || parent.kind.is_function()
                    || parent.flags.contains(DefFlags::TEST) && !self.is_test()
            });
            match item.kind {
                _ if !item.routes.is_empty() => true,
                Kind::Constant | Kind::Variable => false,
                Kind::Impl if item.first_line == item.last_line => false,
                Kind::Type => item.parent.is_none(),
                _ => !is_inner || distance(place) == Some(0),
            }
        };
        let mut places: Vec<_> = (0..self.items.len()).collect();
        places.sort_by_cached_key(|&place| Reverse(worth(place)));
        places.into_iter().partition(|&place| is_major(place))
    }
}

/// The notes that fit into `room`. The first is cut to fit.
fn notes(notes: &[String], room: usize) -> String {
    const COUNT_BYTES: usize = 14;
    let mut text = String::new();
    for (place, note) in notes.iter().enumerate() {
        let kept = if place + 1 < notes.len() {
            COUNT_BYTES
        } else {
            0
        };
        let free = room.saturating_sub(text.len() + kept + "\n…".len());
        if place > 0 && note.len() > free {
            return format!("{text} (+{} more)", notes.len() - place);
        }
        text += &format!("\n{}", capped(note, free));
    }
    text
}

struct Layout<'o, 'a> {
    outline: &'o Outline<'a>,
    /// The bytes still free.
    room: usize,
    /// One for each item.
    rows: Vec<Row<'a>>,
    lists: [List; 3],
}

#[derive(Default)]
struct Row<'a> {
    /// Starts with a line end. Empty while the item is left out.
    text: String,
    detail: Detail,
    callers: Related<'a>,
    callees: Related<'a>,
}

/// How much a row shows.
#[derive(Clone, Copy, Default, PartialEq)]
struct Detail {
    params: bool,
    routes: usize,
    /// Whether the callers are counted even if none is named.
    counts_callers: bool,
    callers: usize,
    callees: usize,
}

/// A line of file names under the outline.
#[derive(Default)]
struct List {
    title: &'static str,
    names: Vec<String>,
    is_sample: bool,
    shown: usize,
}

const IMPORTS: usize = 0;
const USED_BY: usize = 1;
const TESTS: usize = 2;

impl Layout<'_, '_> {
    fn fill(&mut self, major: &[usize], minor: &[usize], effort: &Effort) {
        // An outline that must fold anyway leaves a share for what the text cannot show.
        let whole: usize = major
            .iter()
            .map(|&place| self.row(place, Detail::default()).len())
            .sum();
        let held_back = if whole + USERS_BYTES > self.room {
            self.room / 4
        } else {
            0
        };
        self.room -= held_back;
        major.iter().for_each(|&place| self.show(place));
        self.room += held_back;
        // Where there is little but constants, as in a file of settings, they are the outline.
        let values = if held_back > 0 { 0 } else { self.room / 3 / 32 };
        let is_value = |place: &&usize| {
            matches!(
                self.outline.items[**place].kind,
                Kind::Constant | Kind::Variable
            )
        };
        let early: Vec<_> = minor
            .iter()
            .filter(is_value)
            .take(values)
            .copied()
            .collect();
        let first: FxHashSet<_> = early.iter().collect();
        let late: Vec<_> = minor
            .iter()
            .filter(|place| !first.contains(place))
            .copied()
            .collect();
        early.iter().for_each(|&place| self.show(place));

        let ranked = [major, minor].concat();
        let mut edges = effort.edges_in_all;
        let mut shown = self.read_callers(&[major, &early].concat(), effort, &mut edges);
        self.read_lists(effort);
        for &place in &shown {
            let routes = self.outline.items[place].routes.len().min(1);
            self.detail(place, |detail| detail.routes = routes);
        }
        self.list(USED_BY, 1);
        self.list(TESTS, 1);
        // A count costs little, and keeps a used symbol from looking unused.
        for &place in &shown {
            let is_used = self.rows[place].callers.elsewhere > 0;
            self.detail(place, |detail| detail.counts_callers = is_used);
        }
        for count in 1..=2 {
            self.list(USED_BY, count);
            self.list(TESTS, count);
            for &place in &shown {
                let related = &self.rows[place].callers;
                let in_code = self.outline.in_other_code(related);
                let callers = in_code.min(count).max(related.elsewhere.min(count - 1));
                self.detail(place, |detail| detail.callers = callers);
            }
            major.iter().for_each(|&place| self.show(place));
            shown
                .iter()
                .for_each(|&place| self.detail(place, |detail| detail.params = true));
        }
        late.iter().for_each(|&place| self.show(place));
        for place in self.read_callers(&late, effort, &mut edges) {
            self.detail(place, |detail| detail.params = true);
            shown.push(place);
        }
        for &place in &shown {
            let item = &self.outline.items[place];
            self.rows[place].callees = self.outline.callees(item, 4 * effort.edges_per_item);
        }
        for count in 1..=effort.names_per_list {
            for &place in &shown {
                let row = &self.rows[place];
                let (callers, callees) = (row.callers.symbols.len(), row.callees.symbols.len());
                let routes = self.outline.items[place].routes.len().min(count);
                self.detail(place, |detail| detail.routes = routes);
                self.detail(place, |detail| detail.callees = callees.min(count));
                self.detail(place, |detail| {
                    detail.callers = detail.callers.max(callers.min(count))
                });
            }
            let files = count * effort.files_per_list / effort.names_per_list;
            for (list, files) in [(IMPORTS, 2 * files), (USED_BY, files), (TESTS, files)] {
                (1..=files).for_each(|count| self.list(list, count));
            }
        }
        // Whatever room the details could not use goes back to names.
        ranked.iter().for_each(|&place| self.show(place));
    }

    /// Reads the callers of those `places` that are shown, and gives them.
    fn read_callers(&mut self, places: &[usize], effort: &Effort, edges: &mut usize) -> Vec<usize> {
        let mut shown = places.to_vec();
        shown.retain(|&place| !self.rows[place].text.is_empty());
        for &place in &shown {
            let item = &self.outline.items[place];
            let most = (*edges / 4).clamp(2, effort.edges_per_item);
            self.rows[place].callers = self.outline.callers(item, most);
            *edges = edges.saturating_sub(most.min(item.uses()));
        }
        shown
    }

    fn read_lists(&mut self, effort: &Effort) {
        let callers = self.rows.iter().map(|row| &row.callers);
        let users = self.outline.users(callers, 2 * effort.edges_per_item);
        let list = |title, names, is_sample| List {
            title,
            names,
            is_sample,
            shown: 0,
        };
        self.lists = [
            list("imports", self.outline.import_names(), false),
            list("used by", users.code, users.is_sample),
            list("tests:", users.tests, users.is_sample),
        ];
    }

    /// Shows an item and those around it, if all of them fit.
    fn show(&mut self, place: usize) {
        if self.room <= self.outline.items[place].name.len().min(NAME_BYTES) {
            return;
        }
        let hidden = self
            .outline
            .lineage(place)
            .filter(|&place| self.rows[place].text.is_empty());
        let rows: Vec<_> = hidden
            .map(|place| (place, self.row(place, Detail::default())))
            .collect();
        if self.spend(0, rows.iter().map(|(_, text)| text.len()).sum()) {
            rows.into_iter()
                .for_each(|(place, text)| self.rows[place].text = text);
        }
    }

    /// Changes how much a row shows, if that fits.
    fn detail(&mut self, place: usize, change: impl FnOnce(&mut Detail)) {
        let before = self.rows[place].detail;
        let mut detail = before;
        change(&mut detail);
        if detail == before || self.room < 2 {
            return;
        }
        let text = self.row(place, detail);
        if self.spend(self.rows[place].text.len(), text.len()) {
            (self.rows[place].text, self.rows[place].detail) = (text, detail);
        }
    }

    fn list(&mut self, which: usize, count: usize) {
        let list = &self.lists[which];
        if (list.shown + 1..=list.names.len()).contains(&count)
            && self.spend(list.text(list.shown).len(), list.text(count).len())
        {
            self.lists[which].shown = count;
        }
    }

    fn spend(&mut self, old: usize, new: usize) -> bool {
        let left = (self.room + old).checked_sub(new);
        self.room = left.unwrap_or(self.room);
        left.is_some()
    }

    fn row(&self, place: usize, detail: Detail) -> String {
        let (outline, row) = (self.outline, &self.rows[place]);
        let item = &outline.items[place];
        let indent = "  ".repeat(outline.lineage(place).skip(1).take(8).count());
        let title = item.title(&capped(item.name, NAME_BYTES), detail.params);
        let mut text = format!("\n{indent}{title}");
        let named = |related: &Related, count: usize| -> Vec<_> {
            related.symbols[..count]
                .iter()
                .map(|symbol| outline.label(*symbol, item))
                .collect()
        };
        if detail.callees > 0 {
            let more = row.callees.symbols.len() - detail.callees;
            text += &arrow('→', named(&row.callees, detail.callees), more, None);
        }
        if detail.shows_users() {
            let labels = [
                &item.routes[..detail.routes],
                &named(&row.callers, detail.callers),
            ]
            .concat();
            let more = item.routes.len() + row.callers.symbols.len() - labels.len();
            text += &arrow('←', labels, more, row.callers.sampled_from);
        }
        text
    }

    fn finish(self, mut text: String) -> String {
        let (mut symbols, mut links) = (0, 0);
        for (row, item) in self.rows.iter().zip(&self.outline.items) {
            text += &row.text;
            symbols += usize::from(row.text.is_empty());
            // A list that is shown in part counts the rest itself.
            let users = row.callers.symbols.len() + item.routes.len();
            links += if row.detail.shows_users() { 0 } else { users };
            links += if row.detail.callees == 0 {
                row.callees.symbols.len()
            } else {
                0
            };
        }
        for list in &self.lists {
            text += &list.text(list.shown);
            links += if list.shown == 0 { list.names.len() } else { 0 };
        }
        let parts = [(symbols, "symbol"), (links, "link")]
            .into_iter()
            .filter(|part| part.0 > 0);
        let parts: Vec<_> = parts.map(|(count, noun)| counted(count, noun)).collect();
        if !parts.is_empty() {
            text += &format!("\nleft out: {}", parts.join(", "));
        }
        text
    }
}

/// ` ← a, b +3`, or with the number of uses if only a sample of them was read.
fn arrow(sign: char, mut labels: Vec<String>, more: usize, sampled_from: Option<usize>) -> String {
    labels.dedup();
    let text = format!(" {sign} {}", labels.join(", "));
    match (sampled_from, more) {
        (Some(uses), _) => format!("{} ({uses} uses)", text.trim_end()),
        (None, 0) => text,
        (None, more) => format!("{} +{more}", text.trim_end()),
    }
}

impl Detail {
    fn shows_users(self) -> bool {
        self.counts_callers || self.routes + self.callers > 0
    }
}

impl List {
    fn text(&self, count: usize) -> String {
        if count == 0 {
            return String::new();
        }
        let more = match (self.names.len() - count, self.is_sample) {
            (0, _) => String::new(),
            (more, false) => format!(" +{more}"),
            (more, true) => format!(" +{more} or more"),
        };
        format!("\n{} {}{more}", self.title, self.names[..count].join(", "))
    }
}
