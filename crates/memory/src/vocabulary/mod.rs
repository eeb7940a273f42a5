//! Reads a team's vocabulary from SKOS or OWL, written as Turtle or RDF/XML.
//!
//! [`rdf`] parses the file into triples, [`resources`] collects what those say of each resource,
//! and this module makes an entry of each resource that is a term.

mod rdf;
mod resources;

use crate::entry::{Concept, Entry, Kind};
use crate::error::Result;
use crate::ids;
use crate::redact::Redactor;
use crate::text::head_and_tail;
use foreword_text::{Profile, split_identifier};
use resources::{Resource, Resources};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const MAX_LABELS: usize = 32;
const MAX_NARROWER: usize = 200;
const LABEL_BYTES: usize = 200;
const DEFINITION_BYTES: usize = 1000;

/// One redacted entry for each concept, class or individual. `source` names the file.
pub fn parse_vocabulary(text: &str, source: &str, redactor: &Redactor) -> Result<Vec<Entry>> {
    let mut resources = Resources::default();
    rdf::for_each_triple(text, |triple| resources.add(triple))?;
    let labels_by_iri: FxHashMap<_, _> = resources
        .terms()
        .map(|(iri, term)| (iri, own_labels(iri, term, redactor)))
        .collect();

    let mut entries = Vec::new();
    let mut total_bytes = 0;
    for (iri, term) in resources.terms() {
        let concept = concept_of(iri, term, &labels_by_iri);
        let mut text = concept.labels.join(", ");
        if !term.definition.is_empty() {
            text += ": ";
            text += &head_and_tail(&redactor.redact(&term.definition), DEFINITION_BYTES);
        }

        // A label is copied into each term that is equivalent to its own, or broader.
        let label_bytes: usize = concept
            .labels
            .iter()
            .chain(&concept.narrower)
            .map(String::len)
            .sum();
        total_bytes += text.len() + label_bytes;
        rdf::check_expanded_size(total_bytes)?;

        if !concept.labels.is_empty() {
            entries.push(Entry {
                id: ids::entry_id_for(&format!("{source} {iri}")),
                source: source.to_owned(),
                concept: Some(concept),
                ..Entry::new(Kind::Term, text)
            });
        }
    }
    if entries.is_empty() {
        return Err(rdf::unreadable("it holds no SKOS concept or OWL class"));
    }
    Ok(entries)
}

/// At least one, with the preferred one first. A term without labels takes the words of its IRI:
/// `…#MessageQueue` gives `Message Queue`.
fn own_labels(iri: &str, term: &Resource, redactor: &Redactor) -> Vec<String> {
    let clean = |label: &str| head_and_tail(&redactor.redact(label), LABEL_BYTES);
    if term.labels.is_empty() {
        let (_, local_name) = rdf::split_iri(iri);
        return vec![clean(
            &split_identifier(local_name, Profile::Prose).join(" "),
        )];
    }
    term.labels
        .iter()
        .take(MAX_LABELS)
        .map(|(_, label)| clean(label))
        .collect()
}

/// Its labels are its own and then those of its equivalents, without repeats in another case.
fn concept_of(iri: &str, term: &Resource, labels_by_iri: &FxHashMap<&str, Vec<String>>) -> Concept {
    let equivalents = term.equivalents.iter().map(String::as_str);
    let mut labels = Vec::new();
    let mut seen = BTreeSet::new();
    for iri in [iri].into_iter().chain(equivalents).take(MAX_LABELS) {
        for label in &labels_by_iri[iri] {
            if labels.len() < MAX_LABELS && !label.is_empty() && seen.insert(label.to_lowercase()) {
                labels.push(label.clone());
            }
        }
    }

    let preferred_label = |iri: &String| labels_by_iri[iri.as_str()][0].clone();
    let narrower = term
        .narrower
        .iter()
        .take(MAX_NARROWER)
        .map(preferred_label)
        .collect();
    Concept { labels, narrower }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        let line = |term: Entry| format!("{} > {:?}", term.text, term.concept.unwrap().narrower);
        Ok(parse_vocabulary(text, "v", &Redactor::default())?
            .into_iter()
            .map(line)
            .collect())
    }

    #[test]
    fn owl_classes_take_their_names_for_labels() {
        let owl = include_str!("../../../../fixtures/vocabularies/owl.xml");
        let expected = [
            "Broker, Message Queue > []",
            "Message Queue, Broker > [\"Kafka\"]",
            "Kafka: Ours > []",
        ];
        assert_eq!(read(owl).unwrap(), expected);
    }

    #[test]
    fn bad_files_are_refused_with_the_cause() {
        let nested: String = (1..40)
            .map(|level| format!("<!ENTITY e{level} \"&e{0};&e{0};\">", level - 1))
            .collect();
        for (text, cause) in [
            ("<a> <b> <c> .\n<a> oops", "line 2"),
            ("<a> <b> <c> .", "no SKOS concept"),
            (
                &format!("<!DOCTYPE r [<!ENTITY e0 \"x\">{nested}]><r>&e39;</r>"),
                "may expand",
            ),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
