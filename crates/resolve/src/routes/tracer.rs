//! The state of tracing one file.
//!
//! A value may have several origins, as the variable of a loop over a list has. Each such value is
//! a *choice*, and picking one origin at each choice is an *outcome*. A call is traced once for
//! each outcome.

use crate::engine::resolver::Resolver;
use foreword_grammars::framework::{Framework, RouteAction};
use foreword_graph::FileFlags;
use foreword_graph::FileId;
use foreword_graph::facts::{DefId, Expr, ExprId, Key, Name, RefId};
use foreword_graph::links::FileLinks;
use foreword_graph::routes::RouteNode;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many outcomes of one call are traced.
const MAX_OUTCOMES: usize = 512;

/// How many values one outcome may follow. This ends cycles.
const MAX_FOLLOWED_VALUES: u32 = 600;

pub struct Tracer<'t, 's> {
    pub resolver: &'t mut Resolver<'s>,
    pub frameworks: &'static [Framework],
    pub route_calls: &'t RouteCalls,
    /// Takes the steps.
    pub links: &'t mut FileLinks,
    /// The symbol and the reference that new steps are attributed to.
    pub source: DefId,
    pub reference: RefId,
    /// The routers for which this file already has a step.
    pub declared_routers: FxHashSet<RouteNode>,
    /// The list that each expression of this file is an item of. Built when first needed.
    pub enclosing_lists: Option<FxHashMap<ExprId, ExprId>>,
    /// The choices of the current outcome, in the order in which they were met.
    choices: Vec<Choice>,
    /// How many more values the current outcome may follow.
    values_left: u32,
    /// Whether the current call depends on a list of which the extractor kept only the start.
    pub has_met_cut_list: bool,
}

struct Choice {
    at: ExprRef,
    picked: usize,
    count: usize,
}

/// An expression in some file.
#[derive(Clone, Copy, PartialEq)]
pub struct ExprRef {
    pub file: FileId,
    pub id: ExprId,
}

impl ExprRef {
    pub fn new(file: FileId, id: ExprId) -> Self {
        Self { file, id }
    }

    /// Another expression of the same file.
    pub fn with(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    /// The router that is made, or first seen, here.
    pub fn node(self) -> RouteNode {
        RouteNode::of_expr(self.file, self.id)
    }
}

/// A call, taken apart.
#[derive(Clone, Copy)]
pub struct CallSite<'s> {
    pub expr: ExprRef,
    /// Without any type arguments.
    pub callee: ExprRef,
    /// What stands before the last dot. Without a dot, it is an unknown expression.
    pub receiver: ExprRef,
    /// The last name of the callee.
    pub name: Name<'s>,
    pub args: &'s [ExprId],
}

impl CallSite<'_> {
    pub fn arg(&self, position: usize) -> Option<ExprRef> {
        Some(self.expr.with(*self.args.get(position)?))
    }

    pub fn last_arg(&self) -> Option<ExprRef> {
        Some(self.expr.with(*self.args.last()?))
    }
}

/// The last names of all calls to which some framework of a family gives a meaning.
#[derive(Default)]
pub struct RouteCalls {
    all: FxHashSet<Key>,
    /// Those that have their meaning even with no arguments.
    bare: Vec<Key>,
    /// The last names of the frameworks' decorators, and of the types of their routers.
    decorators: FxHashSet<Key>,
    routers: FxHashSet<Key>,
}

impl RouteCalls {
    pub fn of(frameworks: &[Framework]) -> Self {
        let mut calls = Self::default();
        for framework in frameworks {
            let decorators = framework.decorators.iter().flat_map(|(names, _)| *names);
            calls.decorators.extend(decorators.copied().map(Key::of));
            let routers = framework.routers.iter().flat_map(|router| router.names);
            calls.routers.extend(routers.copied().map(Key::of));

            for (names, action) in framework.methods.iter().chain(framework.functions) {
                let last_names = names.iter().filter_map(|name| name.rsplit('.').next());
                let keys = last_names.map(Key::of);
                if matches!(action, RouteAction::Versioning) {
                    calls.bare.extend(keys.clone());
                }
                calls.all.extend(keys);
            }
        }
        calls
    }

