//! Indexes the calls and the assignments of one file, from its facts alone.

use super::names::{suggests_sending, suggests_url};
use foreword_graph::facts::{DefId, Expr, ExprId, Facts, Key, RefId, Role};
use foreword_graph::{FileId, Kind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::OnceLock;

/// How many expressions inside one are looked at for a name or a path.
const MAX_SEARCHED: usize = 32;

/// Through how many calls of its own file a function may reach one that builds a URL.
const MAX_DELEGATIONS: usize = 3;

/// The outline of each file, made when it is first needed and shared by all resolvers.
pub struct Outlines(Vec<OnceLock<Outline>>);

impl Outlines {
    pub fn new(file_count: usize) -> Self {
        Self((0..file_count).map(|_| OnceLock::new()).collect())
    }

    /// A stub's outline is empty.
    pub(super) fn of(&self, file: FileId, facts: &Facts) -> &Outline {
        static EMPTY: OnceLock<Outline> = OnceLock::new();
        match self.0.get(file.index()) {
            Some(outline) => outline.get_or_init(|| Outline::new(facts)),
            None => EMPTY.get_or_init(Outline::default),
        }
    }
}

#[derive(Default)]
pub struct Outline {
    /// Sorted by scope. A definition's inner ones follow it, so a function's calls are one run.
    calls: Vec<OutlinedCall>,
    /// Each [`Expr::Assigned`], by the last name of its target, in order.
    assignments: Vec<(Key, ExprId)>,
    /// For each method, its call of the one that it overrides.
    super_calls: FxHashMap<DefId, ExprId>,
    /// The functions that are pytest's fixtures.
    fixtures: Vec<DefId>,
    /// The calls of the form `client.interceptors.request.use(...)`.
    interceptors: Vec<ExprId>,
    /// The functions that seem to put a URL together and send it, or call one that does.
    url_builders: FxHashSet<DefId>,
}

#[derive(Clone, Copy)]
pub struct OutlinedCall {
    /// The innermost definition whose variables it uses.
    scope: DefId,
    pub expr: ExprId,
    /// None for a call whose callee has no name.
    pub reference: RefId,
}

impl Outline {
    fn new(facts: &Facts) -> Self {
        let mut outline = Self::default();
        for (index, reference) in facts.refs.iter().enumerate() {
            if reference.role == Role::Call {
                outline.calls.push(OutlinedCall {
                    scope: scope_of(facts, reference.expr).unwrap_or(reference.owner),
                    expr: reference.expr,
                    reference: RefId::at(index),
                });
            }
        }

        for id in (0..facts.expr_count()).map(ExprId::at) {
            match facts.expr(id) {
                Expr::Assigned { target, .. } => {
                    let name = facts.name(facts.last_name(target));
                    outline.assignments.push((name.key, id));
                }
                Expr::Call { .. } if facts.last_name(id).get().is_none() => {
                    let call = scope_of(facts, id).map(|scope| OutlinedCall {
                        scope,
                        expr: id,
                        reference: RefId::NONE,
                    });
                    outline.calls.extend(call);
                }
                Expr::Call { callee, .. } => outline.add_method_call(facts, id, callee),
                _ => {}
            }
        }

        let symbols = facts.symbols().map(|(id, _)| id);
        let fixtures = symbols.filter(|&id| fixture_decorator(facts, id).is_some());
        outline.fixtures = fixtures.collect();

        outline.calls.sort_by_key(|call| (call.scope, call.expr));
        outline.assignments.sort_unstable();
        outline.find_url_builders(facts);
        outline
    }

    fn add_method_call(&mut self, facts: &Facts, call: ExprId, callee: ExprId) {
        let Expr::Member { base, name, .. } = facts.expr(callee) else {
            return;
        };
        match facts.expr(base) {
            Expr::Super(method) if facts.def(method).name == name => {
                self.super_calls.insert(method, call);
            }
            Expr::Member { name: stage, .. }
                if facts.text(name) == "use" && facts.text(stage) == "request" =>
            {
                self.interceptors.push(call);
            }
            _ => {}
        }
    }

    fn find_url_builders(&mut self, facts: &Facts) {
        let name_of = |call: &OutlinedCall| facts.name(facts.last_name(call.expr));
        let mut is_sending = FxHashMap::default();
        let mut scopes = Vec::new();
        for call in &self.calls {
            let name = name_of(call);
            let is_sending = is_sending
                .entry(name.key)
                .or_insert_with(|| suggests_sending(name.text));
            let has_url = |&arg: &ExprId| holds_path(facts, arg) || is_named_as_url(facts, arg);
            if *is_sending && args_of(facts, call.expr).iter().any(has_url) {
                scopes.push(call.scope);
            }
        }

        for _ in 0..=MAX_DELEGATIONS {
            let mut names = FxHashSet::default();
            for def in scopes
                .drain(..)
                .flat_map(|scope| facts.scopes_around(scope))
            {
                if facts.def(def).kind.is_function() && self.url_builders.insert(def) {
                    names.insert(facts.name(facts.def(def).name).key);
                }
            }
            if names.is_empty() {
                break;
            }
            let callers = self.calls.iter().filter(|call| {
                names.contains(&name_of(call).key) && calls_own_function(facts, call.expr)
            });
            scopes.extend(callers.map(|call| call.scope));
        }
    }

    /// The calls that may use the parameters of a function, also in the functions inside it.
    pub fn calls_in(&self, facts: &Facts, function: DefId) -> &[OutlinedCall] {
        let rest = &self.calls[self.calls.partition_point(|call| call.scope < function)..];
        let is_inside =
            |call: &OutlinedCall| facts.scopes_around(call.scope).any(|id| id == function);
        &rest[..rest.partition_point(is_inside)]
    }

    pub fn interceptors(&self) -> &[ExprId] {
        &self.interceptors
    }

    /// The reference that a call is, if it is one.
    pub fn reference_of(&self, facts: &Facts, call: ExprId) -> Option<RefId> {
        let by_scope = scope_of(facts, call).and_then(|scope| {
            let key = |call: &OutlinedCall| (call.scope, call.expr);
            self.calls.binary_search_by_key(&(scope, call), key).ok()
        });
        let index = by_scope.or_else(|| self.calls.iter().position(|other| other.expr == call))?;
        self.calls[index].reference.get()
    }

    /// The assignments to any variable or member of this name.
    pub fn assignments(&self, name: Key) -> impl Iterator<Item = ExprId> {
        let first = self.assignments.partition_point(|&(key, _)| key < name);
        let from_first = self.assignments[first..].iter();
        from_first.map_while(move |&(key, id)| (key == name).then_some(id))
    }

    pub fn super_call(&self, method: DefId) -> Option<ExprId> {
        self.super_calls.get(&method).copied()
    }

    pub fn fixtures(&self) -> &[DefId] {
        &self.fixtures
    }

    pub fn builds_url(&self, function: DefId) -> bool {
        self.url_builders.contains(&function)
    }
}

/// `@fixture` or `@fixture(...)`, if the function has one.
pub fn fixture_decorator(facts: &Facts, function: DefId) -> Option<ExprId> {
    let mut decorators = facts.list(facts.def(function).decorators).iter().copied();
    decorators.find(|&decorator| facts.text(facts.last_name(decorator)) == "fixture")
}

fn args_of<'f>(facts: &Facts<'f>, call: ExprId) -> &'f [ExprId] {
    match facts.expr(call) {
        Expr::Call { args, .. } | Expr::New { args, .. } => facts.list(args),
        _ => &[],
    }
}

