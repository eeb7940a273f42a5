//! Reads the facts of a file in place, from the bytes that the builder wrote.

use super::expr::{Expr, Exprs};
use super::ids::{DefId, ExprId, TextId};
use super::name::{Key, Name};
use super::packed::Packed;
use super::records::{Binding, Def, Import, Param, ParamFlags, Ref, Summary};
use super::texts::TextRecord;
use crate::{FileFlags, Kind};
use foreword_base::Span;
use foreword_base::sections::{Aligned, Sections};

/// Most names are bound once or twice, and a few thousands of times. Up to this many bindings of
/// a name are counted one by one, and more by binary search.
const FEW_BINDINGS: usize = 8;

/// The facts of one file, borrowed from a [`FileFacts`] or from a cache.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub summary: &'a Summary,
    pub defs: &'a [Def],
    /// Sorted by scope, name and time.
    pub bindings: &'a [Binding],
    pub imports: &'a [Import],
    pub refs: &'a [Ref],
    params: &'a [Param],
    exprs: &'a [Packed],
    lists: &'a [u32],
    texts: &'a [TextRecord],
    letters: &'a str,
}

/// Owned facts, in the form that is cached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileFacts(pub(super) Aligned);

impl FileFacts {
    /// An owned copy of bytes that [`Facts::read`] accepts.
    pub fn copy(bytes: &[u8]) -> Option<Self> {
        let copy = Aligned::copy(bytes);
        Facts::read(copy.bytes())?;
        Some(Self(copy))
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    pub fn view(&self) -> Facts<'_> {
        Facts::read(self.bytes()).expect("the builder writes what the reader reads")
    }

    /// Adds flags that only the caller of an extractor knows.
    pub fn add_flags(&mut self, flags: FileFlags) {
        let start = std::ptr::from_ref(self.view().summary).addr() - self.bytes().as_ptr().addr();
        let bytes = &mut self.0.bytes_mut()[start..][..size_of::<Summary>()];
        bytemuck::from_bytes_mut::<Summary>(bytes).flags |= flags;
    }
}

impl<'a> Facts<'a> {
    /// Reads the bytes of a [`FileFacts`], which must be aligned to eight. The indices inside are
    /// trusted, so a cache verifies a checksum first.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut sections = Sections::new(bytes)?;
        Some(Self {
            summary: sections.take()?.first()?,
            defs: sections.take()?,
            bindings: sections.take()?,
            imports: sections.take()?,
            refs: sections.take()?,
            params: sections.take()?,
            exprs: sections.take()?,
            lists: sections.take()?,
            texts: sections.take()?,
            letters: std::str::from_utf8(sections.take_bytes()?).ok()?,
        })
    }

    #[inline]
    pub fn def(&self, id: DefId) -> &'a Def {
        &self.defs[id.index()]
    }

    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs
            .get(id.index())
            .map_or(Expr::Unknown, Packed::unpack)
    }

    pub fn expr_count(&self) -> usize {
        self.exprs.len()
    }

    #[inline]
    pub fn list(&self, list: Exprs) -> &'a [ExprId] {
        bytemuck::cast_slice(list.0.of(self.lists))
    }

    /// The text, which is empty for [`TextId::NONE`].
    #[inline]
    pub fn text(&self, id: TextId) -> &'a str {
        self.name(id).text
    }

    #[inline]
    pub fn name(&self, id: TextId) -> Name<'a> {
        match self.texts.get(id.index()) {
            Some(text) => Name {
                key: text.key,
                text: &self.letters[text.letters.range()],
            },
            None => Name::new(""),
        }
    }

    pub fn params(&self, def: &Def) -> &'a [Param] {
        def.params.of(self.params)
    }

    pub fn type_params(&self, def: &Def) -> &'a [DefId] {
        bytemuck::cast_slice(def.type_params.of(self.lists))
    }

    /// The bindings of one name in one scope, oldest first.
    #[inline]
    pub fn bindings_of(&self, scope: DefId, key: Key) -> Span {
        let span = self.def(scope).bindings;
        let in_scope = span.of(self.bindings);
        let first = in_scope.partition_point(|binding| binding.key < key);
        let rest = &in_scope[first..];

        let has_key = |binding: &Binding| binding.key == key;
        let len = if rest.get(FEW_BINDINGS).is_some_and(has_key) {
            rest.partition_point(has_key)
        } else {
            rest.iter().take_while(|binding| has_key(binding)).count()
        };
        Span {
            start: span.start + first as u32,
            len: len as u32,
        }
    }

    /// The definitions that become symbols, with the file itself first.
    pub fn symbols(&self) -> impl Iterator<Item = (DefId, &'a Def)> + use<'a> {
        self.defs
            .iter()
            .enumerate()
            .filter(|(_, def)| def.kind.is_symbol())
            .map(|(index, def)| (DefId::at(index), def))
    }

    /// The fields and the members of enums, each after its owner.
    pub fn fields(&self) -> impl Iterator<Item = (DefId, &'a Def)> + use<'a> {
        self.defs
            .iter()
            .enumerate()
            .filter(|(_, def)| def.kind.is_field())
            .map(|(index, def)| (DefId::at(index), def))
    }

    /// The parameter names that a caller sees, joined by commas.
    pub fn param_names(&self, def: &Def) -> String {
        let mut names = String::new();
        for param in self.params(def) {
            if param.flags.contains(ParamFlags::RECEIVER) {
                continue;
            }
            if !names.is_empty() {
                names.push_str(", ");
            }
            names.push_str(self.text(param.name));
        }
        names
    }

    /// The definition `def` and those around it, from the inside out.
    pub fn scopes_around(&self, def: DefId) -> impl Iterator<Item = DefId> + use<'a> {
        let defs = self.defs;
        std::iter::successors(def.get(), |&inner| defs[inner.index()].parent.get())
    }

    /// The last name in a reference: `save` for `cart.save()`.
    pub fn last_name(&self, mut id: ExprId) -> TextId {
        if let Expr::Call { callee, .. } | Expr::New { callee, .. } = self.expr(id) {
            id = callee;
        }
        if let Expr::Apply { base, .. } = self.expr(id) {
            id = base;
        }
        match self.expr(id) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => name,
            _ => TextId::NONE,
        }
    }

    /// Whether the two differ at most in lines and hashes, so that they resolve alike.
    pub fn same_shape(&self, other: &Facts) -> bool {
        self.exprs == other.exprs
            && self.bindings == other.bindings
            && self.params == other.params
            && self.lists == other.lists
            && self.texts == other.texts
            && same_shapes(self.defs, other.defs, def_shape)
            && same_shapes(self.imports, other.imports, import_shape)
            && same_shapes(self.refs, other.refs, ref_shape)
    }
}

fn same_shapes<T: PartialEq>(ours: &[T], theirs: &[T], shape: impl Fn(&T) -> T) -> bool {
    ours.len() == theirs.len() && ours.iter().map(&shape).eq(theirs.iter().map(&shape))
}

fn def_shape(def: &Def) -> Def {
    let mut shape = Def {
        body_hash: 0,
        first_line: 0,
        name_line: 0,
        last_line: 0,
        ..*def
    };
    // The resolver compares the signatures of `impl` blocks, to find those for the same thing.
    if def.kind != Kind::Impl {
        shape.signature_hash = 0;
    }
    shape
}

fn import_shape(import: &Import) -> Import {
    Import { line: 0, ..*import }
}

fn ref_shape(reference: &Ref) -> Ref {
    Ref {
        line: 0,
        ..*reference
    }
}
