//! Variables, calls, base types and imports.

use super::captures::{Finding, Found, Part};
use super::definitions::entries;
use super::extract::{Extractor, Frame, Holder, Opened};
use super::spelling::{self, Spelling};
use crate::lower::UNKNOWN;
use foreword_graph::facts::{BindingFlags, Expr, ExprId, Param, Role, Space};
use foreword_graph::{ImportFlags, Kind};
use tree_sitter::Node;

impl<'s> Extractor<'s> {
    pub fn variable(&mut self, found: &Found) {
        let (node, finding) = (found.node, found.finding);
        let text = self.text(node);
        // Ruby names an attribute by a symbol.
        let text = match node.child_count() {
            0 => text.trim_start_matches(':'),
            _ => spelling::declared_name(text),
        };
        let (name, around) = (self.out.intern(text), *self.out.def(self.out.scope));
        if around.kind == Kind::Variable && around.name == name {
            let own = Holder::Definition(self.out.scope);
            self.values.extend(
                found
                    .part(Part::Value)
                    .map(|value| (own, value.byte_range())),
            );
            return;
        }
        let label = found
            .part(Part::Label)
            .map(|it| self.text(it).trim_matches('`'));
        if let Some(Frame {
            opened: Opened::Definition(_, Some(signature)),
            ..
        }) = self.frames.last_mut()
            && finding == Finding::Parameter
            && signature.place.contains(&node.start_byte())
        {
            let default = label.map_or(UNKNOWN, |it| self.out.builtin(it));
            signature.names.push((
                node.start_byte(),
                Param {
                    name,
                    default,
                    ..Param::default()
                },
            ));
        }
        let ty = found
            .part(Part::Of)
            .map_or(UNKNOWN, |ty| self.used_type(ty));
        let value = found
            .part(Part::Value)
            .map_or(UNKNOWN, |value| self.operand(value));
        let in_block = matches!(
            self.frames.last(),
            Some(Frame {
                opened: Opened::Block(_),
                ..
            })
        );
        let is_local = in_block || self.out.scope_kind().is_function();
        let is_type = |kind: Kind| kind.is_class_like() || kind == Kind::Object;
        let class = self
            .out
            .scopes()
            .find(|(_, def)| is_type(def.kind))
            .map(|(id, _)| id);
        let (scope, index) = (self.out.scope, self.out.bindings().len());
        let binding = match (finding, class) {
            (Finding::Generic, _) => {
                self.out
                    .bind_in(scope, name, Space::TYPE, BindingFlags::LEXICAL)
            }
            (Finding::Field, None) => return,
            (Finding::Field, Some(class)) => self.out.bind_member(class, text, Space::VALUE),
            _ if is_local || self.language.rebinds => {
                self.out.bind(name, Space::VALUE, BindingFlags::LEXICAL)
            }
            _ => self.out.bind_member(scope, text, Space::VALUE),
        };
        (binding.ty, binding.value) = (ty, value);
        if is_local && matches!(finding, Finding::Parameter | Finding::Local) {
            self.used.insert(text);
        }
        // In `client := client.New()`, the second name is still the outer one.
        if let Some(value) = found
            .part(Part::Value)
            .filter(|_| is_local && !self.language.rebinds)
        {
            self.unborn.push((value.end_byte(), index));
        }
        let own = Holder::Binding(index);
        self.values.extend(
            found
                .part(Part::Value)
                .map(|value| (own, value.byte_range())),
        );
    }

    /// A function or a variable that is named, and not called.
    pub fn value_use(&mut self, found: &Found) {
        let (name, whole) = (found.name(), self.text(found.node));
        let expr = match found.part(Part::Base) {
            _ if whole.len() > spelling::MAX_BYTES || !self.used.insert(whole) => return,
            Some(base) => {
                let base = self.operand(base);
                self.members(base, &[self.text(name)])
            }
            None => self.operand(name),
        };
        let line = self.out.line_at(name.start_byte());
        self.out.refer(expr, Role::Reads, line);
    }

    pub fn call(&mut self, found: &Found) {
        let name = found.name();
        let base = found.part(Part::Base).map(|base| self.operand(base));
        let setter = found
            .part(Part::Assigned)
            .map(|_| format!("{}=", self.text(name)));
        let text = setter.as_deref().unwrap_or(self.text(name));
        let is_plain = name.child_count() == 0;
        let callee = match (base, if is_plain { None } else { spelling::read(text) }) {
            (Some(base), Some(path)) => self.members(base, &path.names),
            (None, Some(path)) => self.spelled(&path),
            (Some(base), None) if is_plain => self.members(base, &[text]),
            (None, None) if is_plain => self.path_expr(&[text]),
            _ => return,
        };
        let list = found.part(Part::Arguments).map(entries);
        let is_spread = |place: &std::ops::Range<usize>| {
            self.out
                .source
                .get(place.clone())
                .is_some_and(|it| it.ends_with("..."))
        };
        let mut args = match list.filter(|list| !list.iter().any(is_spread)) {
            Some(list) => vec![UNKNOWN; list.len() + found.count(Part::Extra)],
            None => vec![self.out.add(Expr::Spread(UNKNOWN))],
        };
        for label in found
            .part(Part::Labelled)
            .map_or(Vec::new(), |list| self.labels_in(list))
        {
            args.push(self.out.builtin(label));
        }
        let line = Some(self.out.line_at(name.start_byte()));
        let call = match found.finding {
            Finding::New => self.out.construct(callee, &args, line),
            _ => self.out.call(callee, &args, line),
        };
        self.calls.insert(found.node.byte_range(), call);
    }

