//! Compares symbols with a name as a user types it, such as `Cart.add` or `crate::cart::add()`.

use crate::module_path::module_path;
use crate::snapshot::Symbol;
use crate::symbols::lineage;

/// A name as it was typed, and its segments.
pub(super) struct TypedName<'t> {
    text: &'t str,
    /// Without Rust's leading `crate`, JavaScript's `prototype` and the `()` of a call.
    pub segments: Vec<&'t str>,
}

impl<'t> TypedName<'t> {
    pub fn parse(text: &'t str) -> Self {
        let mut segments: Vec<_> = text
            .trim()
            .trim_end_matches("()")
            .split(['.', ':'])
            .filter(|segment| !segment.is_empty())
            .skip_while(|&segment| segment == "crate")
            .collect();
        if let [_, .., "prototype", _] = segments[..] {
            segments.remove(segments.len() - 2);
        }
        Self { text, segments }
    }

    /// A name that is split already. `text` is its segments, joined by dots.
    pub fn of_segments(text: &'t str, segments: &[&'t str]) -> Self {
        Self {
            text,
            segments: segments.to_vec(),
        }
    }

    pub fn last_segment(&self) -> Option<&'t str> {
        self.segments.last().copied()
    }

    /// Whether this is the symbol's qualified name, or the end of its module's path, its owners and
    /// its name.
    pub fn matches(&self, symbol: Symbol) -> bool {
        let Some(last) = self.last_segment() else {
            return false;
        };
        let qualified = symbol.qualified_name();
        if !qualified.ends_with(last) || !symbol.kind().has_own_name() {
            return false;
        }
        if qualified == self.text {
            return true;
        }

        let modules = module_path(symbol.file().path()).rsplit('/');
        let mut names = lineage(symbol).map(Symbol::name).chain(modules);
        self.segments
            .iter()
            .rev()
            .all(|&segment| names.next() == Some(segment))
    }
}

/// Keeps only the preferred symbols, if there are any.
pub(super) fn prefer<'a>(symbols: &mut Vec<Symbol<'a>>, is_preferred: impl Fn(Symbol<'a>) -> bool) {
    if symbols.iter().any(|&symbol| is_preferred(symbol)) {
        symbols.retain(|&symbol| is_preferred(symbol));
    }
}
