//! What all extractors share in turning syntax into facts.

use crate::hash::Hasher;
use crate::strings::{self, Strings};
use crate::syntax::{Kinds, MAX_DEPTH, Node, Syntax};
use foreword_graph::facts::*;
use foreword_graph::{ImportFlags, Kind};
use std::ops::{Deref, DerefMut, Range};

pub const UNKNOWN: ExprId = ExprId::NONE;

/// How many entries of a literal list or how many branches are kept.
const MAX_ENTRIES: usize = 512;

/// How many narrowed names are remembered at once.
const MAX_NARROWED: usize = 64;

pub struct Lower<'s> {
    builder: Builder,
    pub source: &'s str,
    line_starts: Vec<u32>,
    /// What the current function returns.
    pub returns: Vec<ExprId>,
    pub yields: Vec<ExprId>,
    /// Names and member paths whose type a test or an assignment has made more exact.
    narrowed: Vec<(&'s str, ExprId)>,
    /// Whether strings stand where a route's parts are given.
    pub in_route: bool,
    pub strings: Strings,
    pub hasher: Hasher,
}

impl Deref for Lower<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Lower<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

/// The state around a definition, to go back to after it.
pub struct Outside {
    scope: DefId,
    owner: DefId,
    block: Block,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
    narrowed: usize,
    in_route: bool,
}

/// A block, with the narrowing that ends with it.
#[derive(Clone, Copy)]
pub struct Branch {
    pub block: Block,
    narrowed: usize,
}

impl<'s> Lower<'s> {
    pub fn new<K>(source: &'s str, syntax: &Syntax<K>, strings: Strings) -> Self {
        Self {
            strings,
            ..Self::with_problems(source, syntax.too_deep, syntax.error)
        }
    }

    /// Takes the offsets of the first node that lies too deep and of the first syntax error.
    pub fn with_problems(source: &'s str, too_deep: Option<u32>, error: Option<u32>) -> Self {
        let starts = memchr::memchr_iter(b'\n', source.as_bytes()).map(|end| end as u32 + 1);
        let mut lower = Self {
            builder: Builder::new(crate::source::summarize(source)),
            source,
            line_starts: starts.collect(),
            returns: Vec::new(),
            yields: Vec::new(),
            narrowed: Vec::new(),
            in_route: false,
            strings: Strings::Usual,
            hasher: Hasher::new(source),
        };
        let last = source.len().saturating_sub(1);
        let line = |offset: u32| lower.line_at(last.min(offset as usize));
        let problem = match (too_deep, error) {
            (Some(at), _) => Some(format!(
                "nested more than {MAX_DEPTH} deep at line {}",
                line(at)
            )),
            (_, Some(at)) => Some(format!("syntax error at line {}", line(at))),
            _ => None,
        };
        if let Some(problem) = problem {
            lower.summary.problem = lower.intern(&problem);
        }
        lower
    }

    pub fn finish(mut self) -> FileFacts {
        self.def_mut(DefId::FILE).body_hash = self.hash_top_level();
        self.builder.finish()
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts
            .partition_point(|&start| start as usize <= offset) as u32
            + 1
    }

    pub fn line<K: Kinds>(&self, node: Node<K>) -> u32 {
        self.line_at(node.start())
    }

    /// A definition that covers `range` and has its name at `name`, ready for `define`.
    pub fn symbol(
        &mut self,
        kind: Kind,
        text: &str,
        name: Range<usize>,
        range: Range<usize>,
    ) -> Def {
        let code = self.source.get(range.clone()).unwrap_or_default();
        let name_line = self.line_at(name.start);
        Def {
            kind,
            name: self.intern(text),
            first_line: self.line_at(range.start).min(name_line),
            name_line,
            last_line: self
                .line_at(range.start + code.trim_end().len().max(1) - 1)
                .max(name_line),
            body_hash: self.hasher.hash(
                [range.start..name.start, name.end..range.end]
                    .into_iter()
                    .filter_map(|part| self.source.as_bytes().get(part)),
            ),
            ..Def::default()
        }
    }

    /// Hashes source text, whatever its layout.
    pub fn hash(&mut self, range: Range<usize>) -> u64 {
        self.hasher.hash(self.source.as_bytes().get(range))
    }

