//! Tells what a block runs on, where that may be another object than the `this` around it.

use super::lookup::Lookup;
use super::meaning::{Meaning, Receiver, Usage};
use super::signatures::CallShape;
use super::table::{Entry, has_members, is_type};
use foreword_grammars::query_based::RECEIVER;
use foreword_graph::facts::{DefId, Expr, ExprId, Key, Tick};
use foreword_graph::{FileId, Kind};

/// In a scope with more blocks, their receivers count as unknown.
const MAX_BLOCKS: usize = 1024;

impl<'t> Lookup<'t> {
    /// The receivers of the blocks in `scope` that are open at the moment `at`, the innermost first.
    pub fn receivers_in(&mut self, file: FileId, scope: DefId, at: Tick) -> Vec<Receiver> {
        let facts = self.facts(file);
        let blocks = facts
            .bindings_of(scope, Key::of(RECEIVER))
            .of(facts.bindings);
        if blocks.len() > MAX_BLOCKS {
            return vec![Receiver::Unknown];
        }
        // From the outside in, so that each finds those around it worked out.
        let mut receivers: Vec<_> = blocks
            .iter()
            .filter(|block| (block.from..block.until).contains(&at))
            .map(|block| self.receiver(file, block.value))
            .filter(|&receiver| receiver != Receiver::Unchanged)
            .collect();
        receivers.reverse();
        receivers
    }

    /// What `this` means in the scope `start` at the moment `at`.
    pub fn this_at(
        &mut self,
        file: FileId,
        start: DefId,
        at: Tick,
        usage: Usage,
    ) -> Option<Meaning> {
        let facts = self.facts(file);
        for scope in std::iter::successors(Some(start), |&inner| facts.def(inner).parent.get()) {
            match self.receivers_in(file, scope, at).first() {
                Some(&Receiver::Instance(class)) => return Some(Meaning::Instance(class)),
                Some(_) => return None,
                None if has_members(facts.def(scope).kind) => break,
                None => {}
            }
        }
        self.this_in(file, start, usage)
    }

    fn receiver(&mut self, file: FileId, value: ExprId) -> Receiver {
        if let Some(&known) = self.receivers.get(&(file, value)) {
            return known;
        }
        let receiver = self.if_certain(|this| match this.facts(file).expr(value) {
            Expr::ExpectedArgument { call, .. } => this.receiver_given_by(file, call),
            _ => this.class_of_value(file, value).map(Receiver::Instance),
        });
        let receiver = receiver.unwrap_or(Receiver::Unknown);
        self.receivers.insert((file, value), receiver);
        receiver
    }

    /// What a call runs its block on.
    fn receiver_given_by(&mut self, file: FileId, call: ExprId) -> Option<Receiver> {
        let facts = self.facts(file);
        let (callee, shape, usage) = match facts.expr(call) {
            Expr::Call { callee, args } => {
                let shape = CallShape::of(file, facts, args);
                let usage = Usage::Callee(shape.argument_count);
                (callee, shape, usage)
            }
            Expr::New { callee, args } => (callee, CallShape::of(file, facts, args), Usage::Type),
            _ => return self.receiver_from_library(""),
        };
        let meaning = self.eval(file, callee, usage);
        let mut takers = meaning.clone().into_entries().unwrap_or_default();
        takers.retain(|&taker| self.def(taker).is_some());
        if takers
            .first()
            .is_some_and(|&first| is_type(self.kind(first)))
            && let Some(class) = self.namespace_of_type(meaning)
        {
            let constructors = self.constructors(class, shape.argument_count);
            if !constructors.is_empty() {
                takers = constructors;
            }
        }
        self.keep_fitting(&mut takers, &shape);

        let Some((&first, others)) = takers.split_first() else {
            return self.receiver_from_library(facts.text(facts.last_name(callee)));
        };
        let receiver = self.receiver_declared_by(first)?;
        let all_agree = others
            .iter()
            .all(|&other| self.receiver_declared_by(other) == Some(receiver));
        all_agree.then_some(receiver)
    }

    fn receiver_from_library(&self, function: &str) -> Option<Receiver> {
        Some(match (self.language.names_in_block)(function)? {
            [] => Receiver::Unchanged,
            names => Receiver::Library(names),
        })
    }

    fn receiver_declared_by(&mut self, taker: Entry) -> Option<Receiver> {
        let facts = self.facts(taker.file);
        let def = self.def(taker)?;
        // An alias of a function's type may hide a receiver.
        let takes_alias = facts.params(def).iter().any(|param| {
            let ty = self.type_of_param(taker, param);
            let entries = self.eval(taker.file, ty, Usage::Type).into_entries();
            let alias = entries.and_then(|entries| self.def(entries[0]));
            alias.is_some_and(|alias| alias.kind == Kind::Type && alias.ty == ExprId::NONE)
        });
        if takes_alias {
            return None;
        }
        if def.context == ExprId::NONE || facts.expr(def.context) == Expr::Null {
            return Some(Receiver::Unchanged);
        }
        self.eval_type(taker.file, def.context)
            .map(Receiver::Instance)
    }
}
