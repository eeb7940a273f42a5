//! Tells which calls are worth following. Nearly all calls have nothing to do with a request, so
//! these tests look at syntax and at the bindings of names, and work out no values.

use super::code::{Call, Code, Scope};
use super::eval::wrapped_result;
use super::frames::Evaluator;
use super::names::{URL_METHOD, opens_connection, suggests_client, suggests_sending};
use super::outline::{any_inside, holds_path, holds_rooted_path, is_named_as_url, is_this};
use super::text::Level;
use super::value::Value;
use crate::engine::bindings::is_receiver;
use crate::engine::ty::{DefRef, Hit};
use foreword_graph::facts::{Binding, DefId, Expr, ExprId, Facts};

/// How many expressions of one argument are looked at, and through how many variables.
const MAX_SEARCHED: usize = 32;
const MAX_VARIABLES: u32 = 5;

/// How many meanings of one name, and assignments to it, are looked at.
const MAX_SOURCES: usize = 8;

/// Why a call of the traced file may send a request.
#[derive(Clone, Copy, PartialEq)]
pub enum Lead {
    /// An argument may hold a path, or a word of one.
    Argument,
    /// The callee builds a URL, perhaps of a word among the arguments or of its receiver's fields.
    Callee,
    /// An argument may be a client, which the callee may keep for its methods.
    Client,
}