    /// Hashes the lines outside all definitions, other than imports and comments.
    fn hash_top_level(&mut self) -> u64 {
        let mut is_code = vec![true; self.line_starts.len() + 2];
        let mut skip = |first: u32, last: u32| {
            is_code
                .get_mut(first as usize..=last as usize)
                .map(|lines| lines.fill(false))
        };
        for def in self
            .builder
            .defs_mut()
            .iter()
            .filter(|def| def.owner == DefId::FILE && def.kind.is_symbol())
        {
            skip(def.first_line, def.last_line);
        }
        self.builder
            .imports()
            .iter()
            .for_each(|import| _ = skip(import.line, import.line));
        let is_noise = |line: &str| {
            ["#", "//", "/*", "*", "import ", "from ", "use ", "} from "]
                .iter()
                .any(|start| line.starts_with(start))
                || !line.contains(char::is_alphanumeric)
        };
        let lines = self
            .source
            .lines()
            .zip(&is_code[1..])
            .filter(|(line, is_code)| **is_code && !is_noise(line.trim_ascii_start()));
        self.hasher.hash(lines.map(|(line, _)| line.as_bytes()))
    }

    /// Defines something that has no name of its own and never becomes a symbol.
    pub fn hidden(&mut self, kind: Kind) -> DefId {
        self.define(Def {
            kind,
            ..Def::default()
        })
    }

    pub fn enter(&mut self, def: DefId) -> Outside {
        let outside = Outside {
            scope: self.scope,
            owner: self.owner,
            block: self.open_block(),
            returns: Vec::new(),
            yields: Vec::new(),
            narrowed: self.narrowed.len(),
            in_route: self.in_route,
        };
        self.scope = def;
        let kind = self.def(def).kind;
        if kind.is_symbol() {
            self.owner = def;
        }
        self.in_route &= kind == Kind::Object;
        let (returns, yields) = (
            std::mem::take(&mut self.returns),
            std::mem::take(&mut self.yields),
        );
        Outside {
            returns,
            yields,
            ..outside
        }
    }

    pub fn leave(&mut self, outside: Outside) {
        self.forget_block(outside.block);
        self.narrowed.truncate(outside.narrowed);
        (self.scope, self.owner) = (outside.scope, outside.owner);
        (self.returns, self.yields) = (outside.returns, outside.yields);
        self.in_route = outside.in_route;
    }

    pub fn scope_kind(&self) -> Kind {
        self.def(self.scope).kind
    }

    /// The current scope and those around it.
    pub fn scopes(&self) -> impl Iterator<Item = (DefId, &Def)> {
        std::iter::successors(Some(self.scope), |&id| self.def(id).parent.get())
            .map(|id| (id, self.def(id)))
    }

    pub fn in_function(&self) -> bool {
        self.scopes().any(|(_, def)| def.kind.is_function())
    }

    pub fn open(&mut self) -> Branch {
        Branch {
            block: self.open_block(),
            narrowed: self.narrowed.len(),
        }
    }

    pub fn close(&mut self, branch: Branch) -> Vec<BindingId> {
        self.narrowed.truncate(branch.narrowed);
        self.close_block(branch.block)
    }

    /// Ends a branch's narrowing, and keeps its bindings.
    pub fn widen(&mut self, branch: Branch) {
        self.narrowed.truncate(branch.narrowed);
    }

    /// From here to the end of the branch, the name or path at `node` stands for `value`.
    pub fn narrow<K: Kinds>(&mut self, node: Node<K>, value: ExprId) {
        if self.narrowed.len() < MAX_NARROWED {
            self.narrowed.push((
                self.source
                    .get(node.start()..node.end())
                    .unwrap_or_default(),
                value,
            ));
        }
    }

    #[inline]
    pub fn narrowed(&self, path: &str) -> Option<ExprId> {
        self.narrowed
            .iter()
            .rev()
            .find(|(known, _)| *known == path)
            .map(|&(_, value)| value)
    }

