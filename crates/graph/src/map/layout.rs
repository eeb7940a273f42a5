//! Chooses what a map shows within its room.
//!
//! Pieces are offered in the order of their worth, and each is taken if it still fits. The order is
//! that of the steps in [`Layout::fill`].

use super::limits::{Effort, NAME_BYTES};
use super::lines::{Detail, FileList, Row, left_out_notice};
use super::outline::Outline;
use super::rank::Ranking;
use crate::snapshot::File;

/// About what it takes to name one file that uses this one, and one test.
const USERS_BYTES: usize = 70;

/// About what the row of a constant takes.
const VALUE_ROW_BYTES: usize = 32;

/// The least that a detail adds to a row: `()`.
const MIN_DETAIL_BYTES: usize = 2;

/// The rows and lists of a map in `room` bytes, and after them a notice of what was left out.
pub(super) fn lay_out(
    outline: &Outline,
    ranking: &Ranking,
    effort: &Effort,
    room: usize,
) -> String {
    let mut layout = Layout {
        outline,
        effort,
        room: Room(room),
        edges_left: effort.edges_in_all,
        rows: outline.items.iter().map(|_| Row::default()).collect(),
        detailed: Vec::new(),
        imports: FileList::default(),
        used_by: FileList::default(),
        tests: FileList::default(),
    };
    layout.fill(ranking);
    layout.into_text()
}

struct Layout<'o, 'a> {
    outline: &'o Outline<'a>,
    effort: &'o Effort,
    room: Room,
    /// How many more incoming edges may be read.
    edges_left: usize,
    /// One for each item.
    rows: Vec<Row<'a>>,
    /// The indices of the rows whose callers were read, best first. Only these get details.
    detailed: Vec<usize>,
    imports: FileList,
    used_by: FileList,
    tests: FileList,
}

/// The bytes that are still free.
struct Room(usize);

impl Room {
    /// Gives `old` bytes back and takes `new` ones, if that fits. Tells whether it did.
    fn exchange(&mut self, old: usize, new: usize) -> bool {
        let Some(left) = (self.0 + old).checked_sub(new) else {
            return false;
        };
        self.0 = left;
        true
    }

    /// Makes a list name `count` files, if it has that many and they fit.
    fn grow_list(&mut self, list: &mut FileList, count: usize) {
        if count <= list.shown || count > list.names.len() {
            return;
        }
        if self.exchange(list.render(list.shown).len(), list.render(count).len()) {
            list.shown = count;
        }
    }
}

impl Layout<'_, '_> {
    fn fill(&mut self, ranking: &Ranking) {
        let Ranking { major, minor } = ranking;

        // First the bare rows. Where there is little but constants, as in a file of settings, those
        // are the outline, so they may take a third of the room that is left.
        let is_tight = self.show_major_rows(major);
        let max_values = if is_tight {
            0
        } else {
            self.room.0 / 3 / VALUE_ROW_BYTES
        };
        let (values, others) = self.split_off_values(minor, max_values);
        self.show_rows(&values);

        // Then who uses the file and each row, which the file's text cannot tell.
        self.read_callers(major);
        self.read_callers(&values);
        self.read_file_lists();
        self.show_first_uses();
        for count in 1..=2 {
            self.show_outside_users(count);
            self.show_rows(major);
            self.show_params_from(0);
        }

        // Then the minor rows.
        self.show_rows(&others);
        let first_minor = self.detailed.len();
        self.read_callers(&others);
        self.show_params_from(first_minor);

        // Then all lists grow evenly.
        self.read_callees();
        for count in 1..=self.effort.names_per_list {
            self.grow_rows(count);
            self.grow_file_lists(count * self.effort.files_per_list / self.effort.names_per_list);
        }

        // Whatever room the details could not use goes back to rows.
        self.show_rows(major);
        self.show_rows(minor);
    }

    /// Shows the major rows, and tells whether they would leave no room for the file's users. If
    /// so, they get only three quarters of the room.
    fn show_major_rows(&mut self, major: &[usize]) -> bool {
        let wanted: usize = major.iter().map(|&index| self.bare_row(index).len()).sum();
        let is_tight = wanted + USERS_BYTES > self.room.0;
        let held_back = if is_tight { self.room.0 / 4 } else { 0 };

        self.room.0 -= held_back;
        self.show_rows(major);
        self.room.0 += held_back;
        is_tight
    }

    /// The first `max_values` constants and variables among `indices`, and the other indices.
    fn split_off_values(&self, indices: &[usize], max_values: usize) -> (Vec<usize>, Vec<usize>) {
        let mut values = Vec::new();
        let mut others = Vec::new();
        for &index in indices {
            let is_value = self.outline.items[index].kind.is_variable_or_constant();
            if is_value && values.len() < max_values {
                values.push(index);
            } else {
                others.push(index);
            }
        }
        (values, others)
    }

    /// Reads the callers of those of the items that are shown, which makes them `detailed`.
    fn read_callers(&mut self, indices: &[usize]) {
        for &index in indices {
            if self.rows[index].text.is_none() {
                continue;
            }
            let item = &self.outline.items[index];
            let max_edges = (self.edges_left / 4).clamp(2, self.effort.edges_per_item);
            self.rows[index].callers = self.outline.callers(item, max_edges);
            self.edges_left = self
                .edges_left
                .saturating_sub(max_edges.min(item.use_count()));
            self.detailed.push(index);
        }
    }

