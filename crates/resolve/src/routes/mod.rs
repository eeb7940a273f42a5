//! What a file does to routers and HTTP clients, as the frameworks' data describes it.
//!
//! Types cannot tell two routers apart, so this follows values back to where they are made. A
//! value with several origins, as in a loop, is a choice, and each call is read once per outcome.

mod actions;
mod declared;
mod routers;
mod values;
mod views;

use super::session::Session;
use super::ty::DefRef;
use foreword_base::Span;
use foreword_grammars::framework::Framework;
use foreword_graph::FileId;
use foreword_graph::facts::*;
use foreword_graph::links::FileLinks;
use foreword_graph::routes::{Node, Sort, Step, StepFlags};
use rustc_hash::{FxHashMap, FxHashSet};
use values::Call;

/// How many outcomes of one call are read.
const MAX_OUTCOMES: usize = 512;

/// How many routers, mounts, routes and requests one file may give.
const MAX_SAID: usize = 50_000;

/// A router is followed into a function only under a name that ends in one of these.
const ROUTER_WORDS: [&str; 9] = [
    "app",
    "api",
    "route",
    "server",
    "blueprint",
    "bp",
    "fastify",
    "cfg",
    "config",
];

struct Tracer<'t, 's> {
    session: &'t mut Session<'s>,
    links: &'t mut FileLinks,
    choices: Vec<Choice>,
    /// How many more values the current outcome may follow.
    steps_left: u32,
    source: DefId,
    reference: RefId,
    described: FxHashSet<Node>,
    /// The list that each expression of this file stands in.
    lists: Option<FxHashMap<ExprId, ExprId>>,
}

struct Choice {
    at: (FileId, ExprId),
    picked: usize,
    count: usize,
}

/// What a step says, apart from where it stands.
#[derive(Default)]
struct Said<'a> {
    node: Node,
    other: Node,
    method: &'a str,
    path: &'a str,
    flags: StepFlags,
}

/// The last names of all calls that some framework gives a meaning.
pub fn call_names(frameworks: &[Framework]) -> FxHashSet<Key> {
    let tables = frameworks
        .iter()
        .flat_map(|framework| [framework.methods, framework.functions])
        .flatten();
    let names = tables
        .flat_map(|(names, _)| names.split(' '))
        .filter_map(|name| name.rsplit('.').next());
    let callable = frameworks
        .iter()
        .filter(|framework| framework.is_client)
        .map(|framework| framework.name);
    names.chain(callable).map(Key::of).collect()
}

impl<'s> Session<'s> {
    pub fn trace_routes(&mut self, links: &mut FileLinks) {
        let (file, facts) = (self.file, self.facts(self.file));
        let (choices, described, lists, source, reference) = Default::default();
        let mut tracer = Tracer {
            session: self,
            links,
            choices,
            steps_left: 0,
            source,
            reference,
            described,
            lists,
        };
        let mut is_router_name = FxHashMap::default();
        for (index, reference) in facts
            .refs
            .iter()
            .enumerate()
            .filter(|(_, it)| it.role == Role::Call)
        {
            let Some(call) = tracer
                .call_at(file, reference.expr)
                .filter(|call| !call.args.is_empty())
            else {
                continue;
            };
            (tracer.source, tracer.reference) = (reference.owner, RefId::at(index));
            if tracer.session.world.route_calls.contains(&call.name.key) {
                tracer.each_outcome(|tracer| tracer.registration(call));
            }
            for (position, &arg) in call.args.iter().enumerate() {
                let value = if let Expr::Keyword { value, .. } = facts.expr(arg) {
                    value
                } else {
                    arg
                };
                let (Expr::Name { name, .. } | Expr::Member { name, .. }) = facts.expr(value)
                else {
                    continue;
                };
                let may_be_router = || {
                    ROUTER_WORDS
                        .iter()
                        .any(|word| has_word(facts.text(name), word))
                };
                if *is_router_name.entry(name).or_insert_with(may_be_router) {
                    tracer.each_outcome(|tracer| tracer.flow(call, position));
                }
            }
        }
        tracer.reference = RefId::NONE;
        if tracer
            .session
            .family
            .frameworks
            .iter()
            .any(|framework| !framework.decorators.is_empty())
        {
            for (id, def) in facts.symbols() {
                tracer.source = id;
                for &decorator in facts.list(def.decorators) {
                    tracer.each_outcome(|tracer| {
                        tracer.decorator(DefRef { file, def: id }, decorator)
                    });
                }
            }
        }
        tracer.each_outcome(Tracer::file_routes);
    }
}

/// Whether `name` ends in `word`, in either case, or in its plural or agent noun.
fn has_word(name: &str, word: &str) -> bool {
    let stem = name.trim_end_matches(['s', '_']);
    [
        stem,
        stem.strip_suffix('r').unwrap_or(stem),
        stem.strip_suffix("lication").unwrap_or(stem),
    ]
    .iter()
    .any(|stem| {
        stem.len()
            .checked_sub(word.len())
            .is_some_and(|start| stem.as_bytes()[start..].eq_ignore_ascii_case(word.as_bytes()))
    })
}

impl<'s> Tracer<'_, 's> {
    fn each_outcome(&mut self, mut read: impl FnMut(&mut Self) -> Option<()>) {
        self.choices.clear();
        for _ in 0..MAX_OUTCOMES {
            self.session.refuel();
            self.steps_left = values::MAX_STEPS;
            read(self);
            while self
                .choices
                .pop_if(|last| last.picked + 1 >= last.count)
                .is_some()
            {}
            match self.choices.last_mut() {
                Some(last) => last.picked += 1,
                None => return,
            }
        }
    }

    /// One of `options`, and the same one wherever the current outcome meets this expression.
    fn choose<T: Copy>(&mut self, at: (FileId, ExprId), options: &[T]) -> Option<T> {
        if options.len() < 2 {
            return options.first().copied();
        }
        let known = self
            .choices
            .iter()
            .find(|choice| choice.at == at)
            .map(|choice| choice.picked);
        if known.is_none() {
            self.choices.push(Choice {
                at,
                picked: 0,
                count: options.len(),
            });
        }
        options.get(known.unwrap_or(0)).copied()
    }

    fn say(&mut self, sort: Sort, framework: &Framework, said: Said) {
        if self.links.steps.len() == MAX_SAID {
            return;
        }
        let texts = &mut self.links.texts;
        let [framework_name, method, path] = [framework.name, said.method, said.path].map(|text| {
            texts.push_str(text);
            Span::between(texts.len() - text.len(), texts.len())
        });
        let mut flags = said.flags;
        flags.set(StepFlags::KEEPS_SLASH, framework.keeps_slash);
        let (node, other, source, reference) = (said.node, said.other, self.source, self.reference);
        self.links.steps.push(Step {
            sort,
            node,
            other,
            framework: framework_name,
            method,
            path,
            source,
            reference,
            flags,
        });
    }

    fn call_at(&mut self, file: FileId, id: ExprId) -> Option<Call<'s>> {
        let (mut callee, args) = self.session.call_parts(file, id)?;
        let facts = self.session.facts(file);
        while let Expr::Apply { base, .. } = facts.expr(callee) {
            callee = base;
        }
        let receiver = if let Expr::Member { base, .. } = facts.expr(callee) {
            base
        } else {
            ExprId::NONE
        };
        Some(Call {
            file,
            id,
            callee,
            receiver,
            name: facts.name(facts.last_name(id)),
            args: args.list,
        })
    }
}
