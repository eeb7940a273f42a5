//! What differs between two snapshots. Lines play no part, so code that only shifted is the same.

mod endpoints;
mod exports;
mod report;

pub use report::Report;

use crate::snapshot::{File, Import, Snapshot, Symbol};
use crate::symbols::{dotted, identity, lineage};
use crate::uses::written_imports;
use crate::{DefFlags, FileFlags, Kind, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;

/// Pairs hold the old one first.
pub struct Changes<'a> {
    pub(crate) old: &'a Snapshot<'a>,
    pub(crate) new: &'a Snapshot<'a>,
    /// The files that are added, removed or edited.
    pub(crate) files: Vec<(Option<File<'a>>, Option<File<'a>>)>,
    pub(crate) added: Vec<Symbol<'a>>,
    pub(crate) removed: Vec<Symbol<'a>>,
    /// To another file, owner or name.
    pub(crate) moved: Vec<(Symbol<'a>, Symbol<'a>)>,
    pub(crate) signatures: Vec<(Symbol<'a>, Symbol<'a>)>,
    /// Those whose own body differs.
    edited: Vec<Symbol<'a>>,
    /// The new path of each file that has moved.
    renamed: FxHashMap<&'a str, &'a str>,
}

/// The overloads and alternatives of one definition, which are compared as a whole.
#[derive(Clone, Copy)]
struct Group<'a> {
    /// The one with the body.
    symbol: Symbol<'a>,
    body: u64,
    signature: u64,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the snapshots were made by different extractor versions ({0} and {1}), so they would differ \
     where the code does not; index both with the same foreword"
)]
pub struct Incomparable(u32, u32);

impl<'a> Changes<'a> {
    pub fn between(old: &'a Snapshot<'a>, new: &'a Snapshot<'a>) -> Result<Self, Incomparable> {
        if old.content_version() != new.content_version() {
            return Err(Incomparable(old.content_version(), new.content_version()));
        }
        let kept = new
            .files()
            .map(|file| (old.file_at(file.path()), Some(file)));
        let gone = old
            .files()
            .filter(|file| new.file_at(file.path()).is_none());
        let files = kept.chain(gone.map(|file| (Some(file), None)));
        let mut changes = Self {
            old,
            new,
            files: files
                .filter(|(old, new)| old.map(File::hash) != new.map(File::hash))
                .collect(),
            added: Vec::new(),
            removed: Vec::new(),
            moved: Vec::new(),
            signatures: Vec::new(),
            edited: Vec::new(),
            renamed: FxHashMap::default(),
        };
        changes.compare_symbols();
        changes.find_renamed_files();
        Ok(changes)
    }

    fn compare_symbols(&mut self) {
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for (old, new) in self.files.clone() {
            // A file that is not parsed has not thereby lost its symbols.
            if [old, new]
                .iter()
                .flatten()
                .any(|file| file.flags().contains(FileFlags::SKIPPED))
            {
                continue;
            }
            let mut before = groups(old);
            for (key, group) in groups(new) {
                match before.remove(&key) {
                    Some(old) => self.compare(old, group),
                    None => added.push(group),
                }
            }
            removed.extend(before.into_values());
        }
        let (old, new) = (&mut removed, &mut added);
        // The surest signs first: all is the same but the file, the owner, the body, the name.
        let mut pairs = pair(old, new, |it| Some((dotted(it.symbol), it.body)));
        pairs.extend(pair(old, new, |it| Some((it.symbol.name(), it.body))));
        pairs.extend(pair(old, new, |it| {
            Some((dotted(it.symbol), it.symbol.kind(), it.signature))
        }));
        pairs.extend(pair(old, new, |it| {
            let is_telling = it.symbol.last_line() > it.symbol.name_line();
            is_telling.then(|| (it.symbol.file().path(), it.symbol.kind(), it.body))
        }));
        let owners: FxHashMap<_, _> = pairs
            .iter()
            .map(|(old, new)| (old.symbol.id, new.symbol.id))
            .collect();
        let members: FxHashMap<_, _> = (new.iter().enumerate())
            .filter_map(|(place, it)| Some(((it.symbol.parent()?.id, it.symbol.name()), place)))
            .collect();
        let mut taken = FxHashSet::default();
        old.retain(|it| {
            let owner = it.symbol.parent().and_then(|parent| owners.get(&parent.id));
            let place = owner.and_then(|&owner| members.get(&(owner, it.symbol.name())));
            let found = place
                .map(|&place| new[place])
                .filter(|new| taken.insert(new.symbol.id));
            pairs.extend(found.map(|new| (*it, new)));
            found.is_none()
        });
        new.retain(|it| !taken.contains(&it.symbol.id));
        for (old, new) in pairs {
            self.moved.push((old.symbol, new.symbol));
            self.compare(old, new);
        }
        self.removed = removed.iter().map(|group| group.symbol).collect();
        self.added = added.iter().map(|group| group.symbol).collect();
        self.drop_edits_of_owners();
        [&mut self.added, &mut self.removed, &mut self.edited]
            .into_iter()
            .for_each(|symbols| symbols.sort_by_key(|symbol| symbol.id));
        self.moved.sort_by_key(|(_, new)| new.id);
        self.signatures.sort_by_key(|(_, new)| new.id);
    }

