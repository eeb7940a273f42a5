//! Compares the definitions of changed files, and recognises those that were moved or renamed.

use super::files::FileChange;
use super::pairing::{Pair, Unpaired};
use crate::DefFlags;
use crate::snapshot::{File, Symbol};
use crate::symbols::{Identity, dotted, impl_types, owners};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

/// The symbols that differ, each list in the order of its snapshot. A moved symbol may also be
/// among the `signatures` or the `edited`.
#[derive(Default)]
pub(crate) struct SymbolChanges<'a> {
    pub added: Vec<Symbol<'a>>,
    /// Symbols of the old snapshot.
    pub removed: Vec<Symbol<'a>>,
    /// Those with another file, owner or name.
    pub moved: Vec<Pair<Symbol<'a>>>,
    /// Those whose signature differs.
    pub signatures: Vec<Pair<Symbol<'a>>>,
    /// Those with the same signature whose own body differs.
    pub edited: Vec<Symbol<'a>>,
}

/// The overloads and alternatives of one definition, which are compared as a whole.
#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    /// The one with the body.
    symbol: Symbol<'a>,
    /// The sums of the hashes of all of them, so that their order plays no part.
    body_hash: u64,
    signature_hash: u64,
}

/// Tells the definitions of one file apart, and is the same in the file's next version.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DefinitionKey<'a> {
    dotted_name: Cow<'a, str>,
    trait_name: &'a str,
}

impl<'a> SymbolChanges<'a> {
    pub(super) fn in_files(files: &[FileChange<'a>]) -> Self {
        let mut changes = Self::default();
        let mut unpaired = Unpaired::default();
        for &file in files {
            changes.compare_file(file, &mut unpaired);
        }
        for pair in take_moves(&mut unpaired) {
            changes.moved.push(Pair {
                old: pair.old.symbol,
                new: pair.new.symbol,
            });
            changes.compare(pair);
        }
        changes.added = unpaired.added.iter().map(|added| added.symbol).collect();
        changes.removed = unpaired
            .removed
            .iter()
            .map(|removed| removed.symbol)
            .collect();
        changes.drop_edits_of_owners();

        changes.added.sort_by_key(|symbol| symbol.id);
        changes.removed.sort_by_key(|symbol| symbol.id);
        changes.edited.sort_by_key(|symbol| symbol.id);
        changes.moved.sort_by_key(|pair| pair.new.id);
        changes.signatures.sort_by_key(|pair| pair.new.id);
        changes
    }

    /// The pairs whose old symbol may no longer fit its users: the moved ones, and then those with
    /// another signature.
    pub fn reshaped(&self) -> impl Iterator<Item = Pair<Symbol<'a>>> {
        self.moved.iter().chain(&self.signatures).copied()
    }

    /// Compares the definitions that both versions of a file have, and adds the rest to `unpaired`.
    fn compare_file(&mut self, file: FileChange<'a>, unpaired: &mut Unpaired<Definition<'a>>) {
        // A file that is not parsed has not thereby lost its symbols.
        if file.old_file().is_some_and(File::is_skipped)
            || file.new_file().is_some_and(File::is_skipped)
        {
            return;
        }
        let mut before = file.old_file().map(definitions).unwrap_or_default();
        let after = file.new_file().map(definitions).unwrap_or_default();
        for (key, new) in after {
            match before.remove(&key) {
                Some(old) => self.compare(Pair { old, new }),
                None => unpaired.added.push(new),
            }
        }
        unpaired.removed.extend(before.into_values());
    }

    fn compare(&mut self, Pair { old, new }: Pair<Definition<'a>>) {
        if old.signature_hash != new.signature_hash {
            self.signatures.push(Pair {
                old: old.symbol,
                new: new.symbol,
            });
        } else if old.body_hash != new.body_hash {
            self.edited.push(new.symbol);
        }
    }

    /// A class's text holds that of its methods, so it differs whenever they do. Only the methods
    /// are kept, as they tell more.
    fn drop_edits_of_owners(&mut self) {
        let mut changed = [&self.added[..], &self.removed, &self.edited].concat();
        changed.extend(self.reshaped().flat_map(|pair| [pair.old, pair.new]));

        let lasting_key = |symbol: Symbol<'a>| (symbol.file().path(), dotted(symbol));
        let changed_owners: FxHashSet<_> = changed
            .into_iter()
            .flat_map(owners)
            .map(lasting_key)
            .collect();
        self.edited
            .retain(|&symbol| !changed_owners.contains(&lasting_key(symbol)));
    }
}

