//! Turns the JSON of a tool's arguments or response into plain lines.

use serde_json::Value;

/// A field whose name holds one of these words may hold a secret.
const SECRET_WORDS: [&str; 6] = ["secret", "pass", "token", "credential", "key", "auth"];
/// A longer name is not passed on to inner fields, which would each repeat it.
const MAX_PASSED_NAME_BYTES: usize = 64;

/// Each value as `name: value` on a line of its own. Strings stay as they are, so that the redactor
/// meets no JSON escapes.
pub fn flatten(value: &Value) -> String {
    let mut text = String::new();
    append("", value, &mut text);
    text
}

/// `name` is empty for a value that is in no field. serde_json bounds the depth of this recursion.
fn append(name: &str, value: &Value, text: &mut String) {
    match value {
        // The redactor knows a secret by its name, which must reach the fields inside.
        Value::Object(fields) if may_name_a_secret(name) => {
            for (inner_name, inner) in fields {
                append(&format!("{name}_{inner_name}"), inner, text);
            }
        }
        Value::Object(fields) => {
            for (inner_name, inner) in fields {
                append(inner_name, inner, text);
            }
        }
        Value::Array(items) => {
            for item in items {
                append(name, item, text);
            }
        }
        Value::Null => {}
        // An image's data says nothing as text.
        Value::String(string) if name == "base64" || string.is_empty() => {}
        Value::String(string) => append_line(name, string, text),
        Value::Bool(_) | Value::Number(_) => append_line(name, &value.to_string(), text),
    }
}

fn append_line(name: &str, value: &str, text: &mut String) {
    if !name.is_empty() {
        text.extend([name, ": "]);
    }
    text.extend([value, "\n"]);
}

fn may_name_a_secret(name: &str) -> bool {
    if name.len() > MAX_PASSED_NAME_BYTES {
        return false;
    }
    let name = name.to_lowercase();
    SECRET_WORDS.iter().any(|word| name.contains(word))
}
