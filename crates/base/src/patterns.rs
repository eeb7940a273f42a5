//! Compiles the path patterns of the settings, which are written as in `.gitignore`.

pub use ignore::gitignore::Gitignore as Matcher;

use ignore::gitignore::GitignoreBuilder;

#[derive(Debug)]
pub struct BadPattern {
    pub pattern: String,
    pub reason: String,
}

/// The matcher is made for ignore rules, so it calls a match "ignore", and one with `!` "whitelist".
pub fn compile(patterns: &[String]) -> Result<Matcher, BadPattern> {
    let malformed = |pattern: &str, error: ignore::Error| BadPattern {
        pattern: pattern.to_owned(),
        reason: error.to_string(),
    };

    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        // In a `.gitignore`, `./src` matches nothing. Here it means `/src`.
        let line = if pattern.starts_with("./") {
            &pattern[1..]
        } else {
            pattern
        };
        builder
            .add_line(None, line)
            .map_err(|error| malformed(pattern, error))?;
    }
    builder
        .build()
        .map_err(|error| malformed(&patterns.join(", "), error))
}
