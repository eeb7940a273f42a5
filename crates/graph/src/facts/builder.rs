//! Collects a file's facts while an extractor walks it.

use super::expr::Packed;
use super::*;
use bytemuck::cast_slice;
use foreword_base::sections;
use rustc_hash::FxHashMap;

/// A longer name is cut, so that no output line grows with its input.
const MAX_TEXT_BYTES: usize = 512;

const MAX_BASES: usize = 64;

#[derive(Default)]
pub struct Builder {
    pub summary: Summary,
    /// The scope that new names are sought and bound in.
    pub scope: DefId,
    /// The symbol that new references and definitions belong to.
    pub owner: DefId,
    pub(super) defs: Vec<Def>,
    bindings: Vec<Binding>,
    imports: Vec<Import>,
    refs: Vec<Ref>,
    params: Vec<Param>,
    exprs: Vec<Packed>,
    lists: Vec<u32>,
    texts: Vec<Text>,
    letters: String,
    interned: FxHashMap<Key, TextId>,
    clock: Tick,
    /// The bindings of the blocks that are still open.
    open: Vec<BindingId>,
}

/// A block that is open. See [`Builder::open_block`].
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub start: Tick,
    first_open: usize,
}

impl Builder {
    pub fn new(summary: Summary) -> Self {
        let file = Def {
            visibility: Visibility::Public,
            first_line: 1,
            name_line: 1,
            last_line: summary.lines.max(1),
            ..Def::default()
        };
        let size = summary.size as usize;
        Self {
            summary,
            scope: DefId::FILE,
            owner: DefId::FILE,
            defs: vec![file],
            exprs: Vec::with_capacity(size / 16),
            refs: Vec::with_capacity(size / 32),
            bindings: Vec::with_capacity(size / 128),
            interned: FxHashMap::with_capacity_and_hasher(size.min(1 << 16) / 64, <_>::default()),
            ..Self::default()
        }
    }

    pub fn intern(&mut self, text: &str) -> TextId {
        let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        self.intern_whole(text)
    }

    pub(super) fn intern_whole(&mut self, text: &str) -> TextId {
        let key = Key::of(text);
        *self.interned.entry(key).or_insert_with(|| {
            let start = self.letters.len();
            self.letters.push_str(text);
            self.texts.push(Text {
                key,
                letters: Span::between(start, self.letters.len()),
            });
            TextId::at(self.texts.len() - 1)
        })
    }

    pub fn text(&self, id: TextId) -> &str {
        self.texts
            .get(id.index())
            .map_or("", |text| &self.letters[text.letters.range()])
    }