/// A file's definitions, without those inside functions, which are part of a body.
pub(super) fn definitions(file: File<'_>) -> BTreeMap<DefinitionKey<'_>, Definition<'_>> {
    let mut definitions = BTreeMap::new();
    for symbol in file.symbols() {
        if !symbol.kind().has_own_name() || owners(symbol).any(|owner| owner.kind().is_function()) {
            continue;
        }
        let Identity {
            dotted_name,
            trait_name,
            ..
        } = Identity::of(symbol);
        let definition = definitions
            .entry(DefinitionKey {
                dotted_name,
                trait_name,
            })
            .or_insert(Definition {
                symbol,
                body_hash: 0,
                signature_hash: 0,
            });

        if definition.symbol.is_overload() {
            definition.symbol = symbol;
        }
        definition.body_hash = definition.body_hash.wrapping_add(symbol.body_hash());
        definition.signature_hash = definition
            .signature_hash
            .wrapping_add(whole_signature_hash(symbol));
    }
    definitions
}

/// The stored hash covers what follows the name. This one also covers the keywords before it.
fn whole_signature_hash(symbol: Symbol) -> u64 {
    let modifiers = symbol.flags() & (DefFlags::ASYNC | DefFlags::STATIC);
    let keywords = [
        modifiers.bits(),
        symbol.kind() as u16,
        symbol.visibility() as u16,
    ];
    symbol.signature_hash() ^ xxh3_64(bytemuck::bytes_of(&keywords))
}

/// Takes out the removed definitions that are added elsewhere, by the surest signs first.
fn take_moves<'a>(unpaired: &mut Unpaired<Definition<'a>>) -> Vec<Pair<Definition<'a>>> {
    // Only the file differs.
    let mut moves =
        unpaired.take_pairs(|definition| Some((dotted(definition.symbol), definition.body_hash)));

    // The owner differs.
    moves.extend(
        unpaired.take_pairs(|definition| Some((definition.symbol.name(), definition.body_hash))),
    );

    // The file and the body differ.
    moves.extend(unpaired.take_pairs(
        |Definition {
             symbol,
             signature_hash,
             ..
         }| { Some((dotted(symbol), symbol.kind(), signature_hash)) },
    ));

    // The name differs. Bodies of one line are too often alike to tell.
    moves.extend(unpaired.take_pairs(
        |Definition {
             symbol, body_hash, ..
         }| {
            let has_several_lines = symbol.last_line() > symbol.name_line();
            has_several_lines.then(|| (symbol.file().path(), symbol.kind(), body_hash))
        },
    ));

    let members = take_members_of_moved(unpaired, &moves);
    moves.extend(members);
    moves
}

/// Takes out the members that have moved with their owner and kept their name.
fn take_members_of_moved<'a>(
    unpaired: &mut Unpaired<Definition<'a>>,
    moves: &[Pair<Definition<'a>>],
) -> Vec<Pair<Definition<'a>>> {
    let new_owners: FxHashMap<_, _> = moves
        .iter()
        .map(|pair| (pair.old.symbol.id, pair.new.symbol.id))
        .collect();
    let mut added_members = FxHashMap::default();
    for &added in &unpaired.added {
        if let Some(owner) = added.symbol.parent() {
            added_members.insert((owner.id, added.symbol.name()), added);
        }
    }
    let mut take_successor = |old: Symbol<'a>| {
        let new_owner = *new_owners.get(&old.parent()?.id)?;
        added_members.remove(&(new_owner, old.name()))
    };

    let mut pairs = Vec::new();
    for old in std::mem::take(&mut unpaired.removed) {
        match take_successor(old.symbol) {
            Some(new) => pairs.push(Pair { old, new }),
            None => unpaired.removed.push(old),
        }
    }
    let taken: FxHashSet<_> = pairs.iter().map(|pair| pair.new.symbol.id).collect();
    unpaired
        .added
        .retain(|added| !taken.contains(&added.symbol.id));
    pairs
}

/// Drops the entries whose symbol is a member of another entry's, also through an `impl` block.
pub(crate) fn keep_outermost<'a, T>(entries: &mut Vec<T>, symbol_of: impl Fn(&T) -> Symbol<'a>) {
    let listed: FxHashSet<_> = entries.iter().map(|entry| symbol_of(entry).id).collect();
    let is_listed = |owner: Symbol| {
        listed.contains(&owner.id) || impl_types(owner).any(|of_type| listed.contains(&of_type.id))
    };
    entries.retain(|entry| !owners(symbol_of(entry)).any(is_listed));
}
