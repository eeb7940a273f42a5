//! Types and helpers for parameters that are read both from a command line and from JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};
use std::num::NonZeroUsize;
use std::str::FromStr;

/// A whole number from 1 up.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Positive(NonZeroUsize);

impl Positive {
    /// A default, in the form that both `default_value_t` and `serde(default)` take.
    pub fn of<const COUNT: usize>() -> Self {
        Self(const { NonZeroUsize::new(COUNT).expect("it is not 0") })
    }

    pub fn get(self) -> usize {
        self.0.get()
    }
}

impl FromStr for Positive {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(count) => Ok(Self(count)),
            Err(_) => Err("give a whole number from 1 up"),
        }
    }
}

impl Display for Positive {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A constant as a function, since `serde(default)` takes no value.
pub fn constant<const COUNT: usize>() -> usize {
    COUNT
}

/// For `serde(with)`: several words on a command line are one string in JSON.
pub mod words {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(words: &[String], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&words.join(" "))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
        Ok(vec![String::deserialize(json)?])
    }
}
