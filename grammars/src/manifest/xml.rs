//! Parses the manifests that are XML.

use super::parsing::Malformed;
use roxmltree::Document;

/// How deeply elements may nest, since the parser recurses.
const MAX_DEPTH: usize = 200;

pub type Element<'d> = roxmltree::Node<'d, 'd>;

pub fn parse(text: &str) -> Result<Document<'_>, Malformed> {
    let mut depth = 0usize;
    for (offset, _) in text.match_indices(['<', '/']) {
        match text.as_bytes()[offset..] {
            [b'<', b'/', ..] | [b'/', b'>', ..] => depth = depth.saturating_sub(1),
            [b'<', next, ..] if next.is_ascii_alphabetic() => depth += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            let line = super::parsing::line_at(text, offset);
            return Err(Malformed::at_line(
                line,
                format!("nested more than {MAX_DEPTH} deep"),
            ));
        }
    }
    Document::parse(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Malformed::at_line(error.pos().row as usize, error.to_string()))
}

/// The children of `parent` that have this name.
pub fn children<'d>(parent: Element<'d>, name: &str) -> impl Iterator<Item = Element<'d>> {
    let children = parent.children();
    children.filter(move |child| child.tag_name().name() == name)
}

/// The text of the first of those.
pub fn text_of<'d>(parent: Element<'d>, name: &str) -> Option<&'d str> {
    children(parent, name).next()?.text().map(str::trim)
}
