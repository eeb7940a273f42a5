//! From a question's name and JSON arguments to a [`Question`], for the servers.

use crate::questions::{Door, Question, QuestionName};
use crate::tool::{self, Arguments, BadArguments, Tool};
use clap::{ArgAction, Subcommand};
use serde_json::{Value, json};
use std::sync::LazyLock;
use strum::IntoEnumIterator;

static ALL: LazyLock<Vec<QuestionTool>> = LazyLock::new(describe_all);

/// A question as MCP and HTTP offer it.
pub struct QuestionTool {
    pub tool: Tool,
    doors: &'static [Door],
    /// The parameters that a command line gives by position, in their order.
    positionals: Vec<Positional>,
}

struct Positional {
    name: String,
    takes_several: bool,
}

impl QuestionTool {
    pub fn offered_at(door: Door) -> impl Iterator<Item = &'static Self> {
        ALL.iter().filter(move |offer| offer.doors.contains(&door))
    }

    pub fn named(name: &str, door: Door) -> Option<&'static Self> {
        Self::offered_at(door).find(|offer| offer.tool.name == name)
    }

    pub fn read(&self, arguments: Arguments) -> Result<Question, BadArguments> {
        let arguments = self.tool.check(arguments)?;
        tool::deserialize(json!({self.tool.name: arguments}))
    }

    /// The team server also takes `subjects`: the words that follow the question's name on a
    /// command line. This moves them to the parameters that they stand for.
    pub fn expand_subjects(&self, arguments: &mut Arguments) -> Result<(), BadArguments> {
        let Some(subjects) = arguments.remove("subjects") else {
            return Ok(());
        };
        let Ok(subjects) = serde_json::from_value::<Option<Vec<String>>>(subjects) else {
            return Err(BadArguments("`subjects` must be a list of strings".into()));
        };
        let mut subjects = subjects.unwrap_or_default().into_iter();

        for Positional {
            name,
            takes_several,
        } in &self.positionals
        {
            let words: Vec<String> = if *takes_several {
                subjects.by_ref().collect()
            } else {
                subjects.next().into_iter().collect()
            };
            if words.is_empty() {
                break;
            }
            let value = match self.tool.type_of(name) {
                Some("array") => Value::from(words),
                _ => Value::from(words.join(" ")),
            };
            let replaced = arguments.insert(name.clone(), value);
            if replaced.is_some_and(|value| !value.is_null()) {
                return Err(BadArguments(format!(
                    "give `subjects` or `{name}`, not both"
                )));
            }
        }

        // A question that takes no subject ignores them all.
        let most = self.positionals.len();
        if most > 0 && subjects.next().is_some() {
            let name = self.tool.name;
            return Err(BadArguments(format!(
                "`subjects` must hold {most} for {name}"
            )));
        }
        Ok(())
    }
}

fn describe_all() -> Vec<QuestionTool> {
    // The enum's schema has one alternative for each variant, of the form `{NAME: PARAMETERS}`.
    let schema = tool::schema_of::<Question>();
    let alternatives = schema["oneOf"].as_array().expect("it is an enum's schema");
    let commands = Question::augment_subcommands(clap::Command::new("foreword"));

    let describe = |question: QuestionName| {
        let name: &'static str = question.into();
        let parameters = alternatives
            .iter()
            .find_map(|alternative| alternative["properties"].get(name))
            .expect("serde and strum spell a variant alike");
        let command = commands
            .find_subcommand(name)
            .expect("clap and strum spell a variant alike");
        QuestionTool {
            tool: Tool::from_schema(name, parameters),
            doors: question.doors(),
            positionals: command.get_positionals().map(Positional::of).collect(),
        }
    };
    QuestionName::iter().map(describe).collect()
}

impl Positional {
    fn of(argument: &clap::Arg) -> Self {
        Self {
            name: argument.get_id().to_string(),
            takes_several: matches!(argument.get_action(), ArgAction::Append),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The question that the team server reads from these arguments, with its defaults filled in.
    fn read(name: &str, arguments: Value) -> Result<Value, String> {
        let offer = QuestionTool::named(name, Door::TeamServer).unwrap();
        let mut arguments = serde_json::from_value(arguments).unwrap();
        let question = offer
            .expand_subjects(&mut arguments)
            .and_then(|()| offer.read(arguments))
            .map_err(|error| error.to_string())?;
        Ok(json!(question))
    }

    #[test]
    fn subjects_stand_for_the_positional_parameters() {
        for (name, subjects, named) in [
            ("map", json!(["a.py"]), json!({"file": "a.py"})),
            ("find", json!(["add", "item"]), json!({"query": "add item"})),
            ("callers", json!(["add"]), json!({"symbol": "add"})),
            ("path", json!(["a", "b"]), json!({"from": "a", "to": "b"})),
            ("impact", json!(["a", "b"]), json!({"subjects": ["a", "b"]})),
            ("endpoints", json!([]), json!({})),
            ("overview", json!(["ignored"]), json!({})),
        ] {
            let by_position = read(name, json!({"subjects": subjects})).unwrap();
            assert_eq!(by_position, read(name, named).unwrap());
        }
    }

    #[test]
    fn a_wrong_number_of_subjects_is_refused() {
        let refusal = |name, arguments| read(name, arguments).unwrap_err();
        assert_eq!(
            refusal("path", json!({"subjects": ["a"]})),
            "`to` is missing"
        );
        assert_eq!(
            refusal("callers", json!({"subjects": ["a", "b"]})),
            "`subjects` must hold 1 for callers"
        );
        assert_eq!(
            refusal("callers", json!({"subjects": ["a"], "symbol": "b"})),
            "give `subjects` or `symbol`, not both"
        );
    }

    #[test]
    fn a_flag_of_the_command_line_alone_is_no_parameter() {
        let refusal = read("impact", json!({"base": "main"})).unwrap_err();
        assert_eq!(
            refusal,
            "`impact` has no parameter \"base\"; it has depth, limit, subjects"
        );
    }

    #[test]
    fn every_offered_question_is_described_and_names_its_positionals_as_its_fields() {
        for offer in ALL.iter().filter(|offer| !offer.doors.is_empty()) {
            let tool = &offer.tool;
            assert!(!tool.description.is_empty(), "{}", tool.name);
            for Positional { name, .. } in &offer.positionals {
                assert!(tool.takes(name), "{}: {name}", tool.name);
            }
        }
    }

    /// The OpenAPI description has one list of parameters for all questions.
    #[test]
    fn a_parameters_name_has_one_type() {
        let mut types = std::collections::HashMap::new();
        for offer in QuestionTool::offered_at(Door::TeamServer) {
            for (name, schema) in offer.tool.parameters() {
                let first = types.entry(name).or_insert(&schema["type"]);
                assert_eq!(**first, schema["type"], "{name}");
            }
        }
    }
}
