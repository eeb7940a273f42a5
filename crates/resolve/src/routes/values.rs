//! Follows an expression back to where its value is made.

use super::tracer::{CallSite, ExprRef, Tracer};
use crate::engine::ty::{DefRef, Hit, Hits, Library, LibraryKind, Ty};
use foreword_grammars::MAX_LIST_ENTRIES;
use foreword_grammars::family::MODULE_VALUE;
use foreword_graph::Kind;
use foreword_graph::facts::{Binding, Expr, ExprId, Facts, Key, Name, Space};

/// The methods of a list that run a closure on each item.
const ITERATING_METHODS: [&str; 2] = ["forEach", "map"];

/// The method to which an extractor lowers `+` between lists.
const JOINING_METHOD: &str = "__add__";

/// Where a value comes from.
#[derive(Clone, Copy)]
pub enum Value<'s> {
    Unknown,
    /// A literal, a parameter, or a call that leads to no function of the repository.
    Expr(ExprRef),
    Def(DefRef),
    Library(&'s Library<'s>),
    /// A variable or a field of which only this declared type is known.
    Declared(ExprRef),
}

impl<'s> Tracer<'_, 's> {
    /// Where the value of an expression comes from, in the current outcome.
    pub fn value(&mut self, expr: ExprRef) -> Value<'s> {
        self.follow(expr).unwrap_or(Value::Unknown)
    }

    fn follow(&mut self, expr: ExprRef) -> Option<Value<'s>> {
        self.spend()?;
        let facts = self.resolver.facts(expr.file);
        match facts.expr(expr.id) {
            Expr::Unknown | Expr::Null => None,
            Expr::Name { .. } | Expr::Import(_) => self.follow_name(expr),
            Expr::Member { base, name, .. } => self.follow_member(expr, base, facts.name(name)),
            Expr::Def(def) => Some(Value::Def(DefRef::new(expr.file, def))),
            Expr::Cast {
                value: ExprId::NONE,
                ty,
            } => match promised_value(facts, ty) {
                Some(value) => self.follow(expr.with(value)),
                None => Some(Value::Declared(expr.with(ty))),
            },
            Expr::Cast { value, ty } => self
                .follow(expr.with(value))
                .or(Some(Value::Declared(expr.with(ty)))),
            Expr::Keyword { value, .. }
            | Expr::Matched { value, .. }
            | Expr::Unmatched { value, .. }
            | Expr::Assigned { value, .. }
            | Expr::Await(value)
            | Expr::Try(value)
            | Expr::Deref(value)
            | Expr::Apply { base: value, .. } => self.follow(expr.with(value)),
            Expr::Either(options) => {
                let option = self.choose(expr, facts.list(options))?;
                self.follow(expr.with(option))
            }
            Expr::Element(list) => self.follow_element(expr, expr.with(list)),
            Expr::Item { base, index } => {
                let list = self.follow(expr.with(base))?;
                let item = *self.items(list)?.get(index as usize)?;
                self.follow(item)
            }
            Expr::Parameter { function, index: 0 } => {
                match self.iterated_list(DefRef::new(expr.file, function)) {
                    Some(list) => self.follow_element(expr, list),
                    None => Some(Value::Expr(expr)),
                }
            }
            Expr::Call { .. } => self.follow_result(expr).or(Some(Value::Expr(expr))),
            _ => Some(Value::Expr(expr)),
        }
    }

    fn follow_name(&mut self, expr: ExprRef) -> Option<Value<'s>> {
        let hits = self.hits(expr);
        let hit = self.choose(expr, hits)?;
        self.follow_hit(hit)
    }

    pub fn follow_hit(&mut self, hit: Hit<'s>) -> Option<Value<'s>> {
        self.spend()?;
        match hit {
            Hit::Plain(Ty::Library(library)) => Some(Value::Library(library)),
            Hit::Plain(Ty::Module(module)) => match self
                .resolver
                .export(module, MODULE_VALUE, Space::VALUE)
                .first()
            {
                Some(&exported) => self.follow_hit(exported),
                None => Some(Value::Def(module)),
            },
            Hit::Plain(_) => None,
            Hit::Bound { file, binding, .. } => {
                if let Some(definition) = hit.definition()
                    && !matches!(
                        self.resolver.kind(definition),
                        Kind::Variable | Kind::Constant
                    )
                {
                    return Some(Value::Def(definition));
                }
                let declared = binding
                    .ty
                    .get()
                    .map(|ty| Value::Declared(ExprRef::new(file, ty)));
                self.follow(ExprRef::new(file, binding.value)).or(declared)
            }
        }
    }

    fn follow_member(&mut self, expr: ExprRef, base: ExprId, name: Name<'s>) -> Option<Value<'s>> {
        // The type of an entry in a list of objects is that of all entries at once, so the object
        // of this outcome is found by its value.
        let base = expr.with(base);
        if matches!(self.type_of(base), Ty::Union(_) | Ty::Instance(..))
            && let Some(Value::Def(object)) = self.follow(base)
            && self.resolver.kind(object) == Kind::Object
        {
            return self.follow_field(object, name.key);
        }
        if self.resolver.packaged.is_some()
            && matches!(self.type_of(base), Ty::Instance(..))
            && let Some(Value::Expr(literal)) = self.follow(base)
            && let Some(value) = self.field_of_literal(literal, name)
        {
            return self.follow(value);
        }
        self.follow_name(expr)
    }

    /// What a literal of a Go struct, such as an entry in a table of routes, gives a field.
    fn field_of_literal(&mut self, literal: ExprRef, name: Name<'s>) -> Option<ExprRef> {
        let (_, args) = self.resolver.call_parts(literal.file, literal.id)?;
        let Ty::Instance(class, _) = self.type_of(literal) else {
            return None;
        };
        let facts = self.resolver.facts(literal.file);
        let by_keyword = args.list.iter().find_map(|&arg| match facts.expr(arg) {
            Expr::Keyword { name: own, value } if facts.name(own) == name => Some(value),
            _ => None,
        });
        let by_position = || {
            // The fields' types are lowered in their order.
            let holder = self.resolver.world.facts(class.file);
            let fields = holder.def(class.def).bindings.of(holder.bindings);
            let own = fields.iter().find(|field| field.key == name.key)?;
            let is_before = |other: &&Binding| (other.ty, other.field) < (own.ty, own.field);
            let arg = *args.list.get(fields.iter().filter(is_before).count())?;
            (!matches!(facts.expr(arg), Expr::Keyword { .. })).then_some(arg)
        };
        let is_struct = args.is_new && self.resolver.family.constructors.is_empty();
        is_struct
            .then(|| by_keyword.or_else(by_position))?
            .map(|id| literal.with(id))
    }

    /// A property of an object literal.
    pub fn follow_field(&mut self, object: DefRef, name: Key) -> Option<Value<'s>> {
        let binding = self.resolver.bindings(object, name).last()?;
        self.follow_hit(Hit::new(object.file, binding))
    }

    /// What a call of a function in the repository returns, whatever its arguments.
    fn follow_result(&mut self, call: ExprRef) -> Option<Value<'s>> {
        let callee = self.call_at(call)?.callee;
        let function = match self.hits(callee).iter().find_map(Hit::definition) {
            Some(function) => function,
            None => match self.follow(callee)? {
                Value::Def(function) => function,
                _ => return None,
            },
        };
        if self.resolver.is_in_stub(function) {
            return None;
        }
        let returned = self.resolver.def(function).returned.get()?;
        self.follow(ExprRef::new(function.file, returned))
    }

    /// The list on whose items a closure is run, if it is given to one of the [`ITERATING_METHODS`].
    fn iterated_list(&mut self, closure: DefRef) -> Option<ExprRef> {
        let facts = self.resolver.facts(closure.file);
        let Expr::ExpectedArgument { call, .. } = facts.expr(facts.def(closure.def).context) else {
            return None;
        };
        let call = self.call_at(ExprRef::new(closure.file, call))?;
        ITERATING_METHODS
            .contains(&call.name.text)
            .then_some(call.receiver)
    }

    /// One item of a list. Which one is the choice at `element`.
    fn follow_element(&mut self, element: ExprRef, list: ExprRef) -> Option<Value<'s>> {
        let list = self.follow(list)?;
        let items = self.items(list)?;
        let item = self.choose(element, &items)?;
        self.follow(item)
    }

    /// The items of a literal list, through spreads and `+`. None for any other value.
    pub fn items(&mut self, list: Value<'s>) -> Option<Vec<ExprRef>> {
        let Value::Expr(list) = list else {
            return None;
        };
        let facts = self.resolver.facts(list.file);
        let mut items = Vec::new();

        if let Expr::List(listed) | Expr::Tuple(listed) = facts.expr(list.id) {
            self.has_met_cut_list |= facts.list(listed).len() >= MAX_LIST_ENTRIES;
            for &item in facts.list(listed) {
                match facts.expr(item) {
                    Expr::Spread(inner) => items.extend(self.items_of_expr(list.with(inner))),
                    _ => items.push(list.with(item)),
                }
            }
            return Some(items);
        }

        let sum = self.call_at(list)?;
        if sum.name.text != JOINING_METHOD {
            return None;
        }
        items.extend(self.items_of_expr(sum.receiver));
        for &operand in sum.args {
            items.extend(self.items_of_expr(list.with(operand)));
        }
        Some(items)
    }

    fn items_of_expr(&mut self, list: ExprRef) -> Vec<ExprRef> {
        let list = self.value(list);
        self.items(list).unwrap_or_default()
    }

    /// The items of a list, or else the value alone.
    pub fn one_or_many(&mut self, value: Value<'s>) -> Vec<Value<'s>> {
        match self.items(value) {
            Some(items) => items.into_iter().map(|item| self.value(item)).collect(),
            None => vec![value],
        }
    }

    /// The dotted path of the library function or class that a call names.
    pub fn library_callee(&mut self, call: CallSite<'s>) -> Option<&'s str> {
        let callee = match *self.hits(call.callee).first()? {
            Hit::Plain(callee) => callee,
            // A stub's trait may claim `Router::default` and the like for every type. Then the
            // type stands for the function.
            hit if self.resolver.is_in_stub(hit.definition()?) => self.type_of(call.receiver),
            Hit::Bound { .. } => return None,
        };
        match callee {
            Ty::Library(library) if library.kind == LibraryKind::Item => Some(library.path),
            _ => None,
        }
    }

    pub fn hits(&mut self, expr: ExprRef) -> Hits<'s> {
        self.resolver.hits(expr.file, expr.id)
    }

    pub fn type_of(&mut self, expr: ExprRef) -> Ty<'s> {
        self.resolver.eval(expr.file, expr.id)
    }
}

/// `value` in `Promise<typeof value>`, which is how an async function's result is lowered.
fn promised_value(facts: &Facts, ty: ExprId) -> Option<ExprId> {
    if let Expr::Apply { args, .. } = facts.expr(ty)
        && let [only] = facts.list(args)
        && let Expr::TypeOf(value) = facts.expr(*only)
    {
        return Some(value);
    }
    None
}
