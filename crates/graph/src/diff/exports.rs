//! The names that a module passed on from elsewhere, and offers no more.

use super::Changes;
use crate::snapshot::{File, Symbol};
use crate::symbols::{dotted, lineage};
use crate::{DefFlags, Kind, Visibility};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// How many files are read behind one file's globs.
const MAX_GLOBBED_FILES: usize = 2048;

/// Each name with its inline modules, and whether it comes from elsewhere.
type Offers = BTreeMap<String, bool>;

impl<'a> Changes<'a> {
    /// Of the old files that are `wanted`, each with a name that can no longer be taken from it.
    pub(crate) fn lost_exports(&self, wanted: impl Fn(File) -> bool) -> Vec<(File<'a>, String)> {
        let mut lost = Vec::new();
        for old in self
            .old
            .files()
            .filter(|&it| it.reexports().next().is_some() && wanted(it))
        {
            let mut is_whole = true;
            let mut note = |file: File| is_whole &= !self.is_obscured(file.path());
            let now = self
                .new
                .file_at(old.path())
                .map(|new| offers(new, &mut note));
            let (now, before) = (now.unwrap_or_default(), offers(old, &mut note));
            // An inline module may have moved to a file of its own.
            let is_kept = |name: &str| {
                let mut modules = name.match_indices('.').map(|(end, _)| &name[..end]);
                now.contains_key(name) || modules.any(|module| now.get(module) == Some(&true))
            };
            let gone = before
                .into_iter()
                .filter(|(name, is_passed_on)| is_whole && *is_passed_on && !is_kept(name));
            lost.extend(gone.map(|(name, _)| (old, name)));
        }
        lost
    }
}

/// Tells `note` of each file that the answer rests on.
fn offers<'a>(start: File<'a>, note: &mut impl FnMut(File)) -> Offers {
    let is_public = |symbol: Symbol| {
        lineage(symbol).all(|it| it.visibility() == Visibility::Public && !it.is_test())
    };
    let in_modules = |symbol| lineage(symbol).skip(1).all(|it| it.kind() == Kind::Module);
    let (mut offers, mut seen) = (Offers::new(), FxHashSet::from_iter([start.id]));
    let mut next = vec![(start, String::new())];
    while let Some((file, prefix)) = next.pop() {
        note(file);
        let is_globbed = file.id != start.id;
        let mut add = |name: &str, is_passed_on| {
            if !(is_globbed && file.is_script() && name == "default") {
                *offers.entry(format!("{prefix}{name}")).or_insert(true) &= is_passed_on;
            }
        };
        let symbols = file
            .symbols()
            .filter(|it| !matches!(it.kind(), Kind::File | Kind::Impl));
        for symbol in symbols.filter(|&it| is_public(it) && in_modules(it)) {
            match symbol.flags().contains(DefFlags::UNLISTED) {
                true if is_globbed => {}
                true if file.is_script() => add("default", false),
                _ => add(&dotted(symbol), is_globbed),
            }
        }
        for reexport in file.reexports().filter(|it| is_public(it.module)) {
            let module = match reexport.module.kind() {
                Kind::File => String::new(),
                _ => format!("{}.", dotted(reexport.module)),
            };
            match reexport.globbed {
                None => add(&(module + reexport.name), true),
                Some(other) if seen.len() < MAX_GLOBBED_FILES && seen.insert(other.id) => {
                    next.push((other, format!("{prefix}{module}")))
                }
                Some(_) => {}
            }
        }
    }
    offers
}
