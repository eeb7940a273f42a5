//! Parses JSON, and gives errors with their lines.

use super::parsing::Malformed;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Parses standard JSON, in which every value must have the type that `T` gives it.
pub fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, Malformed> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let reason = match message.rsplit_once(" at line ") {
            Some((reason, _position)) => reason,
            None => &message,
        };
        Malformed::at_line(error.line(), reason)
    })
}

/// Parses JSON that may have comments and trailing commas. The parser bounds the nesting, so the
/// value is safe to recurse over.
pub fn parse_with_comments(text: &str) -> Result<Value, Malformed> {
    jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default())
        .map_err(|error| Malformed::at_line(error.line_display(), error.kind().to_string()))
}
