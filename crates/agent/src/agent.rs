//! The list of the coding agents that foreword works with.

use strum::VariantArray;

/// A coding agent. Its name in small letters is the value of `--agent`.
///
/// A new variant needs an [`Adapter`](crate::Adapter), which [`Agent::adapter`] returns.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Agent {
    /// A hook without `--agent` answers this one.
    #[default]
    Claude,
    Codex,
}

/// The environment variable that tells a child process which agent it works for.
pub const AGENT_VARIABLE: &str = "FOREWORD_AGENT";

impl Agent {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn name(self) -> &'static str {
        self.into()
    }
}
