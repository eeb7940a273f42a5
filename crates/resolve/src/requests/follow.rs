//! Goes from a call into the functions that it runs, as long as they use a part of a request that
//! it gave them, and collects what reaches a client.

use super::code::{Call, Code, Scope};
use super::frames::Evaluator;
use super::leads::Lead;
use super::names::{opens_connection, suggests_client, suggests_sending};
use super::send::Sent;
use super::text::Level;
use super::value::{Argument, ClientOrigin, Function, Given, Instance, Value};
use crate::engine::ty::{DefRef, Hit};
use foreword_graph::facts::{Expr, Name, Space};
use std::rc::Rc;

/// Through how many calls a request is followed.
const MAX_LEVELS: usize = 12;

/// How many of those calls may show no sign of sending anything. Most strings with a slash are no
/// URLs, and would be followed through half a library.
const MAX_DETOURS: usize = 2;

/// A request, with the calls that lead to it.
pub struct Finding<'s> {
    pub sent: Sent<'s>,
    /// By their [`Level`]. None stands for any call of a method, on an instance that the call
    /// before made.
    pub calls: Vec<Option<Code>>,
}

/// All that one call leads to.
#[derive(Default)]
pub struct Trail<'s> {
    pub findings: Vec<Finding<'s>>,
    /// Whether a limit kept a call from being followed.
    pub is_cut: bool,
}

pub struct Follower<'e, 't, 's> {
    evaluator: &'e mut Evaluator<'t, 's>,
    trail: Trail<'s>,
    calls: Vec<Option<Code>>,
    /// The functions that are running, so that none is entered twice.
    running: Vec<DefRef>,
    /// How many of `calls` show no sign of sending anything.
    detours: usize,
}

