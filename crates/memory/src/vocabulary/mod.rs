//! Reads a team's vocabulary from SKOS or OWL, written as Turtle or RDF/XML.

use crate::entry::id_from;
use crate::{Concept, Entry, Error, Kind, Redactor, Result, capped};
use foreword_base::hash::hash;
use oxrdf::{NamedOrBlankNode, Term, Triple};
use rustc_hash::FxHashMap;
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
/// Entities, prefixes and labels that terms share can each make a small file grow without bound.
const MAX_EXPANDED_BYTES: usize = 128 << 20;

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
    let mut size = 0;
    triples(text, &mut |triple| {
        // Usual names are short, and the file's own limit bounds those.
        let object = match &triple.object {
            Term::Literal(literal) => literal.value().len(),
            Term::NamedNode(name) => name.as_str().len(),
            _ => 0,
        };
        let subject = match &triple.subject {
            NamedOrBlankNode::NamedNode(name) => name.as_str().len(),
            _ => 0,
        };
        let lengths = [subject, triple.predicate.as_str().len(), object];
        size += lengths
            .iter()
            .map(|it| it.saturating_sub(LABEL_BYTES))
            .sum::<usize>();
        refuse_vast(size).map(|()| describe(triple, &mut all))
    })?;
    let labels_of = |name: &String, described: &Described| -> Vec<String> {
        let given: Vec<_> = described
            .labels
            .iter()
            .map(|it| it.1.clone())
            .take(MAX_LABELS)
            .collect();
        let labels = if given.is_empty() {
            vec![words_of(name)]
        } else {
            given
        };
        labels
            .iter()
            .map(|it| capped(&redactor.redact(it), LABEL_BYTES))
            .collect()
    };
    all.retain(|_, it| it.is_term);
    let known: FxHashMap<_, _> = all
        .iter()
        .map(|(name, it)| (name, labels_of(name, it)))
        .collect();
    let (mut terms, mut size) = (Vec::new(), 0);
    for (name, described) in &all {
        let names = [name].into_iter().chain(&described.same).take(MAX_LABELS);
        let (mut labels, mut seen) = (
            Vec::from_iter(names.flat_map(|it| &known[it])),
            BTreeSet::new(),
        );
        labels.retain(|label| !label.is_empty() && seen.insert(label.to_lowercase()));
        let labels: Vec<_> = labels.into_iter().take(MAX_LABELS).cloned().collect();
        let narrower = described.narrower.iter().take(MAX_NARROWER);
        let narrower: Vec<_> = narrower.map(|name| known[name][0].clone()).collect();
        let mut text = labels.join(", ");
        if !described.definition.is_empty() {
            text += ": ";
            text += &capped(&redactor.redact(&described.definition), DEFINITION_BYTES);
        }
        size += text.len()
            + labels
                .iter()
                .chain(&narrower)
                .map(String::len)
                .sum::<usize>();
        refuse_vast(size)?;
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

fn triples(text: &str, found: &mut impl FnMut(Triple) -> Result<()>) -> Result<()> {
    // Turtle may start with `<` too, but then with a whole IRI, which has no space.
    let start = text.trim_start();
    let tag = start.split('>').next().unwrap_or_default();
    if start.starts_with('<') && (tag.contains(char::is_whitespace) || tag.starts_with("<!")) {
        refuse_vast_entities(text)?;
        let parser = oxrdfxml::RdfXmlParser::new()
            .with_base_iri(BASE)
            .map_err(unreadable)?;
        let mut parser = parser.for_slice(start);
        while let Some(triple) = parser.next() {
            found(triple.map_err(|error| {
                let end = text.len() - start.len() + parser.buffer_position() as usize;
                let line = text[..text.floor_char_boundary(end)].split('\n').count();
                unreadable(format!("line {line}: {error}"))
            })?)?;
        }
        return Ok(());
    }
    let parser = oxttl::TurtleParser::new()
        .with_base_iri(BASE)
        .map_err(unreadable)?;
    parser
        .for_slice(text)
        .try_for_each(|triple| found(triple.map_err(unreadable)?))
}

/// The parser would expand them unchecked, so this takes the worst that they could do.
fn refuse_vast_entities(text: &str) -> Result<()> {
    let declared = text
        .split("<!ENTITY")
        .skip(1)
        .filter_map(|rest| rest.split('<').next());
    let longest = declared.fold(0usize, |longest, entity| {
        longest.max(
            longest
                .saturating_mul(entity.matches('&').count())
                .saturating_add(entity.len()),
        )
    });
    refuse_vast(longest.saturating_mul(text.matches('&').count()))
}

fn refuse_vast(bytes: usize) -> Result<()> {
    let problem =
        "its entities, prefixes or shared labels may expand to more than 128 MiB; split it";
    if bytes > MAX_EXPANDED_BYTES {
        Err(Error::Invalid(problem.into()))
    } else {
        Ok(())
    }
}

fn describe(
    Triple {
        subject,
        predicate,
        object,
    }: Triple,
    all: &mut BTreeMap<String, Described>,
) {
    let NamedOrBlankNode::NamedNode(subject) = subject else {
        return;
    };
    let subject = subject.into_string();
    match (split(predicate.as_str()), object) {
        (property, Term::Literal(literal)) => {
            let (it, text) = (
                all.entry(subject).or_default(),
                literal.value().trim().to_owned(),
            );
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
            if is_same {
                &mut it.same
            } else {
                &mut it.narrower
            }
            .insert(narrow);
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
    foreword_text::parts(split(name).1).join(" ")
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!(
        "{cause}; give SKOS or OWL, saved as Turtle or RDF/XML"
    ))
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
        let owl = include_str!("../../../fixtures/vocabularies/owl.xml");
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
            .map(|it| format!("<!ENTITY e{it} \"&e{0};&e{0};\">", it - 1))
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