    fn compare(&mut self, old: Group<'a>, new: Group<'a>) {
        if old.signature != new.signature {
            self.signatures.push((old.symbol, new.symbol));
        } else if old.body != new.body {
            self.edited.push(new.symbol);
        }
    }

    /// A class's text holds that of its methods, whose change is the more exact news.
    fn drop_edits_of_owners(&mut self) {
        let pairs = self
            .moved
            .iter()
            .chain(&self.signatures)
            .flat_map(|&(old, new)| [old, new]);
        let all = pairs.chain(
            [&self.added, &self.removed, &self.edited]
                .into_iter()
                .flatten()
                .copied(),
        );
        let owners: FxHashSet<_> = all
            .flat_map(|symbol| lineage(symbol).skip(1))
            .map(|owner| (owner.file().path(), dotted(owner)))
            .collect();
        self.edited
            .retain(|&it| !owners.contains(&(it.file().path(), dotted(it))));
    }

    /// A removed file went to an added one with the same content, or with most of its symbols.
    fn find_renamed_files(&mut self) {
        let mut gone: Vec<_> = self
            .files
            .iter()
            .filter_map(|it| it.0.filter(|_| it.1.is_none()))
            .collect();
        let mut come: Vec<_> = self
            .files
            .iter()
            .filter_map(|it| it.1.filter(|_| it.0.is_none()))
            .collect();
        let same = pair(&mut gone, &mut come, |file| Some(file.hash()));
        self.renamed
            .extend(same.iter().map(|(old, new)| (old.path(), new.path())));
        let mut votes = FxHashMap::<_, usize>::default();
        for (old, new) in &self.moved {
            *votes
                .entry((old.file().path(), new.file().path()))
                .or_default() += 1;
        }
        for ((from, to), count) in votes {
            let is_move = self.new.file_at(from).is_none() && self.old.file_at(to).is_none();
            if is_move && 2 * count > groups(self.old.file_at(from)).len() {
                self.renamed.entry(from).or_insert(to);
            }
        }
    }

    /// Whether the parser now misses some of a file that it read whole, so that what seems to be
    /// gone from it may still be there.
    pub(crate) fn is_obscured(&self, path: &str) -> bool {
        let has_problem = |file: File| file.problem().is_some();
        self.new.file_at(path).is_some_and(|new| {
            new.flags().contains(FileFlags::SKIPPED)
                || has_problem(new) && !self.old.file_at(path).is_some_and(has_problem)
        })
    }

