//! What the table says of one setting, and how that is used to read it from a variable.

use toml::Value;

pub(super) struct Declared {
    pub key: &'static str,
    /// As TOML. Its type also tells how to read an environment variable.
    pub default: &'static str,
    pub set_by: SetBy,
    #[cfg(test)]
    pub help: &'static str,
}

/// Who may choose a setting's value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SetBy {
    /// The user alone, because a cloned repository is not trusted with it.
    User,
    /// The user, also through the `COGNEE_*` variable that means the same.
    UserOrCognee,
    /// The repository's file as well.
    Repository,
    /// As `UserOrCognee`, and the repository's file may make it stricter.
    Narrowing,
}

impl SetBy {
    pub fn allows_cognee(self) -> bool {
        matches!(self, Self::UserOrCognee | Self::Narrowing)
    }

    pub fn allows_repository(self) -> bool {
        matches!(self, Self::Repository | Self::Narrowing)
    }
}

impl Declared {
    pub fn default_value(&self) -> Value {
        self.default.parse().expect("defaults are TOML")
    }

    /// Reads a variable's text as a value of the default's type, or says what was wanted.
    pub fn parse_variable(&self, text: &str) -> Result<Value, &'static str> {
        match self.default_value() {
            Value::String(_) => Ok(text.into()),
            Value::Boolean(_) => match text.to_ascii_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Ok(true.into()),
                "false" | "0" | "no" | "off" => Ok(false.into()),
                _ => Err("true or false"),
            },
            Value::Integer(_) => text.parse().map(Value::Integer).or(Err("a whole number")),
            Value::Float(_) => text.parse().map(Value::Float).or(Err("a number")),
            Value::Array(_) if !text.starts_with('[') => {
                let items: Vec<_> = text
                    .split(',')
                    .map(str::trim)
                    .filter(|item| !item.is_empty())
                    .collect();
                Ok(items.into())
            }
            Value::Array(_) => text.parse().or(Err("a list, as `a,b` or `[\"a\", \"b\"]`")),
            _ => text.parse().or(Err("a TOML value")),
        }
    }
}