/// Whether it is `name()`, `this.name()`, `self.name()` or `super.name()`.
fn calls_own_function(facts: &Facts, call: ExprId) -> bool {
    let Expr::Call { mut callee, .. } = facts.expr(call) else {
        return false;
    };
    if let Expr::Apply { base, .. } = facts.expr(callee) {
        callee = base;
    }
    match facts.expr(callee) {
        Expr::Member { base, .. } => is_this(facts, base),
        other => matches!(other, Expr::Name { .. }),
    }
}

/// Whether it is `this`, `self`, `cls` or `super`.
pub fn is_this(facts: &Facts, expr: ExprId) -> bool {
    match facts.expr(expr) {
        Expr::Receiver(_) | Expr::Super(_) => true,
        Expr::Name { name, .. } => matches!(facts.text(name), "self" | "cls"),
        _ => false,
    }
}

fn scope_of(facts: &Facts, call: ExprId) -> Option<DefId> {
    find_inside(facts, call, |expr| match expr {
        Expr::Name { scope, .. } => Some(scope),
        Expr::Def(def) => facts.def(def).parent.get(),
        _ => None,
    })
}

/// Whether a string with a slash stands anywhere in the expression.
pub fn holds_path(facts: &Facts, expr: ExprId) -> bool {
    let is_path = |expr| matches!(expr, Expr::Text(text) if facts.text(text).contains('/'));
    find_inside(facts, expr, |expr| is_path(expr).then_some(())).is_some()
}