    /// Where an old file is now.
    pub(crate) fn path_now(&self, path: &'a str) -> &'a str {
        self.renamed.get(path).copied().unwrap_or(path)
    }

    /// Tells what an old symbol is now, if it is still in its file.
    pub(crate) fn counterparts(&self) -> impl FnMut(Symbol<'a>) -> Option<Symbol<'a>> {
        let mut files = FxHashMap::<_, FxHashMap<Cow<str>, Symbol>>::default();
        move |old| {
            let file = self.new.file_at(self.path_now(old.file().path()))?;
            let names = files.entry(file.id).or_insert_with(|| {
                let mut names: FxHashMap<_, _> = file
                    .symbols()
                    .map(|it| (it.qualified_name().into(), it))
                    .collect();
                file.symbols()
                    .for_each(|it| _ = names.entry(dotted(it)).or_insert(it));
                names
            });
            names
                .get(old.qualified_name())
                .or_else(|| names.get(&dotted(old)))
                .copied()
        }
    }

    /// The new symbols that differ. A file stands for a change outside all of its symbols.
    pub(crate) fn touched(&self) -> Vec<Symbol<'a>> {
        let pairs = self
            .moved
            .iter()
            .chain(&self.signatures)
            .map(|(_, new)| new);
        let mut all: Vec<_> = pairs
            .chain(&self.added)
            .chain(&self.edited)
            .copied()
            .collect();
        let explained: FxHashSet<_> = all
            .iter()
            .chain(&self.removed)
            .map(|symbol| symbol.file().path())
            .collect();
        let top_level = |file: File| file.symbols().next().map(Symbol::body_hash);
        let files = self.files.iter().filter_map(|&(old, new)| {
            new.filter(|&new| {
                !explained.contains(new.path())
                    || old.is_some_and(|old| top_level(old) != top_level(new))
            })
        });
        all.extend(files.filter_map(|file| file.symbols().next()));
        all.sort_by_key(|symbol| symbol.id);
        all.dedup_by_key(|symbol| symbol.id);
        all
    }

    /// The imports that are added and those that are removed, once for each file and destination.
    pub(crate) fn imports(&self) -> [Vec<Import<'a>>; 2] {
        let by_ends = |snapshot: &'a Snapshot<'a>| {
            let mut imports = BTreeMap::new();
            for import in snapshot.files().flat_map(written_imports) {
                let to = import
                    .target
                    .map_or(import.specifier, |it| self.path_now(it.path()));
                imports
                    .entry((self.path_now(import.file.path()), to))
                    .or_insert(import);
            }
            imports
        };
        let (old, new) = (by_ends(self.old), by_ends(self.new));
        [(&new, &old), (&old, &new)].map(|(these, others)| {
            these
                .iter()
                .filter(|(ends, _)| !others.contains_key(ends))
                .map(|it| *it.1)
                .collect()
        })
    }
}

/// A file's definitions, without those inside functions, which are part of a body.
fn groups(file: Option<File<'_>>) -> BTreeMap<(String, &str), Group<'_>> {
    let mut groups = BTreeMap::new();
    let is_local = |symbol| {
        lineage(symbol)
            .skip(1)
            .any(|owner| owner.kind().is_function())
    };
    for symbol in file.into_iter().flat_map(File::symbols) {
        if matches!(symbol.kind(), Kind::File | Kind::Impl) || is_local(symbol) {
            continue;
        }
        let (_, name, of_trait, _) = identity(symbol);
        let group = groups.entry((name, of_trait)).or_insert(Group {
            symbol,
            body: 0,
            signature: 0,
        });
        if group.symbol.flags().contains(DefFlags::OVERLOAD) {
            group.symbol = symbol;
        }
        // These stand before the name, where the signature's hash does not reach.
        let marks = symbol.flags() & (DefFlags::ASYNC | DefFlags::STATIC);
        let marks = [
            marks.bits(),
            symbol.kind() as u16,
            symbol.visibility() as u16,
        ];
        let marks = xxhash_rust::xxh3::xxh3_64(bytemuck::bytes_of(&marks));
        group.signature = group
            .signature
            .wrapping_add(symbol.signature_hash() ^ marks);
        group.body = group.body.wrapping_add(symbol.body_hash());
    }
    groups
}

/// Takes from both lists the entries whose key stands exactly once in each.
fn pair<T: Copy, K: Hash + Eq>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(T) -> Option<K>,
) -> Vec<(T, T)> {
    let mut sides = FxHashMap::<K, [Vec<T>; 2]>::default();
    for (side, list) in [&*old, &*new].into_iter().enumerate() {
        for (key, &entry) in list.iter().filter_map(|entry| Some((key(*entry)?, entry))) {
            sides.entry(key).or_default()[side].push(entry);
        }
    }
    let partners = |entry: T| match &sides[&key(entry)?] {
        [old, new] if old.len() == 1 && new.len() == 1 => Some((old[0], new[0])),
        _ => None,
    };
    let pairs = old.iter().filter_map(|&entry| partners(entry)).collect();
    old.retain(|&entry| partners(entry).is_none());
    new.retain(|&entry| partners(entry).is_none());
    pairs
}

/// Leaves out the symbols whose owner is listed too.
pub(crate) fn outermost<'a, T: Copy>(all: &[T], symbol: impl Fn(T) -> Symbol<'a>) -> Vec<T> {
    let listed: FxHashSet<SymbolId> = all.iter().map(|&it| symbol(it).id).collect();
    let types = |owner: Symbol<'a>| {
        let blocks = owner.outgoing_of(crate::EdgeKind::Attaches);
        blocks.map(|edge| edge.target).chain([owner])
    };
    let is_inside = |it: T| {
        lineage(symbol(it))
            .skip(1)
            .flat_map(types)
            .any(|it| listed.contains(&it.id))
    };
    all.iter().copied().filter(|&it| !is_inside(it)).collect()
}