impl<'s> Evaluator<'_, 's> {
    pub fn lead(&mut self, call: Call<'s>) -> Option<Lead> {
        let facts = self.facts(call.code.file);
        let is_sending = !call.args.is_empty() && suggests_sending(call.name.text);
        let mut has_word = false;
        let mut has_client = false;

        for &arg in call.args {
            let value = match facts.expr(arg) {
                Expr::Keyword { value, .. } => value,
                _ => arg,
            };
            match facts.expr(value) {
                Expr::Unknown | Expr::Null => continue,
                Expr::Word(_) => {
                    has_word = true;
                    continue;
                }
                Expr::Def(_) if call.name.text == URL_METHOD => return Some(Lead::Argument),
                _ if !holds_path(facts, value) => {
                    // As in `axios.get(base + "carts")`.
                    let may_send = opens_connection(call.name.text)
                        || (is_sending
                            && call.receiver.is_some_and(|on| names_client(facts, on.id)));
                    if may_send && arg == call.args[0] && joins_word(facts, value) {
                        return Some(Lead::Argument);
                    }
                }
                _ if is_sending || holds_rooted_path(facts, value) => return Some(Lead::Argument),
                // `image/png` is a path only to a function that builds URLs.
                _ => {
                    has_word = true;
                    continue;
                }
            }
            let is_named = is_named_as_url(facts, value);
            if is_sending && is_named {
                return Some(Lead::Argument);
            }
            if (is_sending || is_named) && self.leads_to_path(call.code.with(value), 0) {
                return Some(Lead::Argument);
            }
            has_client |= suggests_client(facts.text(facts.last_name(value)));
        }

        if has_word && is_sending {
            let is_client = |receiver: Code| {
                is_this(facts, receiver.id)
                    || suggests_client(facts.text(facts.last_name(receiver.id)))
            };
            if call.receiver.is_none_or(is_client) {
                return Some(Lead::Argument);
            }
        }
        if has_client {
            return Some(Lead::Client);
        }
        if !has_word && call.receiver.is_none() {
            return None;
        }
        let callees = self.resolver.hits(call.code.file, call.callee.id);
        let mut callees = callees.iter().filter_map(Hit::definition);
        callees
            .any(|callee| self.builds_url(callee))
            .then_some(Lead::Callee)
    }

    pub fn builds_url(&mut self, function: DefRef) -> bool {
        self.resolver.kind(function).is_function()
            && self.outline(function.file).builds_url(function.def)
    }

    /// Whether a path stands in the expression, or in a variable or a function that it names.
    pub fn leads_to_path(&mut self, code: Code, variables: u32) -> bool {
        let facts = self.facts(code.file);
        let mut left = MAX_SEARCHED;
        any_inside(facts, code.id, &mut left, &mut |id, expr| match expr {
            Expr::Text(text) => facts.text(text).contains('/'),
            Expr::Name { name, .. } if facts.text(name).starts_with("reverse") => true,
            Expr::Name { .. } | Expr::Member { .. } if variables < MAX_VARIABLES => {
                let mut sources = self.sources(code.with(id)).into_iter();
                sources.any(|source| self.leads_to_path(source, variables + 1))
            }
            _ => false,
        })
    }

    /// Whether the expression uses what a followed call was given.
    pub fn uses_followed(&mut self, code: Code, variables: u32) -> bool {
        let facts = self.facts(code.file);
        let here = |def| DefRef::new(code.file, def);
        let mut left = MAX_SEARCHED;
        any_inside(facts, code.id, &mut left, &mut |id, expr| match expr {
            Expr::Parameter { function, index } => {
                self.is_followed_parameter(here(function), index as usize, code.scope)
            }
            Expr::Receiver(def) | Expr::Super(def) => {
                self.is_followed_receiver(here(def), code.scope)
            }
            Expr::Spread(spread) => {
                let mut forwarded = self.forwarded(code.with(spread)).into_iter();
                forwarded.any(|argument| argument.is_followed)
            }
            Expr::Name { .. } if variables < MAX_VARIABLES => {
                let mut sources = self.sources(code.with(id)).into_iter();
                sources.any(|source| {
                    source.scope != Scope::OPEN && self.uses_followed(source, variables + 1)
                })
            }
            _ => false,
        })
    }

    fn is_followed_parameter(&mut self, function: DefRef, index: usize, scope: Scope) -> bool {
        let params = self.resolver.params_of(function);
        if params.get(index).is_some_and(is_receiver) {
            return self.is_followed_receiver(function, scope);
        }
        let Some(frame) = self.frame_of(function, scope).cloned() else {
            return false;
        };
        self.argument_for(&frame, index)
            .is_some_and(|argument| argument.is_followed)
    }

    fn is_followed_receiver(&mut self, def: DefRef, scope: Scope) -> bool {
        let Some((_, receiver)) = self.given_receiver(def, scope) else {
            return false;
        };
        matches!(&*receiver, Value::Instance(instance) if instance.receives_at != Level::NONE)
    }

    /// The expressions that give a variable its values, or a function its result.
    fn sources(&mut self, name: Code) -> Vec<Code> {
        self.step(Vec::new, |this| {
            let mut sources = Vec::new();
            for hit in this
                .resolver
                .hits(name.file, name.id)
                .iter()
                .take(MAX_SOURCES)
            {
                let &Hit::Bound { file, binding, .. } = hit else {
                    continue;
                };
                let mut code = Code::outside_calls(file, ExprId::NONE);
                if file == name.file && binding.scope != DefId::FILE {
                    code.scope = name.scope;
                }
                let ids = this.sources_of_binding(code, binding);
                sources.extend(ids.into_iter().map(|id| code.with(id)));
            }
            sources
        })
    }

    fn sources_of_binding(&mut self, place: Code, binding: &'s Binding) -> Vec<ExprId> {
        let facts = self.facts(place.file);
        if let Some(def) = binding.def.get()
            && facts.def(def).kind.is_function()
        {
            return match facts.expr(facts.def(def).returned) {
                Expr::Text(_) | Expr::Concat(_) | Expr::Arithmetic(_) | Expr::Either(_) => {
                    vec![facts.def(def).returned]
                }
                Expr::Cast { ty, .. } => vec![wrapped_result(facts, ty)],
                _ => Vec::new(),
            };
        }
        if facts.def(binding.scope).kind.is_class_like() {
            return self.field_sources(DefRef::new(place.file, binding.scope), binding.key);
        }
        // A table of routes is searched by the member that is named, and not as a whole.
        if binding.scope == DefId::FILE && matches!(facts.expr(binding.value), Expr::Def(_)) {
            return Vec::new();
        }

        let mut sources = vec![binding.value];
        let assignments = self.outline(place.file).assignments(binding.key);
        for assignment in assignments.take(MAX_SEARCHED) {
            if sources.len() < MAX_SOURCES && self.assigns(place.with(assignment), binding) {
                sources.push(assignment);
            }
        }
        sources
    }
}

/// Whether a name in the expression suggests a client, as in `axios.create()`.
fn names_client(facts: &Facts, expr: ExprId) -> bool {
    let mut left = MAX_SEARCHED;
    any_inside(facts, expr, &mut left, &mut |id, _| {
        suggests_client(facts.text(facts.last_name(id)))
    })
}

/// Whether the expression joins strings, of which one is a bare word.
fn joins_word(facts: &Facts, expr: ExprId) -> bool {
    let mut left = MAX_SEARCHED;
    any_inside(facts, expr, &mut left, &mut |_, inner| match inner {
        Expr::Concat(parts) | Expr::Arithmetic(parts) => {
            let mut parts = facts.list(parts).iter();
            parts.any(|&part| matches!(facts.expr(part), Expr::Word(_)))
        }
        _ => false,
    })
}
