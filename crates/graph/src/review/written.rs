//! A reference as it is written, which tells it again in the next version of its file.

use super::arguments::{Arguments, Receiver};
use super::rules::Rules;
use crate::Kind;
use crate::facts::{Expr, ExprId, Facts, Ref, Role};

/// A longer chain of members is told by its end.
const MAX_SPELT_PARTS: usize = 6;

/// The methods by which a promise is used without `await`.
const PROMISE_METHODS: [&str; 3] = ["then", "catch", "finally"];

#[derive(Clone)]
pub(super) struct Written {
    pub line: u32,
    pub role: Role,
    /// Its last name.
    pub name: String,
    /// The names up to that one: `self.cart.save`. Arguments are left out.
    pub spelling: String,
    /// Whether it is a name with nothing before it.
    pub is_bare: bool,
    /// None for what is no call, and for a component's tag, whose props are one object.
    pub arguments: Option<Arguments>,
    /// Whether it is a call whose only argument is another.
    pub passes_one_call: bool,
    /// Whether what stands before the last dot is named like a type.
    is_on_type: bool,
    expr: ExprId,
}

/// What becomes of the result of a call.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Awaited,
    /// It goes where a future may be wanted: into a call or a list, to `then`, or to the caller.
    PassedOn,
    /// A member is taken from it.
    Taken,
    /// It is put into a variable that is never awaited.
    Stored,
    /// It stands alone, or in an operation that the facts do not keep.
    Unknown,
}

impl Written {
    pub fn of(facts: &Facts, reference: &Ref) -> Self {
        let name = facts.text(facts.last_name(reference.expr));
        let mut named = reference.expr;
        let mut arguments = None;
        let mut passes_one_call = false;
        if reference.role == Role::Call
            && let Expr::Call { callee, args } | Expr::New { callee, args } = facts.expr(named)
        {
            let is_tag = matches!(facts.expr(named), Expr::Call { .. })
                && name.starts_with(char::is_uppercase)
                && matches!(facts.list(args), &[only] if is_object(facts, only));
            arguments = (!is_tag).then(|| Arguments::of(facts, args));
            passes_one_call = matches!(facts.list(args), &[only] if matches!(facts.expr(only), Expr::Call { .. }));
            named = callee;
        }
        if let Expr::Apply { base, .. } = facts.expr(named) {
            named = base;
        }

        Self {
            line: reference.line,
            role: reference.role,
            name: name.to_owned(),
            spelling: spelling(facts, named),
            is_bare: matches!(facts.expr(named), Expr::Name { .. }),
            arguments,
            passes_one_call,
            is_on_type: matches!(facts.expr(named), Expr::Member { base, .. } if may_be_type(facts, base)),
            expr: reference.expr,
        }
    }

    /// The ways in which the call may pass a receiver, the likeliest first.
    pub fn receivers(&self, rules: Rules) -> &'static [Receiver] {
        if self.is_on_type && rules.has_unbound_calls {
            return &[Receiver::FirstArgument, Receiver::Bound];
        }
        &[Receiver::Bound]
    }

    pub fn is_write(&self) -> bool {
        matches!(self.role, Role::Assigns | Role::WritesField)
    }

    /// `facts` are those that it was made from. This reads all their expressions.
    pub fn usage(&self, facts: &Facts) -> Usage {
        let call = self.expr;
        let holds = |list| facts.list(list).contains(&call);

        let mut usage = Usage::Unknown;
        let variable = facts.bindings.iter().find(|binding| binding.value == call);
        let is_variable = |expr| match (facts.expr(expr), variable) {
            (Expr::Name { name, scope, .. }, Some(variable)) => {
                name == variable.name && scope == variable.scope
            }
            _ => false,
        };
        if variable.is_some() {
            usage = Usage::Stored;
        }
        if facts.defs.iter().any(|def| def.returned == call) {
            usage = Usage::PassedOn;
        }
        for index in 0..facts.expr_count() {
            match facts.expr(ExprId::at(index)) {
                Expr::Await(operand) if operand == call || is_variable(operand) => {
                    return Usage::Awaited;
                }
                Expr::Call { args, .. } | Expr::New { args, .. } if holds(args) => {
                    usage = Usage::PassedOn;
                }
                Expr::List(items) | Expr::Tuple(items) | Expr::Either(items) if holds(items) => {
                    usage = Usage::PassedOn;
                }
                Expr::Keyword { value, .. } | Expr::Element(value) if value == call => {
                    usage = Usage::PassedOn;
                }
                Expr::Member { base, name, .. } if base == call => {
                    let is_chained = PROMISE_METHODS.contains(&facts.text(name));
                    usage = if is_chained {
                        Usage::PassedOn
                    } else {
                        Usage::Taken
                    };
                }
                _ => {}
            }
        }
        usage
    }
}

fn is_object(facts: &Facts, expr: ExprId) -> bool {
    matches!(facts.expr(expr), Expr::Def(id) if facts.def(id).kind == Kind::Object)
}

fn may_be_type(facts: &Facts, expr: ExprId) -> bool {
    match facts.expr(expr) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => {
            let name = facts.text(name).trim_start_matches('_');
            name.starts_with(char::is_uppercase) || name == "cls"
        }
        Expr::Call { .. } | Expr::New { .. } | Expr::Receiver(_) | Expr::Super(_) => false,
        _ => true,
    }
}

fn spelling(facts: &Facts, mut expr: ExprId) -> String {
    let mut parts = Vec::new();
    while parts.len() < MAX_SPELT_PARTS {
        let (part, inner) = match facts.expr(expr) {
            Expr::Member { base, name, .. } => (facts.text(name), base),
            Expr::Call { callee, .. } | Expr::New { callee, .. } => ("()", callee),
            Expr::Name { name, .. } => (facts.text(name), ExprId::NONE),
            Expr::Super(_) => ("super", ExprId::NONE),
            Expr::Import(id) => (
                facts.text(facts.imports[id.index()].specifier),
                ExprId::NONE,
            ),
            _ => ("", ExprId::NONE),
        };
        parts.push(part);
        if inner == ExprId::NONE {
            break;
        }
        expr = inner;
    }
    parts.reverse();
    parts.join(".")
}
