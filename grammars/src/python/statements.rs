//! Statements: assignments, and the control flow that decides which of them reach a use.

use super::{Extractor, K, Node, last_name};
use crate::lower::UNKNOWN;
use crate::syntax::Field;
use foreword_graph::facts::*;

impl Extractor<'_> {
    pub(super) fn statements(&mut self, node: Node) {
        node.children().for_each(|child| self.statement(child));
    }

    pub(super) fn body(&mut self, node: Option<Node>) {
        node.into_iter().for_each(|node| self.statements(node));
    }

    pub(super) fn statement(&mut self, node: Node) {
        match node.kind() {
            K::ExpressionStatement => {
                // A string that stands alone is documentation.
                node.children()
                    .filter(|child| child.kind() != K::String)
                    .for_each(|child| {
                        self.expr(child);
                    });
            }
            K::FunctionDefinition | K::ClassDefinition => self.definition(node, node),
            K::DecoratedDefinition => match node.field(Field::Definition) {
                Some(definition) => self.definition(definition, node),
                None => self.statements(node),
            },
            K::ImportStatement => self.import(node),
            K::ImportFromStatement | K::FutureImportStatement => self.import_from(node),
            K::TypeAliasStatement => self.type_alias(node),
            K::ReturnStatement => {
                let value = self.optional(node.first());
                self.out.returning(value);
            }
            K::IfStatement => self.conditional(node),
            K::ForStatement | K::WhileStatement => self.repeated(node),
            K::TryStatement => self.guarded(node),
            K::WithStatement => self.with(node),
            K::MatchStatement => self.matching(node),
            K::AssertStatement => {
                self.statements(node);
                node.first()
                    .into_iter()
                    .for_each(|test| self.assume(test, true));
            }
            K::GlobalStatement | K::NonlocalStatement => {
                let (scope, is_global) = (self.out.scope, node.kind() == K::GlobalStatement);
                let names = node
                    .children()
                    .map(|name| (scope, Key::of(name.text()), is_global));
                self.outer_names.extend(names);
            }
            _ => _ = self.expr(node),
        }
    }

    /// Lowers a branch, and adds its assignments to `reaching` unless it never runs on.
    fn branch(
        &mut self,
        body: Option<Node>,
        reaching: &mut Vec<BindingId>,
        first: impl FnOnce(&mut Self),
    ) {
        let branch = self.out.open();
        first(self);
        self.body(body);
        let closed = self.out.close(branch);
        if !body.is_some_and(leaves_function) {
            reaching.extend(closed);
        }
    }

    fn conditional(&mut self, node: Node) {
        let mut reaching = Vec::new();
        let whole = self.out.open();
        let mut refuted = Vec::new();
        let mut all_left = true;
        for clause in std::iter::once(node).chain(node.fields(Field::Alternative)) {
            let test = clause.field(Field::Condition);
            self.optional(test);
            let body = clause
                .field(Field::Consequence)
                .or(clause.field(Field::Body));
            let outer = self.type_checking;
            self.type_checking |= test.is_some_and(|test| last_name(test) == "TYPE_CHECKING");
            self.branch(body, &mut reaching, |this| {
                test.into_iter().for_each(|test| this.assume(test, true))
            });
            self.type_checking = outer;
            all_left &= body.is_some_and(ends_early);
            if let Some(test) = test {
                self.assume(test, false);
                refuted.extend(all_left.then_some(test));
            }
        }
        self.out.widen(whole);
        self.out.resume(&reaching);
        refuted
            .into_iter()
            .for_each(|test| self.assume(test, false));
    }

    fn repeated(&mut self, node: Node) {
        let items = self.optional(node.field(Field::Right));
        let test = node.field(Field::Condition);
        self.optional(test);
        let branch = self.out.open();
        test.into_iter().for_each(|test| self.assume(test, true));
        if let Some(target) = node.field(Field::Left) {
            let item = self.element(node, items);
            self.assign(target, item, UNKNOWN);
        }
        self.body(node.field(Field::Body));
        let mut reaching = self.out.close(branch);
        self.out.resume(&reaching);
        reaching.clear();
        let otherwise = node
            .field(Field::Alternative)
            .and_then(|clause| clause.field(Field::Body));
        self.branch(otherwise, &mut reaching, |_| {});
        self.out.resume(&reaching);
    }

    /// What a `for` statement or clause takes from `items`.
    pub(super) fn element(&mut self, node: Node, items: ExprId) -> ExprId {
        if node.has("async") {
            let iterator = self.out.implied_call(items, "__aiter__", &[]);
            let next = self.out.implied_call(iterator, "__anext__", &[]);
            return self.out.around(next, Expr::Await);
        }
        self.out.around(items, Expr::Element)
    }

    fn guarded(&mut self, node: Node) {
        let mut reaching = Vec::new();
        for clause in node.children() {
            match clause.kind() {
                K::ExceptClause => self.branch(clause.child(K::Block), &mut reaching, |this| {
                    this.caught(clause)
                }),
                K::Block => self.statements(clause),
                // What follows `else` overrides the body's assignments, but not the handlers'.
                K::ElseClause => self.branch(clause.child(K::Block), &mut reaching, |_| {}),
                _ => {
                    self.out.resume(&std::mem::take(&mut reaching));
                    self.statements(clause);
                }
            }
        }
        self.out.resume(&reaching);
    }

    fn caught(&mut self, clause: Node) {
        for value in clause.fields(Field::Value) {
            let aliased = (value.kind() == K::AsPattern).then_some(value);
            let pattern = self.optional(aliased.map_or(Some(value), Node::first));
            let alias = aliased.unwrap_or(clause).field(Field::Alias);
            if let Some(alias) = alias {
                let error = self.out.add(Expr::Matched {
                    value: UNKNOWN,
                    pattern,
                });
                self.assign(alias.first().unwrap_or(alias), error, UNKNOWN);
            }
        }
    }

    fn with(&mut self, node: Node) {
        let items = node
            .child(K::WithClause)
            .into_iter()
            .flat_map(Node::children);
        for mut item in items.filter_map(Node::first) {
            while let (K::ParenthesizedExpression, Some(inner)) = (item.kind(), item.first()) {
                item = inner;
            }
            let alias = item
                .field(Field::Alias)
                .filter(|_| item.kind() == K::AsPattern);
            let manager = self.optional(if alias.is_some() {
                item.first()
            } else {
                Some(item)
            });
            let Some(alias) = alias else { continue };
            let entered = if node.has("async") {
                let entering = self.out.implied_call(manager, "__aenter__", &[]);
                self.out.around(entering, Expr::Await)
            } else {
                self.out.implied_call(manager, "__enter__", &[])
            };
            self.assign(alias.first().unwrap_or(alias), entered, UNKNOWN);
        }
        self.body(node.field(Field::Body));
    }

    fn matching(&mut self, node: Node) {
        let subjects: Vec<_> = node.fields(Field::Subject).collect();
        let values: Vec<_> = subjects.iter().map(|&subject| self.expr(subject)).collect();
        let only = (subjects.len() == 1).then(|| (subjects[0], values[0]));
        let mut reaching = Vec::new();
        for case in node
            .inside(Field::Body)
            .filter(|case| case.kind() == K::CaseClause)
        {
            self.branch(case.field(Field::Consequence), &mut reaching, |this| {
                let patterns = case
                    .children()
                    .filter(|child| child.kind() == K::CasePattern);
                let only = only.filter(|_| patterns.clone().count() == 1);
                for pattern in patterns {
                    let matched =
                        this.case_pattern(pattern, only.map_or(UNKNOWN, |(_, value)| value));
                    only.into_iter()
                        .for_each(|(subject, _)| this.out.narrow(subject, matched));
                }
                this.optional(case.field(Field::Guard));
            });
        }
        self.out.resume(&reaching);
    }

    /// Binds the names of a pattern, and gives `value` as it is known to be if it matches.
    fn case_pattern(&mut self, node: Node, value: ExprId) -> ExprId {
        let mut children = node.children();
        match node.kind() {
            K::CasePattern => children
                .next()
                .map_or(value, |inner| self.case_pattern(inner, value)),
            K::Identifier => self.captured(node, value),
            K::DottedName if !node.text().contains('.') => self.captured(node, value),
            K::DottedName => {
                self.expr(node);
                value
            }
            K::AsPattern => children.fold(value, |value, child| self.case_pattern(child, value)),
            K::UnionPattern => {
                let options: Vec<_> = children
                    .map(|child| self.case_pattern(child, value))
                    .collect();
                self.out.either(&options)
            }
            K::ClassPattern => {
                let pattern = self.optional(children.next());
                let matched = self.out.add(Expr::Matched { value, pattern });
                for child in children.filter_map(Node::first) {
                    let keyword = child.first().filter(|_| child.kind() == K::KeywordPattern);
                    let field = keyword
                        .map_or(UNKNOWN, |name| self.out.member(matched, name, Space::VALUE));
                    let inner = if keyword.is_some() {
                        child.children().nth(1)
                    } else {
                        Some(child)
                    };
                    inner
                        .into_iter()
                        .for_each(|inner| _ = self.case_pattern(inner, field));
                }
                matched
            }
            kind => {
                for (index, child) in children.enumerate() {
                    let item = match kind {
                        K::ListPattern | K::TuplePattern => self.item(value, index),
                        _ => UNKNOWN,
                    };
                    self.case_pattern(child, item);
                }
                value
            }
        }
    }

    fn captured(&mut self, name: Node, value: ExprId) -> ExprId {
        self.assign_name(name, value, UNKNOWN, DefId::NONE);
        value
    }

    pub(super) fn item(&mut self, base: ExprId, index: usize) -> ExprId {
        self.out.around(base, |base| Expr::Item {
            base,
            index: index as u32,
        })
    }
}

fn leaves_function(block: Node) -> bool {
    block
        .children()
        .last()
        .is_some_and(|last| matches!(last.kind(), K::ReturnStatement | K::RaiseStatement))
}

fn ends_early(block: Node) -> bool {
    let jumps = |last: Node| matches!(last.kind(), K::ContinueStatement | K::BreakStatement);
    leaves_function(block) || block.children().last().is_some_and(jumps)
}
