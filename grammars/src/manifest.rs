//! Reads manifests. One that is malformed costs only itself, and is reported with its line.

use crate::family::{Manifest, Problems};

pub fn toml(manifest: &Manifest, problems: &mut Problems) -> Option<toml::Table> {
    let text = manifest.text.trim_start_matches('\u{feff}');
    let report = |error: &toml::de::Error| {
        let before = text
            .as_bytes()
            .get(..error.span().map_or(0, |span| span.start))
            .unwrap_or_default();
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        problems.push((
            manifest.path.to_owned(),
            format!("line {line}: {}", error.message().trim()),
        ));
    };
    text.parse().inspect_err(report).ok()
}

/// Reads JSON that may have comments and trailing commas.
pub fn json(manifest: &Manifest, problems: &mut Problems) -> Option<serde_json::Value> {
    let text = manifest.text.trim_start_matches('\u{feff}');
    let report = |error: &jsonc_parser::errors::ParseError| {
        problems.push((
            manifest.path.to_owned(),
            format!("line {}: {}", error.line_display(), error.kind()),
        ));
    };
    jsonc_parser::parse_to_serde_value(text, &Default::default())
        .inspect_err(report)
        .ok()
}

/// The value under a dotted key.
pub fn at<'t>(table: &'t toml::Table, key: &str) -> Option<&'t toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

/// A string, or the strings of an array.
pub fn strings(value: Option<&toml::Value>) -> impl Iterator<Item = &str> {
    let items = value.and_then(toml::Value::as_array).into_iter().flatten();
    value
        .into_iter()
        .chain(items)
        .filter_map(toml::Value::as_str)
}
