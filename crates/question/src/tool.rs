//! A tool's description and its argument checks, both derived from the struct of its parameters.
//! Both MCP servers describe all their tools this way, also those that are no questions.

use foreword_base::text::capped;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// An MCP server cuts a longer answer at a line.
pub const MAX_ANSWER_BYTES: usize = 20_000;

/// How much of an unknown parameter's name an error repeats.
const QUOTED_BYTES: usize = 100;

/// The arguments of a call, by the names of their parameters.
pub type Arguments = Map<String, Value>;

#[derive(Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: String,
    /// Each parameter's JSON Schema, by its name.
    parameters: Map<String, Value>,
    required: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadArguments(pub String);

/// The parts of a struct's JSON Schema that a tool keeps.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StructSchema {
    description: String,
    properties: Map<String, Value>,
    required: Vec<String>,
}

impl Tool {
    /// The tool whose parameters are the fields of `T`, and whose description is its doc comment.
    pub fn of<T: JsonSchema>(name: &'static str) -> Self {
        Self::from_schema(name, &schema_of::<T>())
    }

    pub(crate) fn from_schema(name: &'static str, schema: &Value) -> Self {
        let mut schema = StructSchema::deserialize(schema).expect("parameters are a struct");
        for parameter in schema.properties.values_mut() {
            simplify(parameter);
        }
        Self {
            name,
            description: schema.description,
            parameters: schema.properties,
            required: schema.required,
        }
    }

    /// Adds an optional string that the server itself reads, such as `repo`.
    pub fn with_text(mut self, name: &str, description: &str) -> Self {
        let schema = json!({"type": "string", "description": description});
        self.parameters.insert(name.to_owned(), schema);
        self
    }

    /// Each parameter's JSON Schema, by its name.
    pub fn parameters(&self) -> &Map<String, Value> {
        &self.parameters
    }

    pub fn takes(&self, parameter: &str) -> bool {
        self.parameters.contains_key(parameter)
    }

    /// The JSON Schema of all arguments together.
    pub fn input_schema(&self) -> Map<String, Value> {
        Map::from_iter([
            ("type".to_owned(), json!("object")),
            ("properties".to_owned(), json!(self.parameters)),
            ("required".to_owned(), json!(self.required)),
        ])
    }

    /// Mends two slips that models make: a number in quotes, and one string in place of a list.
    pub fn coerce(&self, arguments: &mut Arguments) {
        for (name, value) in arguments {
            let Value::String(text) = value else {
                continue;
            };
            match self.type_of(name) {
                Some("array") => *value = json!([text]),
                Some("integer") => {
                    if let Ok(number) = text.parse::<u64>() {
                        *value = number.into();
                    }
                }
                _ => {}
            }
        }
    }

    /// Checks the arguments, and reads them as the struct that the tool was made from.
    pub fn read<T: DeserializeOwned>(&self, arguments: Arguments) -> Result<T, BadArguments> {
        deserialize(self.check(arguments)?.into())
    }

    /// Holds the arguments against the schema, so that an error can name its parameter. A null
    /// counts as absent, and is dropped.
    pub(crate) fn check(&self, mut arguments: Arguments) -> Result<Arguments, BadArguments> {
        if let Some(name) = arguments.keys().find(|name| !self.takes(name)) {
            let name = capped(name, QUOTED_BYTES);
            let mut problem = format!("`{}` has no parameter {name:?}", self.name);
            if !self.parameters.is_empty() {
                let known: Vec<&str> = self.parameters.keys().map(String::as_str).collect();
                problem += &format!("; it has {}", known.join(", "));
            }
            return Err(BadArguments(problem));
        }
        arguments.retain(|_, value| !value.is_null());

        for name in &self.required {
            if arguments.get(name).is_none_or(|value| *value == json!([])) {
                return Err(BadArguments(format!("`{name}` is missing")));
            }
        }
        for (name, value) in &arguments {
            check_value(name, value, &self.parameters[name])?;
        }
        Ok(arguments)
    }