/// Like [`holds_path`], for a string that starts with its slash or with a scheme.
pub fn holds_rooted_path(facts: &Facts, expr: ExprId) -> bool {
    let is_rooted = |text: &str| text.starts_with('/') || text.starts_with("http");
    let is_path = |expr| matches!(expr, Expr::Text(text) if is_rooted(facts.text(text)));
    find_inside(facts, expr, |expr| is_path(expr).then_some(())).is_some()
}

/// Whether any name in the expression suggests a URL, as `routes` does in `routes.cart(id)`.
pub fn is_named_as_url(facts: &Facts, expr: ExprId) -> bool {
    let is_url = |expr| match expr {
        Expr::Name { name, .. } | Expr::Member { name, .. } => suggests_url(facts.text(name)),
        _ => false,
    };
    find_inside(facts, expr, |expr| is_url(expr).then_some(())).is_some()
}

/// The first result of `test` for an expression or one inside it, from left to right.
fn find_inside<T>(facts: &Facts, expr: ExprId, test: impl Fn(Expr) -> Option<T>) -> Option<T> {
    let mut found = None;
    let mut left = MAX_SEARCHED;
    any_inside(facts, expr, &mut left, &mut |_, expr| {
        found = test(expr);
        found.is_some()
    });
    found
}

/// Whether `test` holds for an expression or one inside it, among the next `left`. The values of
/// an object literal are inside it, and the body of a function is not.
pub fn any_inside(
    facts: &Facts,
    id: ExprId,
    left: &mut usize,
    test: &mut impl FnMut(ExprId, Expr) -> bool,
) -> bool {
    if *left == 0 {
        return false;
    }
    *left -= 1;
    let expr = facts.expr(id);
    if test(id, expr) {
        return true;
    }

    let mut inside = |id| any_inside(facts, id, left, test);
    match expr {
        Expr::Member { base: inner, .. }
        | Expr::Index { base: inner, .. }
        | Expr::Apply { base: inner, .. }
        | Expr::Item { base: inner, .. }
        | Expr::Keyword { value: inner, .. }
        | Expr::Cast { value: inner, .. }
        | Expr::Matched { value: inner, .. }
        | Expr::Unmatched { value: inner, .. }
        | Expr::Assigned { value: inner, .. }
        | Expr::Spread(inner)
        | Expr::Await(inner)
        | Expr::Try(inner)
        | Expr::Deref(inner)
        | Expr::Element(inner) => inside(inner),
        Expr::Call { callee, args } | Expr::New { callee, args } => {
            inside(callee) || facts.list(args).iter().any(|&arg| inside(arg))
        }
        Expr::Concat(items)
        | Expr::Arithmetic(items)
        | Expr::Either(items)
        | Expr::List(items)
        | Expr::Tuple(items) => {
            let mut items = facts.list(items).iter().take(MAX_SEARCHED);
            items.any(|&item| inside(item))
        }
        Expr::Def(def) if facts.def(def).kind == Kind::Object => {
            let members = facts.def(def).bindings.of(facts.bindings);
            let mut members = members.iter().take(MAX_SEARCHED);
            members.any(|member| inside(member.value))
        }
        _ => false,
    }
}
