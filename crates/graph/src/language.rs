//! The languages by the names that users see and that a snapshot stores.
//!
//! What a question must know of a language is an exhaustive `match` on [`LanguageId`], so the
//! compiler points at each place that a new language has to fill in.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum LanguageId {
    Astro,
    C,
    Cpp,
    CSharp,
    Elixir,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Lua,
    Markdown,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
    Svelte,
    Swift,
    TypeScript,
    Vue,
    /// What a damaged snapshot names, or one from a release with more languages.
    Unknown,
}

impl LanguageId {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn from_name(name: &str) -> Self {
        name.parse().unwrap_or(Self::Unknown)
    }
}