    pub fn contains(&self, name: Name) -> bool {
        self.all.contains(&name.key)
    }

    pub fn is_decorator(&self, name: Name) -> bool {
        self.decorators.contains(&name.key)
    }

    pub fn has_routers(&self) -> bool {
        !self.routers.is_empty()
    }

    pub fn is_router_type(&self, name: Name) -> bool {
        self.routers.contains(&name.key)
    }

    pub fn needs_no_arguments(&self, name: Name) -> bool {
        self.bare.contains(&name.key)
    }
}

impl<'t, 's> Tracer<'t, 's> {
    pub fn new(
        resolver: &'t mut Resolver<'s>,
        route_calls: &'t RouteCalls,
        links: &'t mut FileLinks,
    ) -> Self {
        Self {
            frameworks: resolver.family.frameworks,
            resolver,
            route_calls,
            links,
            source: DefId::NONE,
            reference: RefId::NONE,
            declared_routers: FxHashSet::default(),
            enclosing_lists: None,
            choices: Vec::new(),
            values_left: 0,
            has_met_cut_list: false,
        }
    }

    /// Runs `trace` once for each outcome. `trace` returns an `Option` only so that it can give up
    /// with `?`.
    pub fn for_each_outcome(&mut self, mut trace: impl FnMut(&mut Self) -> Option<()>) {
        self.choices.clear();
        self.has_met_cut_list = false;
        let first_step = self.links.route_steps.len();

        let mut is_finished = false;
        for _ in 0..MAX_OUTCOMES {
            self.resolver.start_reference();
            self.values_left = MAX_FOLLOWED_VALUES;
            trace(self);
            is_finished = !self.advance_choices();
            if is_finished {
                break;
            }
        }

        // Most calls that are traced have nothing to do with routes.
        let has_steps = self.links.route_steps.len() > first_step;
        if has_steps && (!is_finished || self.has_met_cut_list) {
            self.links.flags |= FileFlags::ROUTES_CUT;
        }
    }

    /// Moves the last choice that has options left to its next one, and forgets the choices after
    /// it. Tells whether there was such a choice.
    fn advance_choices(&mut self) -> bool {
        while let Some(last) = self.choices.last_mut() {
            last.picked += 1;
            if last.picked < last.count {
                return true;
            }
            self.choices.pop();
        }
        false
    }

    /// One of `options`, and the same one wherever the current outcome meets the expression `at`.
    pub fn choose<T: Copy>(&mut self, at: ExprRef, options: &[T]) -> Option<T> {
        if options.len() < 2 {
            return options.first().copied();
        }
        if let Some(choice) = self.choices.iter().find(|choice| choice.at == at) {
            return options.get(choice.picked).copied();
        }
        self.choices.push(Choice {
            at,
            picked: 0,
            count: options.len(),
        });
        Some(options[0])
    }

    /// Counts one followed value. None once the outcome has followed too many.
    pub fn spend(&mut self) -> Option<()> {
        self.values_left = self.values_left.checked_sub(1)?;
        Some(())
    }

    /// None unless the expression is a call.
    pub fn call_at(&mut self, expr: ExprRef) -> Option<CallSite<'s>> {
        let (mut callee, args) = self.resolver.call_parts(expr.file, expr.id)?;
        let facts = self.resolver.facts(expr.file);
        while let Expr::Apply { base, .. } = facts.expr(callee) {
            callee = base;
        }
        let receiver = match facts.expr(callee) {
            Expr::Member { base, .. } => base,
            _ => ExprId::NONE,
        };
        Some(CallSite {
            expr,
            callee: expr.with(callee),
            receiver: expr.with(receiver),
            name: facts.name(facts.last_name(expr.id)),
            args: args.list,
        })
    }
}
