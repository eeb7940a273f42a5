//! Reads typed values out of TOML, so that a value of the wrong type costs only itself.
//!
//! A derived `Deserialize` gives up on the whole file at the first such value, which suits lock
//! files but not [`Strictness::Lenient`].

use super::parsing::{Malformed, Strictness, line_at};
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// Parses `text`, and lets `read` take what it needs from the top table.
pub fn read<T>(
    text: &str,
    strictness: Strictness,
    read: impl FnOnce(TomlNode) -> T,
) -> Result<T, Malformed> {
    let table = DeTable::parse(text).map_err(|error| malformed(text, &error))?;
    let root = Spanned::new(table.span(), DeValue::Table(table.into_inner()));

    let first_mismatch = RefCell::new(None);
    let value = read(TomlNode {
        value: Some(&root),
        first_mismatch: match strictness {
            Strictness::Lenient => None,
            Strictness::Strict => Some(&first_mismatch),
        },
    });

    match first_mismatch.take() {
        Some(Mismatch { offset, reason }) => Err(Malformed::at_line(line_at(text, offset), reason)),
        None => Ok(value),
    }
}

/// Parses a file in which every value must have the type that `T` gives it.
pub fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, Malformed> {
    toml::from_str(text).map_err(|error| malformed(text, &error))
}

fn malformed(text: &str, error: &toml::de::Error) -> Malformed {
    Malformed {
        line: error.span().map(|span| line_at(text, span.start)),
        reason: error.message().trim().to_owned(),
    }
}

/// A place in a TOML file, at which there may be no value.
///
/// Each accessor expects a type. A value of another type reads as absent, and makes a strict
/// [`read`] fail, unless the node was reached through [`Self::unchecked`].
#[derive(Clone, Copy)]
pub struct TomlNode<'a> {
    value: Option<&'a Spanned<DeValue<'a>>>,
    /// Keeps the mismatch that stands first in the file. None if mismatches do not count here.
    first_mismatch: Option<&'a RefCell<Option<Mismatch>>>,
}

/// A value of the wrong type.
struct Mismatch {
    offset: usize,
    reason: String,
}

impl<'a> TomlNode<'a> {
    /// The same node, for a value that may have several types or that no dependency rests on.
    pub fn unchecked(self) -> Self {
        Self {
            first_mismatch: None,
            ..self
        }
    }

    pub fn exists(self) -> bool {
        self.value.is_some()
    }

    pub fn is_table(self) -> bool {
        self.value.is_some_and(|value| value.get_ref().is_table())
    }

    pub fn is_array(self) -> bool {
        self.value.is_some_and(|value| value.get_ref().is_array())
    }

    /// Where the value starts in the text, in bytes.
    pub fn offset(self) -> usize {
        self.value.map_or(0, |value| value.span().start)
    }

    /// The value of a table under `key`.
    pub fn get(self, key: &str) -> Self {
        let table = self.typed("a map", DeValue::as_table);
        Self {
            value: table.and_then(|table| table.get(key)),
            ..self
        }
    }

    /// The keys and values of a table.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let table = self.typed("a map", DeValue::as_table);
        let entries = table.into_iter().flatten();
        entries.map(move |(key, value)| (&**key.get_ref(), self.child(value)))
    }

    /// The values of an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let array = self.typed("a sequence", DeValue::as_array);
        let items = array.into_iter().flatten();
        items.map(move |value| self.child(value))
    }

    pub fn string(self) -> Option<String> {
        self.typed("a string", DeValue::as_str).map(str::to_owned)
    }

    /// A boolean, which is false if it is absent.
    pub fn is_true(self) -> bool {
        self.typed("a boolean", DeValue::as_bool) == Some(true)
    }

    /// Records that the value has none of the types that are allowed here.
    pub fn reject(self, reason: &str) {
        let Some(first_mismatch) = self.first_mismatch else {
            return;
        };
        let offset = self.offset();
        let mut first = first_mismatch.borrow_mut();
        if first.as_ref().is_none_or(|first| offset < first.offset) {
            let reason = reason.to_owned();
            *first = Some(Mismatch { offset, reason });
        }
    }

    fn child(self, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            value: Some(value),
            ..self
        }
    }

    /// The value as `convert` gives it. `expected` names its type in the message of a mismatch.
    fn typed<T>(self, expected: &str, convert: fn(&'a DeValue<'a>) -> Option<T>) -> Option<T> {
        let value = self.value?.get_ref();
        let converted = convert(value);
        if converted.is_none() {
            let found = describe(value);
            self.reject(&format!("invalid type: {found}, expected {expected}"));
        }
        converted
    }
}

/// Words a value as serde does in the errors of other files. A string may hold a token, so it is
/// not shown.
fn describe(value: &DeValue) -> String {
    match value {
        DeValue::String(_) => "string".to_owned(),
        DeValue::Integer(number) => format!("integer `{number}`"),
        DeValue::Float(number) => format!("floating point `{number}`"),
        DeValue::Boolean(truth) => format!("boolean `{truth}`"),
        DeValue::Datetime(_) => "datetime".to_owned(),
        DeValue::Array(_) => "sequence".to_owned(),
        DeValue::Table(_) => "map".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MISTYPED: &str = "good = 'yes'\nearly = 1\nlate = 'secret'\n";

    fn read_all(root: TomlNode) -> Option<String> {
        assert!(!root.get("late").get("key").exists());
        assert_eq!(root.get("early").string(), None);
        root.get("good").string()
    }

    #[test]
    fn a_lenient_read_skips_values_of_the_wrong_type() {
        let value = read(MISTYPED, Strictness::Lenient, read_all);
        assert_eq!(value, Ok(Some("yes".to_owned())));
    }

    #[test]
    fn a_strict_read_fails_at_the_first_of_them_in_the_file() {
        let expected = Malformed::at_line(2, "invalid type: integer `1`, expected a string");
        assert_eq!(read(MISTYPED, Strictness::Strict, read_all), Err(expected));
    }

    #[test]
    fn an_unchecked_value_may_have_any_type() {
        let value = read(MISTYPED, Strictness::Strict, |root| {
            read_all(root.unchecked())
        });
        assert_eq!(value, Ok(Some("yes".to_owned())));
    }
}
