//! How symbols belong together, and how people name them.

use crate::facts::keys::MAX_OWNER_BYTES;
use crate::snapshot::{Snapshot, Symbol};
use crate::{DefFlags, EdgeKind, Kind, Visibility};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

/// The symbols around this one, innermost first, starting with itself and without the file's.
pub(crate) fn lineage(symbol: Symbol<'_>) -> impl Iterator<Item = Symbol<'_>> {
    std::iter::successors(Some(symbol), |symbol| symbol.parent())
        .take_while(|symbol| symbol.kind() != Kind::File)
}

/// Whether it is called by its class's name, and so never in place of a method that it overrides.
pub(crate) fn is_constructor(symbol: Symbol) -> bool {
    matches!(symbol.name(), "__init__" | "constructor")
}

/// `Cart.total`: the qualified name without what tells namesakes apart.
pub(crate) fn dotted(symbol: Symbol<'_>) -> Cow<'_, str> {
    if !symbol.qualified_name().contains('<') {
        return symbol.qualified_name().into();
    }
    let mut bytes = 0;
    let fits = |name: &&str| {
        bytes += name.len();
        bytes <= MAX_OWNER_BYTES
    };
    let owners = lineage(symbol).skip(1).map(Symbol::name).take_while(fits);
    let mut names: Vec<_> = [symbol.name()].into_iter().chain(owners).collect();
    names.reverse();
    names.join(".").into()
}

/// What the symbols of one target share. Methods of two traits are two things.
pub(crate) fn identity(symbol: Symbol<'_>) -> (u32, String, &str, bool) {
    let block = lineage(symbol)
        .take(2)
        .find(|around| around.kind() == Kind::Impl);
    let of_trait = block.map_or("", Symbol::qualifier);
    (
        symbol.file().id.0,
        dotted(symbol).into(),
        of_trait,
        symbol.kind() == Kind::Impl,
    )
}

/// The symbols with all that is defined inside them, and inside a type's `impl` blocks.
pub(crate) fn with_members<'a>(symbols: &[Symbol<'a>]) -> Vec<Symbol<'a>> {
    let types = symbols
        .iter()
        .filter(|symbol| symbol.kind().is_class_like());
    let blocks = types
        .flat_map(|it| it.incoming())
        .filter(|edge| edge.kind == EdgeKind::Attaches);
    let roots: Vec<_> = symbols
        .iter()
        .copied()
        .chain(blocks.map(|edge| edge.source))
        .collect();
    let mut inside: FxHashSet<_> = roots.iter().map(|root| root.id).collect();
    let mut files = FxHashSet::default();
    let mut all = roots.clone();
    for file in roots
        .iter()
        .map(|root| root.file())
        .filter(|file| files.insert(file.id))
    {
        for symbol in file.symbols() {
            let is_member = symbol
                .parent()
                .is_some_and(|parent| inside.contains(&parent.id));
            if is_member && inside.insert(symbol.id) {
                all.push(symbol);
            }
        }
    }
    all
}

/// The functions that a C or C++ prototype declares. Calls lead to those.
pub(crate) fn bodies_of<'a>(snapshot: &'a Snapshot<'a>, prototype: Symbol<'a>) -> Vec<Symbol<'a>> {
    let is_function = |it: Symbol| it.kind().is_function() && it.file().family() == "c";
    if !is_function(prototype) || !prototype.flags().contains(DefFlags::ABSTRACT) {
        return Vec::new();
    }
    let declared = format!(".{}", dotted(prototype));
    let is_body = |it: &Symbol| {
        is_function(*it)
            && !it.flags().contains(DefFlags::ABSTRACT)
            && it.kind() == prototype.kind()
            && (it.visibility() != Visibility::Private || it.file().id == prototype.file().id)
            && declared.ends_with(&format!(".{}", dotted(*it)))
    };
    snapshot
        .symbols()
        .filter(|it| it.name() == prototype.name())
        .filter(is_body)
        .collect()
}
