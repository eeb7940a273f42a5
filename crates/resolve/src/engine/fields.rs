//! Finds the reads and writes of fields, properties and members of enums.
//!
//! This is a pass of its own, after that for calls. It finds most types memoized, and cannot use up
//! the steps that a call needs.

use super::links::without_type_arguments;
use super::members::MemberQuery;
use super::resolver::{List, Resolver};
use super::ty::{DefRef, Hit, Hits, Ty};
use foreword_graph::facts::{DefId, Expr, ExprId, RefId, Role, Space};
use foreword_graph::links::{FileLinks, LinkedEdge};
use foreword_graph::{DefFlags, EdgeKind, Kind};

/// Fields and properties, each once.
pub(super) type Fields<'s> = List<'s, DefRef>;

impl<'s> Resolver<'s> {
    /// Adds the file's accesses to `links`, and the edges between fields that are one in an object.
    pub(super) fn link_fields(&mut self, links: &mut FileLinks) {
        let facts = self.facts(self.file);
        for (index, reference) in facts.refs.iter().enumerate() {
            self.start_reference();
            let id = RefId::at(index);
            let mut add = |kind, fields: &[DefRef]| {
                let edges = fields.iter().map(|&to| edge(reference.owner, id, kind, to));
                links.edges.extend(edges);
            };

            match reference.role {
                Role::Extends | Role::Implements | Role::Attaches => {}
                Role::Call => {
                    let hits = self.hits_of_callee(reference.expr);
                    let mut called = self.fields_among(hits);
                    // A call of a method or a property has its edge already.
                    called.retain(|&field| self.kind(field).is_field());
                    add(self.access_by_call(reference.expr, hits), &called);
                    add(
                        EdgeKind::Writes,
                        &self.positional_fields(reference.expr, hits),
                    );
                }
                Role::Initializes => add(EdgeKind::Writes, &self.initialized(reference.expr)),
                _ if self.enum_behind_name(id).is_some() => {}
                role => {
                    let named = without_type_arguments(facts, reference.expr);
                    let hits = self.hits(self.file, named);
                    let mut fields = self.fields_among(hits);
                    // `title` in `@title.setter` is the property itself, and not its value.
                    if matches!(facts.expr(named), Expr::Name { .. })
                        && !self.semantics.properties_have_bare_names()
                    {
                        fields.retain(|&field| self.kind(field) != Kind::Property);
                    }
                    add(role.access(), &fields);
                    if hits.is_empty() && role != Role::Import && self.is_member_of_value(named) {
                        links.untyped_accesses.push(id);
                    }
                }
            }
        }

        for (id, _) in facts.fields() {
            self.start_reference();
            for inherited in self.inherited_fields(DefRef::new(self.file, id)) {
                let link = edge(id, RefId::NONE, EdgeKind::Overrides, inherited);
                links.edges.push(link);
            }
        }
    }

    /// The enum that a reference means, though a member has its name too. In C#, `State.Paid` is
    /// such a reference in a class with the property `State State`.
    pub(super) fn enum_behind_name(&mut self, id: RefId) -> Option<DefRef> {
        if !self.semantics.properties_have_bare_names() {
            return None;
        }
        let facts = self.facts(self.file);
        let written = facts.refs[id.index()].expr;
        let access = facts.refs.get(id.index() + 1)?.expr;
        let (Expr::Name { name, .. }, Expr::Member { base, .. }) =
            (facts.expr(written), facts.expr(access))
        else {
            return None;
        };
        if base != written {
            return None;
        }
        let Ty::Instance(class, _) = self.eval(self.file, written) else {
            return None;
        };
        let is_namesake = self.kind(class) == Kind::Enum
            && !self.is_in_stub(class)
            && self.facts(class.file).name(self.def(class).name) == facts.name(name);
        is_namesake.then_some(class)
    }

    /// What a call does to the field that its callee stands for. Only a generated setter writes.
    fn access_by_call(&mut self, call: ExprId, callee: Hits<'s>) -> EdgeKind {
        let is_generated = callee.iter().any(|hit| {
            let method = hit.definition();
            method.is_some_and(|method| self.kind(method) == Kind::Signature)
        });
        let parts = self.call_parts(self.file, call);
        let has_argument = parts.is_some_and(|(_, args)| !args.list.is_empty());
        if is_generated && has_argument && self.packaged.is_some() {
            EdgeKind::Writes
        } else {
            EdgeKind::Reads
        }
    }

    pub(super) fn hits_of_callee(&mut self, call: ExprId) -> Hits<'s> {
        let Some((callee, _)) = self.call_parts(self.file, call) else {
            return &[];
        };
        let callee = without_type_arguments(self.facts(self.file), callee);
        self.hits(self.file, callee)
    }

    /// The repository's fields and properties among `hits`.
    pub(super) fn fields_among(&mut self, hits: Hits<'s>) -> Fields<'s> {
        let mut fields = self.list();
        for hit in hits {
            let Hit::Bound { file, binding, .. } = *hit else {
                continue;
            };
            let declared = binding.field.get().map(|field| DefRef::new(file, field));
            let property = || {
                hit.definition()
                    .filter(|&def| self.kind(def) == Kind::Property)
            };
            if let Some(field) = declared.or_else(property)
                && !self.is_in_stub(field)
                && !fields.contains(&field)
            {
                fields.push(field);
            }
        }
        fields
    }

    /// Whether `expr` is a member of something that may be any object, unlike a module or a class.
    fn is_member_of_value(&mut self, expr: ExprId) -> bool {
        let Expr::Member { base, space, .. } = self.facts(self.file).expr(expr) else {
            return false;
        };
        space.intersects(Space::VALUE | Space::FIELD)
            && !matches!(
                self.eval(self.file, base),
                Ty::Module(_) | Ty::Folder(_) | Ty::Package(_) | Ty::Meta(_)
            )
    }

    /// The nearest field or property of the same name that each base of a field's class has.
    fn inherited_fields(&mut self, field: DefRef) -> Fields<'s> {
        let def = self.def(field);
        let class = field.with(def.parent);
        let mut inherited = self.list();
        let can_inherit = matches!(self.kind(class), Kind::Class | Kind::Interface)
            && self.semantics.fields_override();
        if !can_inherit || !self.has_bases(class) {
            return inherited;
        }

        let name = self.facts(field.file).name(def.name);
        for &base in self.bases(class) {
            let query = if def.flags.contains(DefFlags::STATIC) {
                MemberQuery::on_type(field.file, base, name, Space::VALUE)
            } else {
                MemberQuery::on_instance(field.file, base, name, Space::VALUE)
            };
            let hits = self.lookup(base, query);
            inherited.extend(self.fields_among(hits));
        }
        inherited.retain(|&other| other != field);
        inherited
    }
}

fn edge(source: DefId, reference: RefId, kind: EdgeKind, target: DefRef) -> LinkedEdge {
    LinkedEdge {
        source,
        reference,
        kind,
        file: target.file,
        target: target.def,
    }
}
