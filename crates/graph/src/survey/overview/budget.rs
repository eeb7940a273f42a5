//! Shares a budget among the lists of an overview.

use super::answer::Overview;
use crate::answer::Limited;
use std::fmt::Display;

/// Kept free in each list for its title and its count.
const TITLE_BYTES: usize = 64;

/// Cuts the lists so that the text takes about `budget` bytes at most. They take turns adding
/// entries, the folders twice as many as the others, until the next entry of none fits.
pub(super) fn fit_into(overview: &mut Overview, budget: usize) {
    let mut room = budget.saturating_sub(overview.heading().len());
    let mut shares = [
        Share::new(&mut overview.folders, 4),
        Share::new(&mut overview.entry_points, 2),
        Share::new(&mut overview.most_used, 2),
        Share::new(&mut overview.packages, 2),
        Share::new(&mut overview.endpoints, 2),
        Share::new(&mut overview.endpoint_files, 2),
    ];

    loop {
        let room_before = room;
        for share in &mut shares {
            share.take_turn(&mut room);
        }
        if room == room_before {
            break;
        }
    }
    for share in shares {
        (share.truncate)(share.kept);
    }
}

/// One list's part of the budget.
struct Share<'a> {
    /// The bytes of each entry.
    costs: Vec<usize>,
    entries_per_turn: usize,
    /// How many entries it has room for so far.
    kept: usize,
    /// Cuts the list, whatever the type of its entries.
    truncate: Box<dyn FnOnce(usize) + 'a>,
}

impl<'a> Share<'a> {
    fn new<T: Display>(list: &'a mut Limited<T>, entries_per_turn: usize) -> Self {
        Self {
            costs: list.line_costs().collect(),
            entries_per_turn,
            kept: 0,
            truncate: Box::new(|count| list.items.truncate(count)),
        }
    }

    fn take_turn(&mut self, room: &mut usize) {
        for _ in 0..self.entries_per_turn {
            let Some(&entry) = self.costs.get(self.kept) else {
                return;
            };
            let cost = if self.kept == 0 {
                entry + TITLE_BYTES
            } else {
                entry
            };
            if cost > *room {
                return;
            }
            *room -= cost;
            self.kept += 1;
        }
    }
}
