//! The parameters of a function, with as much of their types as tells overloads apart.

use super::description::Description;
use super::spelling;
use crate::lower::{Lower, UNKNOWN};
use foreword_graph::facts::{DefId, ExprId, Param, ParamFlags};
use std::ops::Range;
use tree_sitter::Node;

/// What marks a parameter that takes any number of arguments, in any of the languages.
const VARIADIC_MARKS: [&str; 2] = ["...", "vararg "];

/// The parameters of a function, collected while the sweep is inside it.
pub struct ParameterList {
    pub function: DefId,
    /// Where the function's own parameters stand, as against those of a lambda in its body.
    pub range: Range<usize>,
    /// The text between the commas, if the query captured the list.
    pub slots: Vec<Range<usize>>,
    /// The types in that list, if the language compares them and the grammar names them.
    pub types: Vec<Range<usize>>,
    /// Each `@parameter` so far, with its offset. Its label is stored as its default value.
    pub captured: Vec<(usize, Param)>,
}

impl ParameterList {
    /// Stores the parameters. Every slot gets one, named or not, since their number tells
    /// overloads apart.
    pub fn finish(self, out: &mut Lower, language: &Description) {
        let mut params = Vec::new();
        let mut captured = self.captured.into_iter().peekable();
        let mut types = self.types.into_iter().peekable();

        for slot in self.slots {
            let text = out.source.get(slot.clone()).unwrap_or_default();
            let flags = flags_of(text, language);
            let is_variadic = flags.contains(ParamFlags::REST);

            let first_of_slot = params.len();
            while let Some((_, param)) = captured.next_if(|(offset, _)| *offset < slot.end) {
                params.push(param);
            }
            if params.len() == first_of_slot && text != "void" {
                let name = out.intern(if is_variadic { "..." } else { "_" });
                params.push(Param {
                    name,
                    ..Param::default()
                });
            }

            let type_range = types.next_if(|range| range.start < slot.end);
            let ty = match type_range.and_then(|range| out.source.get(range)) {
                // In `String names[]` the type is written in two places, and stays unknown.
                Some(written) if text.ends_with(written) || !text.ends_with(']') => {
                    comparable_type(written, out)
                }
                _ => UNKNOWN,
            };
            for param in &mut params[first_of_slot..] {
                param.ty = ty;
                param.flags = flags;
            }
        }

        // Without a list, a parameter reaches to the next one.
        while let Some((start, mut param)) = captured.next() {
            if language.has_overloads {
                let end = captured.peek().map_or(self.range.end, |&(next, _)| next);
                let text = out.source.get(start..end).unwrap_or_default();
                param.flags = flags_of(text, language);
            }
            params.push(param);
        }
        out.set_params(self.function, &params);
    }
}

fn flags_of(parameter: &str, language: &Description) -> ParamFlags {
    let is_variadic = VARIADIC_MARKS.iter().any(|mark| parameter.contains(mark));
    let is_optional = parameter.contains(language.default_mark);
    let mut flags = ParamFlags::empty();
    flags.set(ParamFlags::REST, is_variadic);
    flags.set(ParamFlags::OPTIONAL, is_optional);
    flags
}

/// The range of each entry of a list in which commas separate them.
pub fn entries(list: Node) -> Vec<Range<usize>> {
    let mut entries = Vec::new();
    let mut current: Option<Range<usize>> = None;
    for child in list.children(&mut list.walk()) {
        if child.is_extra() {
            continue;
        }
        if matches!(child.kind(), "," | "(" | ")") {
            entries.extend(current.take());
            continue;
        }
        let entry = current.get_or_insert(child.byte_range());
        entry.end = child.end_byte();
    }
    entries.extend(current);
    entries
}

/// The range of the field `type` of each entry of a list.
pub fn types_in(list: Node) -> Vec<Range<usize>> {
    list.named_children(&mut list.walk())
        .filter_map(|entry| entry.child_by_field_name("type"))
        .map(|ty| ty.byte_range())
        .collect()
}

/// A type as mere text, which is compared with that of another signature and never resolved.
fn comparable_type(text: &str, out: &mut Lower) -> ExprId {
    out.builtin(&spelling::normal_type(text))
}