    /// With `_` for a first argument that has none. Later ones may go on a variadic parameter.
    fn labels_in(&self, list: Node) -> Vec<&'s str> {
        let label = |(at, place): (usize, std::ops::Range<usize>)| {
            let label = spelling::label(self.out.source.get(place)?);
            label.or((at == 0).then_some("_"))
        };
        entries(list)
            .into_iter()
            .enumerate()
            .filter_map(label)
            .collect()
    }

    pub fn inherit(&mut self, node: Node) {
        let (base, scope) = (self.operand(node), self.out.scope);
        let kind = self.out.scope_kind();
        if !kind.is_function() && kind != Kind::File {
            self.out.add_bases(scope, &[base]);
            if kind != Kind::Object {
                let line = self.out.line_at(node.start_byte());
                self.out.refer(base, Role::Extends, line);
            }
        }
    }

    /// An import of a namespace or of an item has its dotted name as its `path`. One of a file has
    /// none, and has a `package` if it is sought among libraries.
    pub fn import(&mut self, found: &Found, alias: Option<Node>) {
        let (finding, line) = (found.finding, self.out.line_at(found.node.start_byte()));
        let text = self
            .text(found.node)
            .trim_matches(['"', '\'', '`', '<', '>']);
        let alias = alias.map(|alias| self.text(alias));
        if matches!(finding, Finding::ImportFile | Finding::ImportLibrary) {
            let first = text.split('/').next().unwrap_or_default();
            let package = if finding == Finding::ImportLibrary {
                first
            } else {
                ""
            };
            let mut flags = ImportFlags::empty();
            flags.set(ImportFlags::CONDITIONAL, self.is_conditional(found.node));
            let (_, file) = self.out.import_module(text, package, line, flags);
            return alias
                .into_iter()
                .for_each(|name| self.bind_alias(name, file));
        }
        let prefix = found
            .part(Part::Base)
            .and_then(|base| spelling::read(self.text(base)));
        let (names, specifier, package) = if finding == Finding::ImportPackage {
            let mut names: Vec<_> = text.split('/').collect();
            let package =
                names[..names.len().min(if names[0].contains('.') { 3 } else { 1 })].join("/");
            let is_version = |it: &mut &str| {
                it.strip_prefix('v')
                    .is_some_and(|it| it.parse::<u8>().is_ok())
            };
            names.pop_if(is_version);
            (names, text.to_owned(), package)
        } else {
            let Some(own) = spelling::read(text) else {
                return;
            };
            let start = found.part(Part::Base).unwrap_or(found.node).start_byte();
            let whole = self
                .out
                .source
                .get(start..found.node.end_byte())
                .unwrap_or(text);
            let mark = ["\\", "::"]
                .into_iter()
                .find(|it| whole.contains(it))
                .unwrap_or(".");
            let names = [prefix.map_or(Vec::new(), |it| it.names), own.names].concat();
            let (specifier, package) = (names.join(mark), names[..names.len().min(2)].join(mark));
            (names, specifier, package)
        };
        let (import, expr) =
            self.out
                .import_module(&specifier, &package, line, ImportFlags::empty());
        let path = if finding == Finding::ImportPackage {
            "/".to_owned()
        } else {
            names.join(".")
        };
        self.out.import_mut(import).path = self.out.intern(&path);
        let name = match alias.or(names.last().copied()) {
            _ if finding == Finding::ImportAll => "*",
            Some(".") => "*",
            name => name.unwrap_or_default(),
        };
        if finding == Finding::ImportItem {
            self.out.refer(expr, Role::Import, line);
        }
        self.bind_alias(name, expr);
    }

    fn bind_alias(&mut self, name: &str, expr: ExprId) {
        let (scope, name) = (self.out.scope, self.out.intern(name));
        let flags = BindingFlags::LEXICAL | BindingFlags::ALIAS;
        let space = Space::VALUE | Space::TYPE;
        match self.language.isolates_modules {
            true => self.out.bind(name, space, flags).value = expr,
            false => self.out.bind_in(scope, name, space, flags).value = expr,
        }
    }

    /// A declared type, which also counts as a use of it.
    pub fn used_type(&mut self, node: Node) -> ExprId {
        let ty = self.operand(node);
        if ty != UNKNOWN {
            let line = self.out.line_at(node.start_byte());
            self.out.refer(ty, Role::Use, line);
        }
        ty
    }

    /// A receiver, a value or a type: a call that was seen, a qualified name, or unknown.
    fn operand(&mut self, node: Node) -> ExprId {
        match self.calls.get(&node.byte_range()) {
            Some(&call) => call,
            None => spelling::read(self.text(node)).map_or(UNKNOWN, |path| self.spelled(&path)),
        }
    }

    fn spelled(&mut self, path: &Spelling) -> ExprId {
        if !path.is_rooted {
            return self.path_expr(&path.names);
        }
        let top = Expr::Ancestor {
            scope: self.out.scope,
            steps: u32::MAX,
        };
        let top = self.out.add(top);
        self.members(top, &path.names)
    }

    pub fn path_expr(&mut self, names: &[&str]) -> ExprId {
        let Some((first, rest)) = names.split_first() else {
            return UNKNOWN;
        };
        let scope = self.out.scope;
        let base = if self.language.this.contains(first) {
            self.out.add(Expr::Receiver(scope))
        } else if self.language.bases.contains(first) {
            self.out.add(Expr::Super(scope))
        } else {
            self.out.silent_name(first, Space::VALUE)
        };
        self.members(base, rest)
    }

    fn members(&mut self, base: ExprId, names: &[&str]) -> ExprId {
        // `Outer.this` has the members of `Outer`.
        let is_keyword = self.language.implies_this && self.language.this.contains(&"this");
        let names = names.iter().filter(|it| !(is_keyword && **it == "this"));
        names.fold(base, |base, name| {
            self.out.silent_member(base, name, Space::VALUE)
        })
    }
}
