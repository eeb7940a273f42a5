//! Parses the manifests that are XML.

use super::parsing::Malformed;
use roxmltree::Document;

pub type Element<'d> = roxmltree::Node<'d, 'd>;

pub fn parse(text: &str) -> Result<Document<'_>, Malformed> {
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