impl<'e, 't, 's> Follower<'e, 't, 's> {
    pub fn run(evaluator: &'e mut Evaluator<'t, 's>, call: Call<'s>, lead: Lead) -> Trail<'s> {
        let mut follower = Self {
            evaluator,
            trail: Trail::default(),
            calls: Vec::new(),
            running: Vec::new(),
            detours: 0,
        };
        follower.follow(call, Some(lead));
        follower.trail.is_cut |= follower.evaluator.is_exhausted();
        follower.trail
    }

    /// The level of the call that is being followed.
    fn level(&self) -> Level {
        Level(self.calls.len() as u8 - 1)
    }

    /// `lead` is that of the outermost call.
    fn follow(&mut self, call: Call<'s>, lead: Option<Lead>) {
        if self.calls.len() >= MAX_LEVELS {
            self.trail.is_cut = true;
            return;
        }
        let is_detour = !self.may_send(call);
        if is_detour && self.detours == MAX_DETOURS {
            return;
        }
        self.detours += usize::from(is_detour);
        self.calls.push(Some(call.code));
        let level = self.level();
        let arguments = self.evaluator.arguments(call);
        let arguments: Vec<_> = arguments
            .iter()
            .map(|given| given.given_at(level))
            .collect();

        let first_finding = self.trail.findings.len();
        let mut has_reached_client = false;
        for callee in self.evaluator.eval(call.callee) {
            if let Some(sender) = self.evaluator.sender_of(&callee, call) {
                has_reached_client = true;
                for sent in self.evaluator.send(&sender, call, &arguments, level) {
                    self.add_finding(sent);
                }
                continue;
            }
            match callee {
                Value::Function(function) => self.run_function(function, &arguments, lead),
                Value::Class(class) => self.construct(class, call, lead),
                _ => {}
            }
        }

        if !has_reached_client {
            self.add_described(call, &arguments, first_finding);
        }
        self.calls.pop();
        self.detours -= usize::from(is_detour);
    }

    /// Judges by names, and by what the callee's own file does.
    fn may_send(&mut self, call: Call<'s>) -> bool {
        let name = call.name.text;
        let is_client =
            matches!(name, "" | "open") || opens_connection(name) || suggests_client(name);
        if is_client || suggests_sending(name) {
            return true;
        }
        let hits = self.evaluator.resolver.hits(call.code.file, call.callee.id);
        let mut callees = hits.iter().filter_map(Hit::definition);
        callees.any(|callee| self.evaluator.builds_url(callee))
    }

    fn add_finding(&mut self, sent: Sent<'s>) {
        let calls = self.calls.clone();
        self.trail.findings.push(Finding { sent, calls });
    }

    /// Adds the request that a call's arguments describe. It is more certain of its method than
    /// what was found inside the call, from `first_finding` on, and that may know its base.
    fn add_described(&mut self, call: Call<'s>, arguments: &[Argument<'s>], first_finding: usize) {
        let level = self.level();
        let described = self.evaluator.described(call, arguments, level);
        if described.is_empty() {
            return;
        }
        let inside = self.trail.findings.split_off(first_finding);
        let agrees = |finding: &Finding| {
            let mut described = described.iter();
            described.any(|sent| sent.method == finding.sent.method)
        };
        self.trail
            .findings
            .extend(inside.into_iter().filter(agrees));
        for sent in described {
            self.add_finding(sent);
        }
    }

    fn run_function(
        &mut self,
        mut function: Function<'s>,
        arguments: &[Argument<'s>],
        lead: Option<Lead>,
    ) {
        let builds_url = self.evaluator.builds_url(function.def);
        let takes_words = builds_url || lead == Some(Lead::Argument);
        let arguments = self.mark_followed(arguments, takes_words);
        let has_followed_receiver = builds_url && self.follow_receiver(&mut function);
        if has_followed_receiver || arguments.iter().any(|argument| argument.is_followed) {
            self.follow_body(&function, Some(arguments));
        }
    }

    /// Marks a method's receiver as followed, if more is known of it than the method knows by
    /// itself. Tells whether it is followed.
    fn follow_receiver(&mut self, function: &mut Function<'s>) -> bool {
        let Some(Value::Instance(instance)) = function.receiver.as_deref() else {
            return false;
        };
        let is_subclass = self.evaluator.resolver.parent(function.def) != Some(instance.class);
        let has_arguments = matches!(&instance.arguments, Some(given) if !given.is_empty());
        if !is_subclass && !has_arguments && instance.receives_at == Level::NONE {
            return false;
        }
        function.receiver = Some(Rc::new(Value::Instance(Instance {
            receives_at: instance.receives_at.min(self.level()),
            ..instance.clone()
        })));
        true
    }

    fn follow_body(&mut self, function: &Function<'s>, arguments: Option<Rc<[Argument<'s>]>>) {
        if self.running.contains(&function.def) {
            return;
        }
        let file = function.def.file;
        let facts = self.evaluator.facts(file);
        let scope = self.evaluator.enter(function, arguments);
        let outlined = self.evaluator.outline(file);
        let mut calls = Vec::new();
        for call in outlined.calls_in(facts, function.def.def) {
            let id = call.expr;
            calls.extend(self.evaluator.call_at(Code { file, id, scope }));
        }
        // The likely calls come first, in case the steps run out.
        calls.sort_by_cached_key(|call| {
            !call.name.text.is_empty() && !suggests_sending(call.name.text)
        });

        self.running.push(function.def);
        for call in calls {
            if self.evaluator.is_exhausted() {
                break;
            }
            if self.uses_followed(call) {
                self.follow(call, None);
            }
        }
        self.running.pop();
    }

    fn uses_followed(&mut self, call: Call<'s>) -> bool {
        self.evaluator.step(bool::default, |evaluator| {
            let mut parts = call.args.iter().chain([&call.callee.id]);
            parts.any(|&id| evaluator.uses_followed(call.code.with(id), 0))
        })
    }

    /// The arguments, with those marked that hold a part of a request.
    fn mark_followed(
        &mut self,
        arguments: &[Argument<'s>],
        takes_words: bool,
    ) -> Rc<[Argument<'s>]> {
        let marked = arguments.iter().map(|argument| Argument {
            is_followed: argument.is_followed || self.is_worth_following(argument, takes_words),
            ..argument.clone()
        });
        marked.collect()
    }

    fn is_worth_following(&mut self, argument: &Argument<'s>, takes_words: bool) -> bool {
        let Given::Code(code) = argument.given else {
            return false;
        };
        if let Expr::Word(_) = self.evaluator.expr(code) {
            return takes_words;
        }
        if self.is_client(argument) {
            return true;
        }
        if !self.evaluator.uses_followed(code, 0) && !self.evaluator.leads_to_path(code, 0) {
            return false;
        }
        self.evaluator.eval(code).iter().any(|value| match value {
            Value::Text(text) => text.is_path() || text.has_letters(),
            Value::Object(_) | Value::FetchRequest(_) | Value::Sender(_) => true,
            _ => false,
        })
    }

    /// Whether an argument is a client whose origin is known, or an object that stands for one.
    fn is_client(&mut self, argument: &Argument<'s>) -> bool {
        let Given::Code(code) = argument.given else {
            return false;
        };
        let facts = self.evaluator.facts(code.file);
        if !suggests_client(facts.text(facts.last_name(code.id)))
            && !self.evaluator.uses_followed(code, 0)
        {
            return false;
        }
        let values = self.evaluator.eval(code);
        values.iter().any(|value| match value {
            Value::Client(client) => client.origin != ClientOrigin::Declared,
            Value::Library(path) => self.evaluator.is_client_package(path),
            Value::Function(function) => self.evaluator.builds_url(function.def),
            Value::Object(_) | Value::Instance(_) => ["post", "request"].into_iter().any(|name| {
                let method = self.evaluator.member(value, Name::new(name), Space::VALUE);
                let mut methods = method.iter();
                methods.any(|method| matches!(method, Value::Function(_) | Value::Sender(_)))
            }),
            _ => false,
        })
    }

    /// Follows a constructor. If it is given a client, any method may use that, so all that seem to
    /// send a request are followed too.
    fn construct(&mut self, class: DefRef, call: Call<'s>, lead: Option<Lead>) {
        // What a constructor keeps in fields counts for the calls of its methods, so its arguments
        // have no level.
        let arguments = self.evaluator.arguments(call);
        let has_client = arguments.iter().any(|argument| self.is_client(argument));
        if !has_client && lead != Some(Lead::Argument) {
            return;
        }
        let arguments = self.mark_followed(&arguments, false);
        if !arguments.iter().any(|argument| argument.is_followed) {
            return;
        }

        let mut instance = Instance {
            arguments: Some(arguments.clone()),
            ..Instance::of(class)
        };
        let method_of = |instance: &Instance<'s>, def| Function {
            receiver: Some(Rc::new(Value::Instance(instance.clone()))),
            ..Function::new(def, Scope::OPEN)
        };
        self.calls.push(None);
        instance.receives_at = self.level();
        if has_client {
            for method in self.url_building_methods(class) {
                self.trail.is_cut |= self.evaluator.is_exhausted();
                self.evaluator.renew_steps();
                self.follow_body(&method_of(&instance, method), None);
            }
        }
        if let Some(constructor) = self.evaluator.constructor(class) {
            self.follow_body(&method_of(&instance, constructor), Some(arguments));
        }
        self.calls.pop();
    }

    /// The methods of a class that seem to send a request, with those that it inherits.
    fn url_building_methods(&mut self, class: DefRef) -> Vec<DefRef> {
        let constructors = self.evaluator.resolver.family.constructors;
        let mut seen: Vec<_> = constructors.iter().map(|name| name.key).collect();
        let mut methods = Vec::new();
        for owner in self.evaluator.lineage(class) {
            let facts = self.evaluator.facts(owner.file);
            let members = facts.def(owner.def).bindings.of(facts.bindings);
            for member in members {
                if let Some(def) = member.def.get()
                    && self.evaluator.builds_url(owner.with(def))
                    && !seen.contains(&member.key)
                {
                    methods.push(owner.with(def));
                }
            }
            seen.extend(members.iter().map(|member| member.key));
        }
        methods
    }
}
