//! Parses Turtle or RDF/XML into triples, and refuses a file that would expand without bound.

use crate::error::{Error, Result};
use oxrdf::{NamedOrBlankNode, Term, Triple};
use oxrdfxml::RdfXmlParser;
use oxttl::TurtleParser;
use std::fmt::Display;

/// Stands for the file, so that relative names resolve.
const BASE_IRI: &str = "file:///vocabulary";
/// Entities, prefixes and labels that terms share can each make a small file grow without bound.
const MAX_EXPANDED_BYTES: usize = 128 << 20;
/// This much of each name or literal does not count as expansion, since the limit on the file's
/// own size bounds that.
const USUAL_NAME_BYTES: usize = 200;

pub fn for_each_triple(text: &str, mut visit: impl FnMut(Triple)) -> Result<()> {
    let mut expanded_bytes = 0;
    let checked_visit = |triple: Triple| {
        expanded_bytes += unusual_bytes(&triple);
        check_expanded_size(expanded_bytes)?;
        visit(triple);
        Ok(())
    };
    if is_xml(text) {
        parse_xml(text, checked_visit)
    } else {
        parse_turtle(text, checked_visit)
    }
}

/// Turtle may start with `<` too, but then with a whole IRI, which has no space.
fn is_xml(text: &str) -> bool {
    let first_tag = text.trim_start().split('>').next().unwrap_or_default();
    first_tag.starts_with('<')
        && (first_tag.contains(char::is_whitespace) || first_tag.starts_with("<!"))
}

fn parse_turtle(text: &str, mut visit: impl FnMut(Triple) -> Result<()>) -> Result<()> {
    let parser = TurtleParser::new()
        .with_base_iri(BASE_IRI)
        .map_err(unreadable)?;
    for triple in parser.for_slice(text) {
        visit(triple.map_err(unreadable)?)?;
    }
    Ok(())
}

fn parse_xml(text: &str, mut visit: impl FnMut(Triple) -> Result<()>) -> Result<()> {
    check_expanded_size(worst_entity_expansion(text))?;

    let xml = text.trim_start();
    let parser = RdfXmlParser::new()
        .with_base_iri(BASE_IRI)
        .map_err(unreadable)?;
    let mut triples = parser.for_slice(xml);
    while let Some(triple) = triples.next() {
        match triple {
            Ok(triple) => visit(triple)?,
            Err(error) => {
                let offset = text.len() - xml.len() + triples.buffer_position() as usize;
                let line = text[..text.floor_char_boundary(offset)].split('\n').count();
                return Err(unreadable(format!("line {line}: {error}")));
            }
        }
    }
    Ok(())
}

/// The XML parser expands entities unchecked. This bounds the result by taking each `&` for a
/// reference to the longest entity that was declared before it.
fn worst_entity_expansion(xml: &str) -> usize {
    let mut longest = 0usize;
    for after_keyword in xml.split("<!ENTITY").skip(1) {
        let declaration = after_keyword.split('<').next().unwrap_or_default();
        let references = declaration.matches('&').count();
        let expanded = longest
            .saturating_mul(references)
            .saturating_add(declaration.len());
        longest = longest.max(expanded);
    }
    longest.saturating_mul(xml.matches('&').count())
}

/// By how much the parts of a triple exceed [`USUAL_NAME_BYTES`].
fn unusual_bytes(triple: &Triple) -> usize {
    let subject = match &triple.subject {
        NamedOrBlankNode::NamedNode(name) => name.as_str(),
        _ => "",
    };
    let object = match &triple.object {
        Term::Literal(literal) => literal.value(),
        Term::NamedNode(name) => name.as_str(),
        _ => "",
    };
    let parts = [subject, triple.predicate.as_str(), object];
    parts
        .iter()
        .map(|part| part.len().saturating_sub(USUAL_NAME_BYTES))
        .sum()
}

pub fn check_expanded_size(bytes: usize) -> Result<()> {
    if bytes > MAX_EXPANDED_BYTES {
        return Err(Error::Invalid(
            "its entities, prefixes or shared labels may expand to more than 128 MiB; split it"
                .into(),
        ));
    }
    Ok(())
}

/// An IRI's namespace and local name.
pub fn split_iri(iri: &str) -> (&str, &str) {
    iri.split_at(iri.rfind(['#', '/', ':']).map_or(0, |at| at + 1))
}

pub fn unreadable(cause: impl Display) -> Error {
    Error::Invalid(format!(
        "{cause}; give SKOS or OWL, saved as Turtle or RDF/XML"
    ))
}
