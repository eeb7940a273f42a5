//! Binds the parameters, local variables, fields and type parameters of a query-based language.

use super::captures::{Construct, Match, Part};
use super::extract::{Extractor, Opened, PendingBinding, Variable};
use super::spelling;
use crate::lower::UNKNOWN;
use foreword_graph::Kind;
use foreword_graph::facts::{BindingFlags, DefId, Param, Space, TextId};
use tree_sitter::Node;

impl<'s> Extractor<'s> {
    pub fn variable(&mut self, matched: &Match) {
        let text = self.variable_name(matched.node);
        let name = self.out.intern(text);
        let value_node = matched.part(Part::Value);
        let scope = self.out.scope;

        // A variable in the outline is defined already, and only its value is new.
        let around = self.out.def(scope);
        if around.kind == Kind::Variable && around.name == name {
            self.note_initialiser(Variable::Definition(scope), value_node);
            return;
        }

        if matched.construct == Construct::Parameter {
            self.add_to_parameter_list(name, matched);
        }
        let ty = matched
            .part(Part::Of)
            .map_or(UNKNOWN, |node| self.used_type(node));
        let value = value_node.map_or(UNKNOWN, |node| self.operand(node));

        let is_local = matches!(self.innermost(), Some(Opened::Block(_)))
            || self.out.scope_kind().is_function();
        let index = self.out.bindings().len();
        let binding = match matched.construct {
            Construct::Generic => self
                .out
                .bind_in(scope, name, Space::TYPE, BindingFlags::LEXICAL),
            Construct::Field => {
                let Some(class) = self.enclosing_class() else {
                    return;
                };
                self.out.bind_member(class, text, Space::VALUE)
            }
            _ if is_local || self.language.rebinds => {
                self.out.bind(name, Space::VALUE, BindingFlags::LEXICAL)
            }
            _ => self.out.bind_member(scope, text, Space::VALUE),
        };
        binding.ty = ty;
        binding.value = value;

        if is_local && matches!(matched.construct, Construct::Parameter | Construct::Local) {
            self.used.insert(text);
        }
        // In `client := client.New()`, the second name is still the outer one.
        if is_local
            && !self.language.rebinds
            && let Some(value_node) = value_node
        {
            self.not_yet_in_scope.push(PendingBinding {
                value_end: value_node.end_byte(),
                binding: index,
            });
        }
        self.note_initialiser(Variable::Binding(index), value_node);
    }

    fn variable_name(&self, node: Node) -> &'s str {
        let text = self.text(node);
        if node.child_count() > 0 {
            return spelling::declared_name(text);
        }
        // Ruby names an attribute by a symbol, as in `attr_reader :total`.
        text.trim_start_matches(':')
    }

    /// Adds a parameter to the signature of the function around it, unless it is a lambda's.
    fn add_to_parameter_list(&mut self, name: TextId, matched: &Match) {
        let offset = matched.node.start_byte();
        let label = matched
            .part(Part::Label)
            .map(|node| self.text(node).trim_matches('`'));
        let innermost = self.frames.last_mut().map(|frame| &mut frame.opened);
        let Some(Opened::Definition(_, Some(parameters))) = innermost else {
            return;
        };
        if !parameters.range.contains(&offset) {
            return;
        }

        let param = Param {
            name,
            default: label.map_or(UNKNOWN, |label| self.out.builtin(label)),
            ..Param::default()
        };
        parameters.captured.push((offset, param));
    }

    fn enclosing_class(&self) -> Option<DefId> {
        self.out
            .scopes()
            .find(|(_, def)| def.kind.is_class_like() || def.kind == Kind::Object)
            .map(|(id, _)| id)
    }

    fn note_initialiser(&mut self, variable: Variable, value: Option<Node>) {
        if let Some(value) = value {
            self.initialisers.push((variable, value.byte_range()));
        }
    }
}
