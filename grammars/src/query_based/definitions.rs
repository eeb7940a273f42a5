//! Definitions, with their owners, modifiers and parameters.

use super::Description;
use super::captures::{Found, Part};
use super::extract::{Extractor, Frame, Opened};
use super::spelling::{self, Spelling};
use crate::lower::{Lower, UNKNOWN};
use foreword_graph::facts::{Def, DefId, ExprId, Param, ParamFlags, Role};
use foreword_graph::{DefFlags, Kind, Visibility};
use rustc_hash::FxHashSet;
use std::ops::Range;
use tree_sitter::Node;

/// Annotations that make a function a test, in any of the usual frameworks.
const TEST_MARKS: &str = "Fact ParameterizedTest RepeatedTest Test TestCase TestCaseSource TestFactory TestMethod Theory";

/// The parameters of a function that is still open.
pub struct Signature {
    function: DefId,
    /// Where its own parameters stand.
    pub place: Range<usize>,
    /// The text between the commas, if the query captured the list.
    slots: Vec<Range<usize>>,
    /// The place of each type in that list, where the grammar names it.
    types: Vec<Range<usize>>,
    /// Each with where its name stands. Its label takes the place of a default value.
    pub names: Vec<(usize, Param)>,
}

impl Signature {
    /// Gives every slot a parameter, named or not, since their number tells overloads apart.
    pub fn finish(self, out: &mut Lower, language: &Description) {
        let named = |&(_, param): &(usize, Param)| param;
        let mut params = Vec::new();
        let (mut names, mut types) = (self.names.iter().peekable(), self.types.iter().peekable());
        for slot in &self.slots {
            let (text, first) = (
                out.source.get(slot.clone()).unwrap_or_default(),
                params.len(),
            );
            let is_rest = ["...", "vararg ", "params "]
                .iter()
                .any(|mark| text.contains(mark));
            params.extend(std::iter::from_fn(|| names.next_if(|it| it.0 < slot.end)).map(named));
            if params.len() == first && text != "void" {
                let name = out.intern(if is_rest { "..." } else { "_" });
                params.push(Param {
                    name,
                    ..Param::default()
                });
            }
            let ty = types
                .next_if(|it| it.start < slot.end)
                .and_then(|it| out.source.get(it.clone()));
            // In `String names[]` the type is written in two places.
            let ty = ty.filter(|ty| text.ends_with(ty) || !text.ends_with(']'));
            let ty = ty.map_or(UNKNOWN, |ty| compared_type(ty, out, language));
            for param in &mut params[first..] {
                param.ty = ty;
                param.flags.set(ParamFlags::REST, is_rest);
                param
                    .flags
                    .set(ParamFlags::OPTIONAL, text.contains(language.default_mark));
            }
        }
        params.extend(names.map(named));
        out.set_params(self.function, &params);
    }
}