    pub(crate) fn type_of(&self, parameter: &str) -> Option<&str> {
        self.parameters.get(parameter)?["type"].as_str()
    }
}

/// The JSON Schema of `T`, with no references.
pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.inline_subschemas = true;
    settings.into_generator().root_schema_for::<T>().to_value()
}

pub(crate) fn deserialize<T: DeserializeOwned>(checked: Value) -> Result<T, BadArguments> {
    serde_json::from_value(checked).map_err(|error| BadArguments(error.to_string()))
}

/// Drops what a model does not need, because a schema costs it context on every turn.
fn simplify(parameter: &mut Value) {
    let Some(schema) = parameter.as_object_mut() else {
        return;
    };
    schema.remove("format");
    // The team server has defaults of its own.
    schema.remove("default");
    if schema.get("minimum") == Some(&json!(0)) {
        schema.remove("minimum");
    }
    // An `Option` has the types `[T, "null"]`, and some clients take no list of types.
    if let Some(first) = schema.get("type").and_then(|types| types.get(0)) {
        schema["type"] = first.clone();
    }
}

/// Checks a value's type and lower bound. Whatever else the schema says is left to serde.
fn check_value(name: &str, value: &Value, schema: &Value) -> Result<(), BadArguments> {
    let Some(wanted) = schema["type"].as_str() else {
        return Ok(());
    };
    let has_type = match wanted {
        "string" => value.is_string(),
        "integer" => value.is_u64() || value.is_i64(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        _ => true,
    };
    if !has_type {
        return Err(BadArguments(format!("`{name}` must be of type {wanted}")));
    }

    // Every whole number that a tool takes is a count.
    let minimum = schema["minimum"].as_i64().unwrap_or(0);
    if value.as_i64().is_some_and(|number| number < minimum) {
        return Err(BadArguments(format!("`{name}` must be {minimum} or more")));
    }

    if let Value::Array(items) = value {
        let item_name = format!("{name}[]");
        for item in items {
            check_value(&item_name, item, &schema["items"])?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parameters::Positive;

    /// Order things
    #[derive(Deserialize, JsonSchema)]
    struct Order {
        /// What to order
        items: Vec<String>,
        /// How many of each
        count: Option<Positive>,
    }

    fn read(arguments: Value) -> Result<Order, BadArguments> {
        let tool = Tool::of::<Order>("order");
        let mut arguments = Arguments::deserialize(arguments).unwrap();
        tool.coerce(&mut arguments);
        tool.read(arguments)
    }

    #[test]
    fn a_schema_holds_only_what_a_model_needs() {
        let tool = Tool::of::<Order>("order");
        assert_eq!(tool.description, "Order things");
        let expected = json!({
            "type": "object",
            "properties": {
                "items": {"type": "array", "items": {"type": "string"}, "description": "What to order"},
                "count": {"type": "integer", "minimum": 1, "description": "How many of each"},
            },
            "required": ["items"],
        });
        assert_eq!(Value::from(tool.input_schema()), expected);
    }

    #[test]
    fn a_quoted_number_a_lone_string_and_a_null_are_taken() {
        let order = read(json!({"items": "tea", "count": "3"})).unwrap();
        assert_eq!(order.items, ["tea"]);
        assert_eq!(order.count.map(Positive::get), Some(3));

        let order = read(json!({"items": ["tea"], "count": null})).unwrap();
        assert!(order.count.is_none());
    }

    #[test]
    fn a_refusal_names_its_parameter() {
        for (arguments, refusal) in [
            (json!({}), "`items` is missing"),
            (json!({"items": []}), "`items` is missing"),
            (json!({"items": 3}), "`items` must be of type array"),
            (json!({"items": [3]}), "`items[]` must be of type string"),
            (
                json!({"items": "a", "count": 0}),
                "`count` must be 1 or more",
            ),
            (
                json!({"all": true}),
                "`order` has no parameter \"all\"; it has count, items",
            ),
        ] {
            assert_eq!(read(arguments).err().unwrap().to_string(), refusal);
        }
    }
}
