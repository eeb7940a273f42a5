//! Orders the items of an outline by how much a reader gains from each.

use super::item::Item;
use super::outline::Outline;
use crate::{DefFlags, Kind, Visibility};
use std::cmp::Reverse;
use std::ops::RangeInclusive;

/// What adds to an item's worth, beside the logarithms of its length and of its uses.
const BEING_READ: u32 = 40;
/// Less one for every four lines between the item and those being read.
const NEAR_READ: u32 = 24;
const TOP_LEVEL: u32 = 12;
const HANDLES_ROUTE: u32 = 12;
const PUBLIC: u32 = 3;
const PER_DOUBLING_OF_USES: u32 = 3;

/// In a shorter `impl` block for a trait, the trait's name tells what the block holds.
const SHORT_IMPL_LINES: u32 = 24;

/// The indices of an outline's items, each list best first.
pub(super) struct Ranking {
    /// The items that make the file's structure, which are shown before any detail.
    pub major: Vec<usize>,
    /// Constants, local functions and the like, which are shown if there is room.
    pub minor: Vec<usize>,
}

impl Ranking {
    /// `read` holds the lines that are being read, if not all.
    pub fn new(outline: &Outline, read: Option<&RangeInclusive<u32>>) -> Self {
        let items = &outline.items;
        let distance = |index: usize| read.map(|read| lines_between(&items[index], read));

        let mut indices: Vec<_> = (0..items.len()).collect();
        indices.sort_by_cached_key(|&index| Reverse(worth(&items[index], distance(index))));
        let (major, minor) = indices
            .into_iter()
            .partition(|&index| is_major(outline, &items[index], distance(index)));
        Self { major, minor }
    }
}

/// How far an item is from the lines being read. Zero if it overlaps them.
fn lines_between(item: &Item, read: &RangeInclusive<u32>) -> u32 {
    let before = read.start().saturating_sub(item.last_line);
    let after = item.first_line.saturating_sub(*read.end());
    before.max(after)
}

fn worth(item: &Item, distance: Option<u32>) -> u32 {
    let mut worth = match distance {
        Some(0) => BEING_READ,
        Some(lines) => NEAR_READ.saturating_sub(lines / 4),
        None => 0,
    };
    if item.parent.is_none() && item.kind != Kind::Impl {
        worth += TOP_LEVEL;
    }
    if item.visibility == Visibility::Public {
        worth += PUBLIC;
    }
    if !item.routes.is_empty() {
        worth += HANDLES_ROUTE;
    }
    worth += item.line_span().max(1).ilog2();
    worth + PER_DOUBLING_OF_USES * (item.use_count() + 1).ilog2()
}

fn is_major(outline: &Outline, item: &Item, distance: Option<u32>) -> bool {
    if !item.routes.is_empty() {
        return true;
    }
    match item.kind {
        Kind::Constant | Kind::Variable => false,
        Kind::Impl if item.first_line == item.last_line => false,
        Kind::Type => item.parent.is_none(),
        _ => distance == Some(0) || !is_detail_of_parent(outline, item),
    }
}

/// Whether the parent's row tells enough: the item is local to a function, is test code in a file
/// of product code, or is an unused method in a short block for a trait.
fn is_detail_of_parent(outline: &Outline, item: &Item) -> bool {
    let Some(parent) = item.parent else {
        return false;
    };
    let parent = &outline.items[parent];
    let is_in_inline_tests = parent.flags.contains(DefFlags::TEST) && !outline.is_test();
    let is_in_short_trait_impl = parent.kind == Kind::Impl
        && !parent.qualifier.is_empty()
        && parent.line_span() < SHORT_IMPL_LINES;
    parent.kind.is_function()
        || is_in_inline_tests
        || (is_in_short_trait_impl && item.use_count() == 0)
}
