//! Builds the values and types that are no references: literals, unions and library types.

use super::state::{Lower, UNKNOWN};
use foreword_graph::Kind;
use foreword_graph::facts::{Expr, ExprId, Exprs, TextId};

/// How many entries of a literal, or branches of a union, are kept.
pub const MAX_LIST_ENTRIES: usize = 512;

/// How many expressions [`Lower::expect`] visits. Unions may share their parts, so a full walk
/// could take far more steps than the code has bytes.
const MAX_EXPECT_STEPS: usize = 4 * MAX_LIST_ENTRIES;

impl Lower<'_> {
    /// Adds `wrapper(operand)`, such as `Await(operand)`, unless the operand is unknown.
    pub fn wrap(&mut self, operand: ExprId, wrapper: impl FnOnce(ExprId) -> Expr) -> ExprId {
        if operand == UNKNOWN {
            return UNKNOWN;
        }
        self.add(wrapper(operand))
    }

    /// One position of a tuple or sequence: `let (a, b) = pair` binds `b` to item 1 of `pair`.
    pub fn item(&mut self, base: ExprId, index: u32) -> ExprId {
        self.wrap(base, |base| Expr::Item { base, index })
    }

    /// `base[key]`, where the key does not matter.
    pub fn any_entry(&mut self, base: ExprId) -> ExprId {
        let args = Exprs::default();
        self.add(Expr::Index { base, args })
    }

    /// `name=value` among arguments or type arguments.
    pub fn keyword(&mut self, name: &str, value: ExprId) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Keyword { name, value })
    }

    /// A union type, or the value of a conditional.
    pub fn either(&mut self, branches: &[ExprId]) -> ExprId {
        self.join_known(branches, Expr::Either)
    }

    /// An intersection type, or a list of bounds.
    pub fn intersection(&mut self, parts: &[ExprId]) -> ExprId {
        self.join_known(parts, Expr::Intersection)
    }

    /// Joins the parts that are known. A single one stands for itself.
    fn join_known(&mut self, parts: &[ExprId], join: fn(Exprs) -> Expr) -> ExprId {
        let mut known: Vec<_> = parts
            .iter()
            .filter_map(|part| part.get())
            .take(MAX_LIST_ENTRIES)
            .collect();
        known.dedup();
        match known[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => self.join(&known, join),
        }
    }

    /// A tuple, whether a value or a type.
    pub fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        self.join(items, Expr::Tuple)
    }

    pub fn list_literal(&mut self, items: &[ExprId]) -> ExprId {
        self.join(items, Expr::List)
    }

    /// A string that is put together from parts, as `f"/carts/{id}"` is.
    pub fn concat(&mut self, parts: &[ExprId]) -> ExprId {
        self.join(parts, Expr::Concat)
    }

    /// `left + right`, or any other arithmetic.
    pub fn arithmetic(&mut self, left: ExprId, right: ExprId) -> ExprId {
        if left == UNKNOWN && right == UNKNOWN {
            return UNKNOWN;
        }
        self.join(&[left, right], Expr::Arithmetic)
    }

    fn join(&mut self, items: &[ExprId], join: fn(Exprs) -> Expr) -> ExprId {
        let list = self.list(&items[..items.len().min(MAX_LIST_ENTRIES)]);
        self.add(join(list))
    }

    /// A string literal, whose text is kept only if it can be part of a route. Of a word that may
    /// become part of a URL, a short hash is kept.
    pub fn string(&mut self, content: &str) -> ExprId {
        if let Some(kept) = self.strings.keep(content, self.string_site) {
            let text = self.intern(&kept);
            return self.add(Expr::Text(text));
        }

        // As in `base + "carts?page=" + page`.
        if let Some((last_segment, query)) = content.split_once('?')
            && query.contains('=')
            && let Some(word) = self.strings.word(last_segment)
        {
            let parts = [self.add(Expr::Word(word)), self.string("?")];
            return self.concat(&parts);
        }

        let after_dot = content.strip_prefix('.');
        let Some(word) = self.strings.word(after_dot.unwrap_or(content)) else {
            return self.add(Expr::Text(TextId::NONE));
        };
        let word = self.add(Expr::Word(word));
        if after_dot.is_none() {
            return word;
        }
        // As in `${resource}.list`.
        let dot = self.intern(".");
        let dot = self.add(Expr::Text(dot));
        self.concat(&[dot, word])
    }

    /// A name that the language's stubs declare, and that no local name can shadow.
    pub fn builtin(&mut self, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Builtin { name })
    }

    /// `base<args>`, or just `base` if there are no arguments.
    pub fn apply(&mut self, base: ExprId, args: &[ExprId]) -> ExprId {
        if args.is_empty() {
            return base;
        }
        let args = self.list(args);
        self.wrap(base, |base| Expr::Apply { base, args })
    }

    /// The type `name<args>` of the language's stubs.
    pub fn builtin_type(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let base = self.builtin(name);
        self.apply(base, args)
    }

    /// A value of which only the type is known.
    pub fn instance(&mut self, ty: ExprId) -> ExprId {
        self.wrap(ty, |ty| Expr::Cast { value: UNKNOWN, ty })
    }

    /// A value of the builtin type `name`, whose type arguments are the types of `contents`. So
    /// `vec![cart]` is an instance of `Vec<TypeOf(cart)>`.
    pub fn builtin_instance(&mut self, name: &str, contents: &[ExprId]) -> ExprId {
        let args: Vec<_> = contents
            .iter()
            .map(|&value| self.wrap(value, Expr::TypeOf))
            .collect();
        let ty = self.builtin_type(name, &args);
        self.instance(ty)
    }

    /// Tells the closures and object literals that `value` may be what is expected of them. This is
    /// how `cart` gets its type in `carts.map(cart => cart.total())`.
    pub fn expect(&mut self, value: ExprId, expected: Expr) {
        // The next value is held apart from the stack, so that the usual case allocates nothing.
        let mut next = Some(value);
        let mut waiting = Vec::new();
        for _ in 0..MAX_EXPECT_STEPS {
            let Some(value) = next.take().or_else(|| waiting.pop()) else {
                return;
            };
            match self.expr(value) {
                Expr::Def(def) if self.def(def).context == UNKNOWN => {
                    self.def_mut(def).context = self.add(expected);
                }
                Expr::List(items) => self.expect_items(items, expected),
                Expr::Keyword { value, .. } => next = Some(value),
                Expr::Either(branches) => waiting.extend(self.items(branches).iter().rev()),
                _ => {}
            }
        }
    }

    /// Tells the object literals in a list that they are elements of what is expected of that list.
    fn expect_items(&mut self, items: Exprs, expected: Expr) {
        let objects: Vec<_> = self
            .items(items)
            .iter()
            .filter_map(|&item| match self.expr(item) {
                Expr::Def(def) => Some(def),
                _ => None,
            })
            .filter(|&def| self.def(def).kind == Kind::Object && self.def(def).context == UNKNOWN)
            .collect();
        if objects.is_empty() {
            return;
        }
        let list = self.add(expected);
        let element = self.add(Expr::Element(list));
        for object in objects {
            self.def_mut(object).context = element;
        }
    }

    /// As [`Self::expect`], for a value that is declared to have the type `ty`.
    pub fn expect_type(&mut self, value: ExprId, ty: ExprId) {
        if ty != UNKNOWN {
            self.expect(value, Expr::Cast { value: UNKNOWN, ty });
        }
    }

    /// Records that the current function returns `value`.
    pub fn record_return(&mut self, value: ExprId) {
        self.expect(value, Expr::ExpectedResult(self.scope));
        self.returns.push(value);
    }
}