/// The places of the entries of a list that commas separate.
pub fn entries(list: Node) -> Vec<Range<usize>> {
    let (mut entries, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for child in list
        .children(&mut list.walk())
        .filter(|child| !child.is_extra())
    {
        match (child.kind(), entries.last_mut().filter(|_| is_open)) {
            ("," | "(" | ")", _) => is_open = false,
            (_, Some(entry)) => entry.end = child.end_byte(),
            (_, None) => {
                entries.push(child.byte_range());
                is_open = true;
            }
        }
    }
    entries
}

/// A type's spelling, which tells overloads apart and is never resolved.
fn compared_type(text: &str, out: &mut Lower, language: &Description) -> ExprId {
    let package = language
        .is_structural
        .then(|| out.text(out.def(DefId::FILE).qualifier));
    let plain = spelling::plain_type(text, package);
    out.builtin(&plain)
}

fn types_in(list: Node) -> Vec<Range<usize>> {
    let mut cursor = list.walk();
    let types = list
        .named_children(&mut cursor)
        .filter_map(|it| it.child_by_field_name("type"));
    types.map(|it| it.byte_range()).collect()
}

impl<'s> Extractor<'s> {
    pub fn package(&mut self, node: Node) {
        if let Some(Spelling { names, .. }) = spelling::read(self.text(node)) {
            self.out.def_mut(DefId::FILE).qualifier = self.out.intern(&names.join("."));
        }
    }

    pub fn define(&mut self, mut kind: Kind, found: &Found) {
        let (node, name_node) = (found.node, found.name());
        let end = node.end_byte();
        if kind == Kind::Object {
            let object = self.out.hidden(kind);
            self.enter_definition(object, end, None);
            return found
                .part(Part::Of)
                .into_iter()
                .for_each(|base| self.inherit(base));
        }
        let (mut path, name) = match name_node.child_count() {
            0 => (Vec::new(), self.text(name_node)),
            _ => match spelling::split_defined(self.text(name_node)) {
                // Such as a setter's `name=`, or an operator.
                (path, name)
                    if path.is_empty() && self.text(name_node).ends_with('=')
                        || name.is_empty() =>
                {
                    (path, self.text(name_node))
                }
                split => split,
            },
        };
        if name.is_empty() {
            return;
        }
        // In `var a, b`, the second is no part of the first.
        let is_sibling = self.last_variable == Some((node.id(), self.out.scope));
        if let Some(frame) = self.frames.pop_if(|_| is_sibling) {
            self.close(frame);
        }
        if !self.out.in_function() {
            self.used = FxHashSet::default();
        }
        if let Some(owner) = found.part(Part::Owner) {
            let text = self.text(owner);
            path = spelling::read(text)
                .map_or_else(|| vec![spelling::declared_name(text)], |it| it.names);
        }
        if kind.is_function() && !path.is_empty() {
            self.enter_block(std::mem::take(&mut path), node);
        }
        let around = self.out.scope_kind();
        let is_member = around.is_class_like() || matches!(around, Kind::Impl | Kind::Object);
        if kind == Kind::Function && is_member {
            kind = Kind::Method;
        }
        let mut def = self
            .out
            .symbol(kind, name, name_node.byte_range(), node.byte_range());
        let body = found
            .part(Part::Body)
            .or_else(|| node.child_by_field_name("body"));
        let head_end = body.map_or(end, |body| body.start_byte());
        if kind.is_function() || body.is_some() {
            def.signature_hash = self.out.hash(name_node.end_byte()..head_end);
        }
        self.apply_modifiers(&mut def, found, name, is_member);
        def.flags
            .set(DefFlags::ABSTRACT, kind.is_function() && body.is_none());
        let is_prototype = kind == Kind::Function && body.is_none();
        def.flags.set(
            DefFlags::CONDITIONAL,
            is_prototype && self.is_conditional(node),
        );
        if kind == Kind::Impl {
            def.ty = self.path_expr(&[&path[..], &[name]].concat());
        } else if !path.is_empty() {
            def.qualifier = self.out.intern(&path.join("."));
        }
        if let Some(result) = node
            .child_by_field_name("result")
            .filter(|_| is_member && self.language.is_structural)
        {
            let types = if self.text(result).starts_with('(') {
                types_in(result)
            } else {
                vec![result.byte_range()]
            };
            let types: Vec<_> = types
                .into_iter()
                .filter_map(|it| self.out.source.get(it))
                .collect();
            def.returned = compared_type(&types.join(","), &mut self.out, self.language);
        }
        let id = self.out.define(def);
        self.last_variable =
            matches!(kind, Kind::Variable | Kind::Constant).then_some((node.id(), id));
        let list = found.part(Part::Parameters);
        let compares_types =
            is_member && (self.language.has_overloads || self.language.is_structural);
        let signature = (kind.is_function() || kind == Kind::Macro).then(|| Signature {
            function: id,
            place: list.map_or(name_node.end_byte()..head_end, |list| list.byte_range()),
            slots: list.map_or(Vec::new(), entries),
            types: list.filter(|_| compares_types).map_or(Vec::new(), types_in),
            names: Vec::new(),
        });
        // What a `typedef` declares on the way belongs to the scope around it.
        let is_wrapper = kind == Kind::Type && body.is_none();
        self.enter_definition(id, if is_wrapper { 0 } else { end }, signature);
        if kind == Kind::Impl {
            self.out.refer(def.ty, Role::Attaches, def.name_line);
        } else if let Some(ty) = found.part(Part::Of) {
            self.out.def_mut(id).ty = self.used_type(ty);
        }
    }

    fn enter_definition(&mut self, def: DefId, end: usize, signature: Option<Signature>) {
        let opened = Opened::Definition(self.out.enter(def), signature);
        self.frames.push(Frame { end, opened });
    }

    /// Methods of one type that follow each other share a block, as if it were written out.
    fn enter_block(&mut self, owner: Vec<&'s str>, method: Node) {
        let (scope, place) = (self.out.scope, method.byte_range());
        let name = owner.last().copied().unwrap_or_default();
        let mut def = self
            .out
            .symbol(Kind::Impl, name, place.start..place.start, place.clone());
        let last = self.last_block.take().filter(|(block, newest, path)| {
            let defs = self.out.defs_mut();
            let is_adjacent = defs[*newest..].iter().skip(1).all(|it| it.parent >= *block);
            *path == owner && defs[block.index()].parent == scope && is_adjacent
        });
        let block = match last {
            Some((block, ..)) => {
                self.out.def_mut(block).last_line = def.last_line;
                self.enter_definition(block, place.end, None);
                block
            }
            None => {
                (def.ty, def.body_hash) = (self.path_expr(&owner), 0);
                let block = self.out.define(def);
                self.enter_definition(block, place.end, None);
                self.out.refer(def.ty, Role::Attaches, def.first_line);
                block
            }
        };
        self.last_block = Some((block, self.out.defs_mut().len() - 1, owner));
    }

    fn apply_modifiers(&self, def: &mut Def, found: &Found, name: &str, is_member: bool) {
        let head = self
            .out
            .source
            .get(found.node.start_byte()..found.name().start_byte());
        let head = head.unwrap_or_default();
        let words = || head.split(|it: char| it.is_whitespace() || it == ']');
        let has = |wanted: &[&str]| words().any(|word| wanted.contains(&word));
        let is_static = has(&["static"]);
        def.visibility = if has(&["public", "open"]) && !has(&["private", "protected", "internal"])
        {
            Visibility::Public
        } else if has(&["protected", "internal"]) {
            Visibility::Restricted
        } else if has(&["private", "fileprivate", "local"])
            || found.part(Part::Private).is_some()
            || is_static && !is_member && self.language.static_is_private
            || self.out.in_function()
        {
            Visibility::Private
        } else if self.out.scope_kind() == Kind::Interface {
            self.out.def(self.out.scope).visibility
        } else {
            (self.language.visibility)(name, is_member)
        };
        let in_statics = matches!(
            self.frames.last(),
            Some(Frame {
                opened: Opened::Statics,
                ..
            })
        );
        let is_static = is_static && is_member || in_statics || found.part(Part::Static).is_some();
        def.flags.set(DefFlags::STATIC, is_static);
        let is_test_mark = |after: &str| {
            let name = after
                .split(|it: char| !it.is_alphanumeric())
                .next()
                .unwrap_or_default();
            TEST_MARKS.split(' ').any(|mark| mark == name)
        };
        if def.kind.is_function() && head.split(['@', '[']).skip(1).any(is_test_mark) {
            def.flags |= DefFlags::TEST | DefFlags::TEST_CASE;
        }
    }
}
