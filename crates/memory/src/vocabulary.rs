//! Reads a team's vocabulary from SKOS or OWL, written as Turtle or RDF/XML.

use crate::entry::{hash, id_from};
use crate::{Concept, Entry, Error, Kind, Redactor, Result, capped};
use oxrdf::{NamedOrBlankNode, Term, Triple};
use std::collections::{BTreeMap, BTreeSet};

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const OBO: &str = "http://www.geneontology.org/formats/oboInOwl#";
/// Stands for the file, so that relative names resolve.
const BASE: &str = "file:///vocabulary";
const MAX_LABELS: usize = 32;
const MAX_NARROWER: usize = 200;
const LABEL_BYTES: usize = 200;
const DEFINITION_BYTES: usize = 1000;
const MAX_EXPANDED_BYTES: usize = 256 << 20;

#[derive(Default)]
struct Described {
    is_term: bool,
    /// Each after its rank: the preferred labels come first.
    labels: BTreeSet<(u8, String)>,
    definition: String,
    narrower: BTreeSet<String>,
    same: BTreeSet<String>,
}

/// One redacted entry for each concept, class or individual. `source` names the file.
pub fn parse_vocabulary(text: &str, source: &str, redactor: &Redactor) -> Result<Vec<Entry>> {
    let mut all = BTreeMap::<String, Described>::new();
    triples(text, &mut |triple| describe(triple, &mut all))?;
    let labels_of = |name: &String| -> Vec<String> {
        let given = all.get(name).into_iter().flat_map(|it| &it.labels).map(|it| it.1.clone());
        let given: Vec<_> = given.take(MAX_LABELS).collect();
        let labels = if given.is_empty() { vec![words_of(name)] } else { given };
        labels.iter().map(|it| capped(&redactor.redact(it), LABEL_BYTES)).collect()
    };
    let mut terms = Vec::new();
    for (name, described) in all.iter().filter(|(_, it)| it.is_term) {
        let (mut labels, mut seen) = (labels_of(name), BTreeSet::new());
        labels.extend(described.same.iter().take(MAX_LABELS).flat_map(labels_of));
        labels.retain(|label| !label.is_empty() && seen.insert(label.to_lowercase()));
        labels.truncate(MAX_LABELS);
        let narrower = described.narrower.iter().take(MAX_NARROWER);
        let narrower = narrower.map(|name| labels_of(name).swap_remove(0)).collect();
        let mut text = labels.join(", ");
        if !described.definition.is_empty() {
            text += ": ";
            text += &capped(&redactor.redact(&described.definition), DEFINITION_BYTES);
        }
        terms.extend((!labels.is_empty()).then(|| Entry {
            id: id_from(hash(&format!("{source} {name}"))),
            source: source.to_owned(),
            concept: Some(Concept { labels, narrower }),
            ..Entry::new(Kind::Term, text)
        }));
    }
    match terms.is_empty() {
        true => Err(unreadable("it holds no SKOS concept or OWL class")),
        false => Ok(terms),
    }
}

fn triples(text: &str, found: &mut impl FnMut(Triple)) -> Result<()> {
    // Turtle may start with `<` too, but then with a whole IRI, which has no space.
    let start = text.trim_start();
    let tag = start.split('>').next().unwrap_or_default();
    if start.starts_with('<') && (tag.contains(char::is_whitespace) || tag.starts_with("<!")) {
        refuse_vast_entities(text)?;
        let parser = oxrdfxml::RdfXmlParser::new().with_base_iri(BASE).map_err(unreadable)?;
        let mut parser = parser.for_slice(start);
        while let Some(triple) = parser.next() {
            found(triple.map_err(|error| {
                let end = text.len() - start.len() + parser.buffer_position() as usize;
                let line = text[..text.floor_char_boundary(end)].split('\n').count();
                unreadable(format!("line {line}: {error}"))
            })?);
        }
        return Ok(());
    }
    let parser = oxttl::TurtleParser::new().with_base_iri(BASE).map_err(unreadable)?;
    parser.for_slice(text).try_for_each(|triple| triple.map(&mut *found).map_err(unreadable))
}

/// XML entities that name each other can make a small file grow without bound.
fn refuse_vast_entities(text: &str) -> Result<()> {
    let declared = text.split("<!ENTITY").skip(1).filter_map(|rest| rest.split('<').next());
    let longest = declared.fold(0usize, |longest, entity| {
        longest
            .max(longest.saturating_mul(entity.matches('&').count()).saturating_add(entity.len()))
    });
    match longest.saturating_mul(text.matches('&').count()) > MAX_EXPANDED_BYTES {
        true => Err(unreadable("its XML entities may expand to more than 256 MiB")),
        false => Ok(()),
    }
}

