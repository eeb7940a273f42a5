//! Finds the types and functions that the most files use.

use super::answer::UsedSymbol;
use crate::answer::{Limited, SymbolInfo};
use crate::snapshot::{File, Symbol};
use crate::symbols::{dotted, impl_types, lineage};
use crate::{EdgeKind, FileId, Kind};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// At most this many are listed, whatever the budget.
const MAX_LISTED: usize = 200;

/// The uses of a type with its members, or of a function, from other files.
struct Tally<'a> {
    symbol: Symbol<'a>,
    files: FxHashSet<FileId>,
    edges: usize,
}

/// What `files` define, the most used first. Tests count as users, since in a library they alone
/// show what is meant for the outside.
pub(super) fn most_used(files: &[File]) -> Limited<UsedSymbol> {
    // The key is a dotted name, so that `cfg` alternatives count as one.
    let mut tallies = BTreeMap::new();
    for symbol in files.iter().flat_map(|file| file.symbols()) {
        if symbol.incoming_count() == 0 {
            continue;
        }
        let Some(credited) = credited_symbol(symbol) else {
            continue;
        };
        let home = credited.file().id;
        let tally = tallies.entry((home, dotted(credited))).or_insert(Tally {
            symbol: credited,
            files: FxHashSet::default(),
            edges: 0,
        });

        for edge in symbol.incoming() {
            let is_use = !matches!(
                edge.kind,
                EdgeKind::Candidate | EdgeKind::Imports | EdgeKind::Overrides
            );
            let user = edge.source.file().id;
            if is_use && user != home {
                tally.files.insert(user);
                tally.edges += 1;
            }
        }
    }

    let mut used: Vec<_> = tallies
        .into_values()
        .filter(|tally| tally.edges > 0)
        .collect();
    used.sort_by_key(|tally| Reverse((tally.files.len(), tally.edges)));
    Limited::describing(used, MAX_LISTED, |tally| UsedSymbol {
        symbol: SymbolInfo::of(tally.symbol),
        files: tally.files.len(),
    })
}

/// What a use of `symbol` counts for: the type of the `impl` block around it, or else the outermost
/// type or function of its lineage. So a function on a plain object or table counts for itself.
fn credited_symbol(symbol: Symbol<'_>) -> Option<Symbol<'_>> {
    let is_listable = |symbol: &Symbol| {
        let kind = symbol.kind();
        kind.is_function() || kind.is_class_like() || kind == Kind::Macro
    };
    let outermost = lineage(symbol)
        .filter(|around| around.kind() != Kind::Module)
        .last()?;
    let credited = match impl_types(outermost).next().filter(is_listable) {
        Some(of_type) => of_type,
        None => lineage(symbol).filter(is_listable).last()?,
    };
    (!credited.is_test()).then_some(credited)
}