    /// Forgets what was known of a name or path and its members, since it has a new value.
    pub fn reassign(&mut self, path: &str) {
        for (known, _) in &mut self.narrowed {
            if known
                .strip_prefix(path)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                *known = "\0";
            }
        }
    }

    /// A name that makes no reference.
    pub fn silent_name(&mut self, text: &str, space: Space) -> ExprId {
        let (name, scope, at) = (self.intern(text), self.scope, self.now());
        self.add(Expr::Name {
            name,
            space,
            scope,
            at,
        })
    }

    pub fn name<K: Kinds>(&mut self, node: Node<K>, space: Space) -> ExprId {
        let name = self.silent_name(node.text(), space);
        self.used(name, node)
    }

    pub fn silent_member(&mut self, base: ExprId, text: &str, space: Space) -> ExprId {
        let name = self.intern(text);
        self.add(Expr::Member { base, name, space })
    }

    pub fn member<K: Kinds>(&mut self, base: ExprId, name: Node<K>, space: Space) -> ExprId {
        let member = self.silent_member(base, name.text(), space);
        self.used(member, name)
    }

    pub fn used<K: Kinds>(&mut self, expr: ExprId, node: Node<K>) -> ExprId {
        let line = self.line(node);
        self.refer(expr, Role::Use, line);
        expr
    }

    /// Takes back the use of a callee or base that was just lowered, and gives its line.
    pub fn retract_use(&mut self, mut expr: ExprId) -> Option<u32> {
        while let Expr::Apply { base, .. } | Expr::Index { base, .. } = self.expr(expr) {
            expr = base;
        }
        matches!(self.expr(expr), Expr::Name { .. } | Expr::Member { .. })
            .then(|| self.retract(expr))?
    }

    /// Gives the name that was just lowered another role than a plain use.
    pub fn recast(&mut self, expr: ExprId, role: Role) -> ExprId {
        if let Some(line) = self.retract_use(expr) {
            self.refer(expr, role, line);
        }
        expr
    }

    /// A call, which is a reference if its callee has a name on `line`.
    pub fn call(&mut self, callee: ExprId, args: &[ExprId], line: Option<u32>) -> ExprId {
        let list = self.list(args);
        self.invoke(Expr::Call { callee, args: list }, args, line)
    }

    pub fn construct(&mut self, callee: ExprId, args: &[ExprId], line: Option<u32>) -> ExprId {
        let list = self.list(args);
        self.invoke(Expr::New { callee, args: list }, args, line)
    }

    fn invoke(&mut self, expr: Expr, args: &[ExprId], line: Option<u32>) -> ExprId {
        let call = self.add(expr);
        for (index, &arg) in args.iter().enumerate() {
            self.expect(
                arg,
                Expr::ExpectedArgument {
                    call,
                    index: index as u32,
                },
            );
        }
        if let Some(line) = line {
            self.refer(call, Role::Call, line);
        }
        call
    }

    /// A call of a protocol method that the source does not spell out.
    pub fn implied_call(&mut self, receiver: ExprId, method: &str, args: &[ExprId]) -> ExprId {
        if receiver == UNKNOWN {
            return UNKNOWN;
        }
        let callee = self.silent_member(receiver, method, Space::VALUE | Space::METHOD);
        self.call(callee, args, None)
    }

    /// Tells the closures and object literals in `value` which type is expected of them.
    pub fn expect(&mut self, value: ExprId, expected: Expr) {
        let (mut next, mut waiting) = (Some(value), Vec::new());
        // Branches may share their parts, and so be far more than the code is long.
        for _ in 0..4 * MAX_ENTRIES {
            let Some(value) = next.take().or_else(|| waiting.pop()) else {
                return;
            };
            match self.expr(value) {
                Expr::Def(def) if self.def(def).context == UNKNOWN => {
                    self.def_mut(def).context = self.add(expected);
                }
                Expr::Keyword { value, .. } => next = Some(value),
                Expr::Either(branches) => waiting.extend(self.items(branches).iter().rev()),
                _ => {}
            }
        }
    }

    pub fn expect_type(&mut self, value: ExprId, ty: ExprId) {
        if ty != UNKNOWN {
            self.expect(value, Expr::Cast { value: UNKNOWN, ty });
        }
    }

    pub fn returning(&mut self, value: ExprId) {
        self.expect(value, Expr::ExpectedResult(self.scope));
        self.returns.push(value);
    }

    pub fn keyword(&mut self, name: &str, value: ExprId) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Keyword { name, value })
    }

    /// Wraps `operand` unless it is unknown.
    pub fn around(&mut self, operand: ExprId, wrap: impl FnOnce(ExprId) -> Expr) -> ExprId {
        operand
            .get()
            .map_or(UNKNOWN, |operand| self.add(wrap(operand)))
    }

    pub fn either(&mut self, branches: &[ExprId]) -> ExprId {
        self.joined(branches, Expr::Either)
    }

    pub fn both(&mut self, parts: &[ExprId]) -> ExprId {
        self.joined(parts, Expr::Intersection)
    }

    fn joined(&mut self, parts: &[ExprId], wrap: fn(Exprs) -> Expr) -> ExprId {
        let mut known: Vec<_> = parts
            .iter()
            .filter_map(|part| part.get())
            .take(MAX_ENTRIES)
            .collect();
        known.dedup();
        match known[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => self.listed(&known, wrap),
        }
    }

    pub fn listed(&mut self, items: &[ExprId], wrap: fn(Exprs) -> Expr) -> ExprId {
        let list = self.list(&items[..items.len().min(MAX_ENTRIES)]);
        self.add(wrap(list))
    }

    pub fn builtin(&mut self, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Builtin { name })
    }

    pub fn apply(&mut self, base: ExprId, args: &[ExprId]) -> ExprId {
        if args.is_empty() {
            return base;
        }
        let args = self.list(args);
        self.around(base, |base| Expr::Apply { base, args })
    }

    /// A type of the language's library, with type arguments.
    pub fn builtin_type(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let base = self.builtin(name);
        self.apply(base, args)
    }

    /// A value of which only the type is known.
    pub fn instance(&mut self, ty: ExprId) -> ExprId {
        self.around(ty, |ty| Expr::Cast { value: UNKNOWN, ty })
    }

    /// A value of a library type whose type arguments are the types of `values`.
    pub fn container(&mut self, name: &str, values: &[ExprId]) -> ExprId {
        let args: Vec<_> = values
            .iter()
            .map(|&value| self.around(value, Expr::TypeOf))
            .collect();
        let ty = self.builtin_type(name, &args);
        self.instance(ty)
    }

    /// A string, whose text is kept only if it can be part of a route.
    pub fn string(&mut self, content: &str) -> ExprId {
        let kept = self.strings.keep(content, self.in_route);
        let text = kept.map_or(TextId::NONE, |kept| self.intern(&kept));
        self.add(Expr::Text(text))
    }

    /// Binds a definition's name from now on.
    pub fn bind_def(&mut self, def: DefId, space: Space, flags: BindingFlags) -> &mut Binding {
        let name = self.def(def).name;
        let binding = self.bind(name, space, flags);
        binding.def = def;
        binding
    }

    /// Binds a variable from now on.
    pub fn bind_value(&mut self, name: &str, value: ExprId, flags: BindingFlags) -> &mut Binding {
        self.reassign(name);
        let name = self.intern(name);
        let binding = self.bind(name, Space::VALUE, flags);
        binding.value = value;
        binding
    }

    /// Binds a member that is found only through `scope`.
    pub fn bind_member(&mut self, scope: DefId, name: &str, space: Space) -> &mut Binding {
        let name = self.intern(name);
        self.bind_in(scope, name, space, BindingFlags::MEMBER)
    }

    /// Declares a type parameter of the current scope.
    pub fn type_parameter(&mut self, name: &str) -> DefId {
        let (name, scope) = (self.intern(name), self.scope);
        let def = self.define(Def {
            kind: Kind::TypeParameter,
            name,
            ..Def::default()
        });
        self.bind_in(scope, name, Space::TYPE, BindingFlags::LEXICAL)
            .def = def;
        def
    }

    /// A function type.
    pub fn signature(&mut self, params: &[ExprId], result: ExprId) -> ExprId {
        let def = self.hidden(Kind::Signature);
        let params: Vec<_> = params
            .iter()
            .map(|&ty| Param {
                ty,
                ..Param::default()
            })
            .collect();
        self.set_params(def, &params);
        self.def_mut(def).ty = result;
        self.add(Expr::Def(def))
    }

    /// Records an import, and gives it with the expression that names its module.
    pub fn import_module(
        &mut self,
        specifier: &str,
        package: &str,
        line: u32,
        mut flags: ImportFlags,
    ) -> (ImportId, ExprId) {
        if self.in_function() {
            flags |= ImportFlags::LAZY;
        }
        if self
            .def(self.scope)
            .flags
            .contains(foreword_graph::DefFlags::TEST)
        {
            flags |= ImportFlags::TEST;
        }
        let specifier = self.intern(&strings::without_credentials(specifier));
        let package = self.intern(&strings::without_credentials(package));
        let scope = self.scope;
        let id = self.import(Import {
            specifier,
            package,
            scope,
            line,
            flags,
            ..Import::default()
        });
        let module = self.add(Expr::Import(id));
        self.import_mut(id).expr = module;
        (id, module)
    }

    /// Records an import of one item from a module, and gives the item.
    pub fn import_item(
        &mut self,
        specifier: &str,
        package: &str,
        item: &str,
        line: u32,
        flags: ImportFlags,
    ) -> ExprId {
        let (import, module) = self.import_module(specifier, package, line, flags);
        let item = self.silent_member(module, item, Space::VALUE | Space::TYPE);
        self.import_mut(import).expr = item;
        self.refer(item, Role::Import, line);
        item
    }
}