fn describe(Triple { subject, predicate, object }: Triple, all: &mut BTreeMap<String, Described>) {
    let NamedOrBlankNode::NamedNode(subject) = subject else { return };
    let subject = subject.into_string();
    match (split(predicate.as_str()), object) {
        (property, Term::Literal(literal)) => {
            let (it, text) = (all.entry(subject).or_default(), literal.value().trim().to_owned());
            match property {
                (SKOS, "prefLabel") => drop(it.labels.insert((0, text))),
                (RDFS, "label") => drop(it.labels.insert((1, text))),
                (SKOS, "altLabel" | "hiddenLabel") | (OBO, "hasExactSynonym" | "hasSynonym") => {
                    it.labels.insert((2, text));
                }
                (SKOS, "definition") => it.definition = text,
                (RDFS, "comment") if it.definition.is_empty() => it.definition = text,
                _ => {}
            }
        }
        (property, Term::NamedNode(object)) => {
            let object = object.into_string();
            let is_built_in = [SKOS, RDFS, RDF, OWL].contains(&split(&object).0);
            let is_term = matches!(
                split(&object),
                (SKOS, "Concept") | (OWL | RDFS, "Class") | (OWL, "NamedIndividual")
            );
            let (broad, narrow, is_same) = match property {
                (RDF, "type") if is_term => return all.entry(subject).or_default().is_term = true,
                _ if is_built_in => return,
                (SKOS, "narrower" | "narrowerTransitive" | "narrowMatch") => {
                    (subject, object, false)
                }
                (SKOS, "broader" | "broaderTransitive" | "broadMatch")
                | (RDFS, "subClassOf")
                | (RDF, "type") => (object, subject, false),
                (SKOS, "exactMatch") | (OWL, "equivalentClass" | "sameAs") => {
                    (subject, object, true)
                }
                _ => return,
            };
            let it = all.entry(narrow.clone()).or_default();
            it.is_term = true;
            it.same.extend(is_same.then(|| broad.clone()));
            let it = all.entry(broad).or_default();
            it.is_term = true;
            if is_same { &mut it.same } else { &mut it.narrower }.insert(narrow);
        }
        _ => {}
    }
}

/// An IRI's namespace and last name.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind(['#', '/', ':']).map_or(0, |at| at + 1))
}

/// `…#MessageQueue` is `Message Queue`.
fn words_of(name: &str) -> String {
    crate::words::parts(split(name).1).join(" ")
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("{cause}; give SKOS or OWL, saved as Turtle or RDF/XML"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        let line = |term: Entry| format!("{} > {:?}", term.text, term.concept.unwrap().narrower);
        Ok(parse_vocabulary(text, "v", &Redactor::default())?.into_iter().map(line).collect())
    }

    #[test]
    fn owl_classes_take_their_names_for_labels() {
        let owl = format!(
            r##"<?xml version="1.0"?><!DOCTYPE rdf:RDF [<!ENTITY owl "{OWL}">]>
            <rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}">
              <owl:Ontology rdf:about=""><rdfs:label>Shop</rdfs:label></owl:Ontology>
              <owl:Class rdf:about="#MessageQueue"><rdfs:subClassOf rdf:resource="&owl;Thing"/>
                <owl:equivalentClass rdf:resource="#Broker"/></owl:Class>
              <owl:NamedIndividual rdf:about="#k"><rdf:type rdf:resource="#MessageQueue"/>
                <rdfs:label>Kafka</rdfs:label><rdfs:comment>Ours</rdfs:comment>
              </owl:NamedIndividual>
            </rdf:RDF>"##
        );
        let expected = [
            "Broker, Message Queue > []",
            "Message Queue, Broker > [\"Kafka\"]",
            "Kafka: Ours > []",
        ];
        assert_eq!(read(&owl).unwrap(), expected);
    }

    #[test]
    fn bad_files_are_refused_with_the_cause() {
        let nested: String =
            (1..40).map(|it| format!("<!ENTITY e{it} \"&e{0};&e{0};\">", it - 1)).collect();
        for (text, cause) in [
            ("<a> <b> <c> .\n<a> oops", "line 2"),
            ("<a> <b> <c> .", "no SKOS concept"),
            (&format!("<!DOCTYPE r [<!ENTITY e0 \"x\">{nested}]><r>&e39;</r>"), "may expand"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