    fn read_callees(&mut self) {
        let max_edges = 4 * self.effort.edges_per_item;
        for &index in &self.detailed {
            self.rows[index].callees = self.outline.callees(&self.outline.items[index], max_edges);
        }
    }

    fn read_file_lists(&mut self) {
        let outline = self.outline;
        let callers = self.rows.iter().map(|row| &row.callers);
        let users = outline.users(callers, 2 * self.effort.edges_per_item);
        let list_of_users = |title, files: &[File]| FileList {
            title,
            names: files
                .iter()
                .map(|file| outline.short_path(file.path()))
                .collect(),
            is_sample: users.is_sample,
            shown: 0,
        };

        self.used_by = list_of_users("used by", &users.code);
        self.tests = list_of_users("tests:", &users.tests);
        self.imports = FileList {
            title: "imports",
            names: outline.import_labels(),
            ..FileList::default()
        };
    }

    /// One route of each row, one user and one test of the file, and each row's count of callers.
    fn show_first_uses(&mut self) {
        for index in self.detailed.clone() {
            let routes = self.outline.items[index].routes.len().min(1);
            self.change_detail(index, |detail| detail.routes = routes);
        }

        self.room.grow_list(&mut self.used_by, 1);
        self.room.grow_list(&mut self.tests, 1);

        // A count costs little, and keeps a used symbol from looking unused.
        for index in self.detailed.clone() {
            let is_used_elsewhere = self.rows[index].callers.elsewhere > 0;
            self.change_detail(index, |detail| detail.counts_callers = is_used_elsewhere);
        }
    }

    /// Names `count` users and tests of the file, and for each row `count` callers in other product
    /// code. A row with fewer of those names up to one less, tests in other files included.
    fn show_outside_users(&mut self, count: usize) {
        self.room.grow_list(&mut self.used_by, count);
        self.room.grow_list(&mut self.tests, count);

        for index in self.detailed.clone() {
            let callers = &self.rows[index].callers;
            let in_other_code = self.outline.count_in_other_code(callers).min(count);
            let elsewhere = callers.elsewhere.min(count - 1);
            self.change_detail(index, |detail| {
                detail.callers = in_other_code.max(elsewhere)
            });
        }
    }

    /// Shows the parameters of the `detailed` rows from the position `start` on.
    fn show_params_from(&mut self, start: usize) {
        for position in start..self.detailed.len() {
            self.change_detail(self.detailed[position], |detail| detail.has_params = true);
        }
    }

    /// Names up to `count` routes, callees and callers in each `detailed` row.
    fn grow_rows(&mut self, count: usize) {
        for index in self.detailed.clone() {
            let routes = self.outline.items[index].routes.len().min(count);
            let callees = self.rows[index].callees.symbols.len().min(count);
            let callers = self.rows[index].callers.symbols.len().min(count);
            self.change_detail(index, |detail| detail.routes = routes);
            self.change_detail(index, |detail| detail.callees = callees);
            self.change_detail(index, |detail| detail.callers = detail.callers.max(callers));
        }
    }

    /// Names up to `files` users and tests, and twice as many imports.
    fn grow_file_lists(&mut self, files: usize) {
        for count in 1..=2 * files {
            self.room.grow_list(&mut self.imports, count);
        }
        for count in 1..=files {
            self.room.grow_list(&mut self.used_by, count);
        }
        for count in 1..=files {
            self.room.grow_list(&mut self.tests, count);
        }
    }

    fn show_rows(&mut self, indices: &[usize]) {
        for &index in indices {
            self.show_row(index);
        }
    }

    /// Shows an item and those around it, if all of them fit.
    fn show_row(&mut self, index: usize) {
        // No text is made for a row whose name alone does not fit.
        if self.room.0 <= self.outline.items[index].name.len().min(NAME_BYTES) {
            return;
        }
        let new_rows: Vec<_> = self
            .outline
            .lineage(index)
            .filter(|&index| self.rows[index].text.is_none())
            .map(|index| (index, self.bare_row(index)))
            .collect();

        let bytes = new_rows.iter().map(|(_, text)| text.len()).sum();
        if self.room.exchange(0, bytes) {
            for (index, text) in new_rows {
                self.rows[index].text = Some(text);
            }
        }
    }

    fn bare_row(&self, index: usize) -> String {
        self.rows[index].render(self.outline, index, Detail::default())
    }

    /// Changes how much a row shows, if that fits.
    fn change_detail(&mut self, index: usize, change: impl FnOnce(&mut Detail)) {
        let row = &mut self.rows[index];
        let mut detail = row.detail;
        change(&mut detail);
        if detail == row.detail || self.room.0 < MIN_DETAIL_BYTES {
            return;
        }

        let old_bytes = row.text.as_ref().map_or(0, String::len);
        let text = row.render(self.outline, index, detail);
        if self.room.exchange(old_bytes, text.len()) {
            row.text = Some(text);
            row.detail = detail;
        }
    }

    fn into_text(self) -> String {
        let mut text = String::new();
        let mut symbols_left_out = 0;
        let mut links_left_out = 0;
        for (row, item) in self.rows.iter().zip(&self.outline.items) {
            match &row.text {
                Some(line) => text += line,
                None => symbols_left_out += 1,
            }
            links_left_out += row.links_left_out(item.routes.len());
        }
        for list in [&self.imports, &self.used_by, &self.tests] {
            text += &list.render(list.shown);
            links_left_out += list.links_left_out();
        }
        text + &left_out_notice(symbols_left_out, links_left_out)
    }
}