    #[inline]
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(Packed::pack(expr));
        ExprId::at(self.exprs.len() - 1)
    }

    #[inline]
    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs
            .get(id.index())
            .map_or(Expr::Unknown, Packed::unpack)
    }

    pub fn list(&mut self, items: &[ExprId]) -> Exprs {
        Exprs(self.numbers(cast_slice(items)))
    }

    pub fn items(&self, list: Exprs) -> &[ExprId] {
        cast_slice(list.0.of(&self.lists))
    }

    fn numbers(&mut self, numbers: &[u32]) -> Span {
        self.lists.extend_from_slice(numbers);
        Span::between(self.lists.len() - numbers.len(), self.lists.len())
    }

    /// Adds a definition inside the current scope and owner, without entering it.
    pub fn define(&mut self, mut def: Def) -> DefId {
        (def.parent, def.owner) = (self.scope, self.owner);
        // A parser makes up a name that is missing, and an empty key is the file's own.
        if def.kind.is_symbol() && self.text(def.name).is_empty() {
            def.name = self.intern("_");
        }
        def.flags |= (self.def(self.scope).flags | self.def(self.owner).flags) & DefFlags::TEST;
        self.defs.push(def);
        DefId::at(self.defs.len() - 1)
    }

    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.index()]
    }

    pub fn def_mut(&mut self, id: DefId) -> &mut Def {
        &mut self.defs[id.index()]
    }

    pub fn defs_mut(&mut self) -> &mut [Def] {
        &mut self.defs
    }

    pub fn params(&self, id: DefId) -> &[Param] {
        self.def(id).params.of(&self.params)
    }

    pub fn set_params(&mut self, id: DefId, params: &[Param]) {
        let start = self.params.len();
        self.params.extend_from_slice(params);
        self.def_mut(id).params = Span::between(start, self.params.len());
    }

    pub fn type_params(&self, id: DefId) -> &[DefId] {
        cast_slice(self.def(id).type_params.of(&self.lists))
    }

    pub fn set_type_params(&mut self, id: DefId, params: &[DefId]) {
        self.def_mut(id).type_params = self.numbers(cast_slice(params));
    }

    pub fn add_bases(&mut self, id: DefId, bases: &[ExprId]) {
        let known = self.items(self.def(id).bases);
        if known.len() < MAX_BASES {
            let all = [known, bases].concat();
            self.def_mut(id).bases = self.list(&all);
        }
    }

    pub fn import(&mut self, import: Import) -> ImportId {
        self.imports.push(import);
        ImportId::at(self.imports.len() - 1)
    }

    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    pub fn import_mut(&mut self, id: ImportId) -> &mut Import {
        &mut self.imports[id.index()]
    }

    #[inline]
    pub fn refer(&mut self, expr: ExprId, role: Role, line: u32) {
        self.refs.push(Ref {
            expr,
            owner: self.owner,
            line,
            role,
        });
    }

    /// Takes back the reference to `expr` if it is among the latest, and gives its line.
    pub fn retract(&mut self, expr: ExprId) -> Option<u32> {
        let later = self
            .refs
            .iter()
            .rev()
            .take_while(|found| found.expr > expr)
            .count();
        let index = self.refs.len().checked_sub(later + 1)?;
        (self.refs[index].expr == expr).then(|| self.refs.remove(index).line)
    }

    pub fn now(&self) -> Tick {
        self.clock
    }

    pub fn tick(&mut self) -> Tick {
        self.clock += 1;
        self.clock
    }

    /// Binds `name` in the current scope, from now to the end of the current block.
    pub fn bind(&mut self, name: TextId, space: Space, flags: BindingFlags) -> &mut Binding {
        self.open.push(BindingId::at(self.bindings.len()));
        let from = self.tick();
        let binding = self.bind_in(self.scope, name, space, flags);
        binding.from = from;
        binding
    }

    /// Binds `name` throughout `scope`.
    pub fn bind_in(
        &mut self,
        scope: DefId,
        name: TextId,
        space: Space,
        flags: BindingFlags,
    ) -> &mut Binding {
        self.bindings.push_mut(Binding {
            key: self
                .texts
                .get(name.index())
                .map_or(Key::of(""), |text| text.key),
            name,
            scope,
            from: 0,
            until: NEVER,
            resumes: NEVER,
            def: DefId::NONE,
            ty: ExprId::NONE,
            value: ExprId::NONE,
            space,
            flags,
        })
    }

    pub fn bindings(&self) -> &[Binding] {
        &self.bindings
    }

    pub fn bindings_mut(&mut self) -> &mut [Binding] {
        &mut self.bindings
    }

    pub fn open_block(&mut self) -> Block {
        Block {
            start: self.tick(),
            first_open: self.open.len(),
        }
    }

    /// Ends the bindings that were made since `block` opened, and gives them.
    pub fn close_block(&mut self, block: Block) -> Vec<BindingId> {
        let until = self.tick();
        let closed = self.open.split_off(block.first_open);
        for id in &closed {
            let binding = &mut self.bindings[id.index()];
            binding.until = binding.until.min(until);
        }
        closed
    }

    /// Leaves the bindings made since `block` opened in force to the end of their scope.
    pub fn forget_block(&mut self, block: Block) {
        self.open.truncate(block.first_open);
    }

    /// Makes the assignments of a closed branch possible from now on.
    pub fn resume(&mut self, closed: &[BindingId]) {
        let now = self.tick();
        for id in closed {
            self.bindings[id.index()].resumes = now;
        }
    }

    pub fn finish(mut self) -> FileFacts {
        self.qualify_names();
        self.bindings
            .sort_by_key(|binding| (binding.scope, binding.key, binding.from));
        let mut start = 0;
        for group in self.bindings.chunk_by(|a, b| a.scope == b.scope) {
            self.defs[group[0].scope.index()].bindings = Span::between(start, start + group.len());
            start += group.len();
        }
        let arrays = [
            bytemuck::bytes_of(&self.summary),
            cast_slice(&self.defs),
            cast_slice(&self.bindings),
            cast_slice(&self.imports),
            cast_slice(&self.refs),
            cast_slice(&self.params),
            cast_slice(&self.exprs),
            cast_slice(&self.lists),
            cast_slice(&self.texts),
            self.letters.as_bytes(),
        ];
        FileFacts(sections::join(0, &arrays))
    }
}
