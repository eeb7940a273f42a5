//! Lowers a format string with its arguments, such as `Sprintf("/carts/%d", id)`, to its parts.

use super::state::{Lower, UNKNOWN};
use foreword_graph::facts::ExprId;

/// How a format string marks the places of its arguments.
#[derive(Clone, Copy)]
pub enum Placeholders {
    /// `%s` and `%d`, which take the arguments in order.
    Percent,
    /// `{0}` and `{1:d}`, which name them by position.
    Braces,
}

impl Lower<'_> {
    /// The string that `format` gives with `args`. None unless it may be part of a URL.
    pub fn formatted(
        &mut self,
        format: &str,
        placeholders: Placeholders,
        args: &[ExprId],
    ) -> Option<ExprId> {
        if !format.contains('/') {
            return None;
        }
        let mut parts = Vec::new();
        let mut rest = format;
        let mut count = 0;
        while let Some((before, placeholder, after)) = placeholders.split(rest) {
            parts.push(self.string(before));
            let position = placeholders.position(placeholder).unwrap_or(count);
            parts.push(args.get(position).copied().unwrap_or(UNKNOWN));
            count += 1;
            rest = after;
        }
        parts.push(self.string(rest));
        Some(self.concat(&parts))
    }
}

impl Placeholders {
    /// The text before the first placeholder, that inside it, and that after it.
    fn split(self, format: &str) -> Option<(&str, &str, &str)> {
        let (before, rest) = match self {
            Self::Percent => format.split_once('%')?,
            Self::Braces => format.split_once('{')?,
        };
        let (inside, after) = match self {
            Self::Percent => rest.split_once(|letter: char| letter.is_ascii_alphabetic())?,
            Self::Braces => rest.split_once('}')?,
        };
        Some((before, inside, after))
    }

    /// The position of the argument that a placeholder names, if it names one.
    fn position(self, inside: &str) -> Option<usize> {
        match self {
            Self::Percent => None,
            Self::Braces => inside.split([':', ',']).next()?.parse().ok(),
        }
    }
}
