//! Compares a call with a function's parameters, and one function's parameters with another's.
//!
//! Types are compared by their spelling. The extractor stores such a spelling, and the label of an
//! argument or a parameter, as an [`Expr::Builtin`].

use super::lookup::Lookup;
use super::table::Entry;
use foreword_grammars::Language;
use foreword_graph::FileId;
use foreword_graph::facts::{
    BindingFlags, Expr, ExprId, Exprs, Facts, Key, Param, ParamFlags, Space,
};

/// What is known of a call's arguments.
pub struct CallShape<'t> {
    /// The file in which the call stands.
    pub file: FileId,
    /// None if the extractor could not tell.
    pub argument_count: Option<usize>,
    pub arguments: &'t [ExprId],
    /// In a language whose arguments have labels.
    pub labels: Vec<&'t str>,
}

impl<'t> CallShape<'t> {
    pub fn of(file: FileId, facts: Facts<'t>, args: Exprs) -> Self {
        let args = facts.list(args);
        // The labels follow the arguments.
        let labels: Vec<_> = args
            .iter()
            .filter_map(|&arg| spelling(facts, arg))
            .collect();
        let arguments = &args[..args.len() - labels.len()];
        let is_spread = |&arg: &ExprId| matches!(facts.expr(arg), Expr::Spread(_));
        Self {
            file,
            argument_count: (!arguments.iter().any(is_spread)).then_some(arguments.len()),
            arguments,
            labels,
        }
    }
}

impl<'t> Lookup<'t> {
    /// Whether a function takes this many arguments. Any function does if the count is unknown.
    pub fn takes_argument_count(&mut self, function: Entry, count: Option<usize>) -> bool {
        let facts = self.facts(function.file);
        let Some(count) = count else {
            return true;
        };
        let params = facts.params(facts.def(function.def));
        let required = params.iter().filter(|param| param.flags.is_empty()).count();
        count >= required && (count <= params.len() || params.iter().any(is_rest))
    }

    /// Drops the functions that the call cannot mean: those that are out of its reach, lack a label
    /// which it gives, or take other types.
    pub fn keep_fitting(&mut self, entries: &mut Vec<Entry>, shape: &CallShape) {
        entries.retain(|&entry| match self.def(entry) {
            Some(def) if def.kind.is_function() => {
                let facts = self.table.facts(entry.file);
                let has_label = |label| {
                    facts
                        .params(def)
                        .iter()
                        .any(|param| label_of(facts, param) == label)
                };
                shape.labels.iter().copied().all(has_label)
                    && self.reaches(shape.file, entry)
                    && !self.refuses_an_argument(entry, shape)
            }
            _ => true,
        });
    }

    /// Whether two functions are known to take different parameters.
    pub fn params_differ(&mut self, one: Entry, other: Entry) -> bool {
        let one_def = self.def(one);
        let other_def = self.def(other);
        let (Some(one_def), Some(other_def)) = (one_def, other_def) else {
            return false;
        };
        let one_params = self.facts(one.file).params(one_def);
        let other_params = self.facts(other.file).params(other_def);
        if one_params.len() != other_params.len() {
            return true;
        }

        one_params
            .iter()
            .zip(other_params)
            .any(|(one_param, other_param)| {
                self.types_differ((one, one_param.ty), (other, other_param.ty))
            })
    }

    /// Whether two types are known to differ. Each comes with the function in which it is written.
    fn types_differ(&mut self, one: (Entry, ExprId), other: (Entry, ExprId)) -> bool {
        match (self.concrete_spelling(one), self.concrete_spelling(other)) {
            (Some(one), Some(other)) => one != other,
            _ => false,
        }
    }

    /// None for a type that mentions a type parameter, which may stand for any type.
    fn concrete_spelling(&mut self, (function, ty): (Entry, ExprId)) -> Option<&'t str> {
        let facts = self.facts(function.file);
        // Java's facts have a few built-in types in this form, whose names are no spellings.
        let is_spelt = matches!(
            self.table.source(function.file).language,
            Language::QueryBased(_)
        );
        let spelling = spelling(facts, ty).filter(|_| is_spelt)?;
        let is_generic = spelling
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .any(|word| !word.is_empty() && is_type_parameter(facts, function, word));
        (!is_generic).then_some(spelling)
    }
}

/// Whether a function, or a scope around it, has a type parameter of this name.
fn is_type_parameter(facts: Facts, function: Entry, name: &str) -> bool {
    let key = Key::of(name);
    std::iter::successors(Some(function.def), |&scope| facts.def(scope).parent.get())
        .flat_map(|scope| facts.bindings_of(scope, key).of(facts.bindings))
        .any(|binding| binding.space == Space::TYPE && !binding.flags.contains(BindingFlags::ALIAS))
}

fn spelling(facts: Facts<'_>, expr: ExprId) -> Option<&str> {
    match facts.expr(expr) {
        Expr::Builtin { name } => Some(facts.text(name)),
        _ => None,
    }
}

/// The label by which a call names a parameter. One that differs from the parameter's name is
/// stored in place of the default value.
fn label_of<'t>(facts: Facts<'t>, param: &Param) -> &'t str {
    spelling(facts, param.default).unwrap_or_else(|| facts.text(param.name).trim_matches('`'))
}

fn is_rest(param: &Param) -> bool {
    param.flags.contains(ParamFlags::REST)
}
