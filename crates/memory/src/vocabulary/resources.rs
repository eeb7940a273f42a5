//! Collects what the triples of SKOS, OWL and RDFS say of each named resource.

use super::rdf::split_iri;
use oxrdf::{NamedOrBlankNode, Term, Triple};
use std::collections::{BTreeMap, BTreeSet};

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
const RDFS: &str = "http://www.w3.org/2000/01/rdf-schema#";
const RDF: &str = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const OWL: &str = "http://www.w3.org/2002/07/owl#";
const OBO: &str = "http://www.geneontology.org/formats/oboInOwl#";

/// By IRI.
#[derive(Default)]
pub struct Resources(BTreeMap<String, Resource>);

#[derive(Default)]
pub struct Resource {
    /// Whether it is a concept, a class or an individual, or is related to one as such.
    is_term: bool,
    pub labels: BTreeSet<(LabelRank, String)>,
    pub definition: String,
    /// The IRIs of the terms one step below.
    pub narrower: BTreeSet<String>,
    /// The IRIs of the terms that mean the same.
    pub equivalents: BTreeSet<String>,
}

/// Sorts the preferred labels first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelRank {
    Preferred,
    Plain,
    Synonym,
}

impl Resources {
    /// In the order of their IRIs. Each IRI that one of them holds is among them too.
    pub fn terms(&self) -> impl Iterator<Item = (&str, &Resource)> {
        self.0
            .iter()
            .filter(|(_, resource)| resource.is_term)
            .map(|(iri, term)| (iri.as_str(), term))
    }

    /// Triples with blank nodes, and those of other vocabularies, are ignored.
    pub fn add(&mut self, triple: Triple) {
        let NamedOrBlankNode::NamedNode(subject) = triple.subject else {
            return;
        };
        let subject = subject.into_string();
        let predicate = triple.predicate.as_str();
        match triple.object {
            Term::Literal(literal) => self.add_text(subject, predicate, literal.value().trim()),
            Term::NamedNode(object) => self.add_relation(subject, predicate, object.into_string()),
            _ => {}
        }
    }

    fn add_text(&mut self, subject: String, predicate: &str, text: &str) {
        let resource = self.0.entry(subject).or_default();
        let predicate = split_iri(predicate);
        if let Some(rank) = label_rank(predicate) {
            resource.labels.insert((rank, text.to_owned()));
            return;
        }
        let is_first_comment = predicate == (RDFS, "comment") && resource.definition.is_empty();
        if predicate == (SKOS, "definition") || is_first_comment {
            resource.definition = text.to_owned();
        }
    }

    fn add_relation(&mut self, subject: String, predicate: &str, object: String) {
        let predicate = split_iri(predicate);
        if predicate == (RDF, "type") && is_type_of_terms(&object) {
            self.term(subject);
            return;
        }
        // `owl:Thing` and its like are no terms.
        let (object_namespace, _) = split_iri(&object);
        if [SKOS, RDFS, RDF, OWL].contains(&object_namespace) {
            return;
        }

        match predicate {
            (SKOS, "narrower" | "narrowerTransitive" | "narrowMatch") => {
                self.add_narrower(subject, object)
            }
            (SKOS, "broader" | "broaderTransitive" | "broadMatch")
            | (RDFS, "subClassOf")
            | (RDF, "type") => {
                self.add_narrower(object, subject);
            }
            (SKOS, "exactMatch") | (OWL, "equivalentClass" | "sameAs") => {
                self.term(object.clone())
                    .equivalents
                    .insert(subject.clone());
                self.term(subject).equivalents.insert(object);
            }
            _ => {}
        }
    }

    fn add_narrower(&mut self, broader: String, narrower: String) {
        self.term(narrower.clone());
        self.term(broader).narrower.insert(narrower);
    }

    /// Marks the resource as a term, and returns it.
    fn term(&mut self, iri: String) -> &mut Resource {
        let resource = self.0.entry(iri).or_default();
        resource.is_term = true;
        resource
    }
}

/// `None` if the predicate gives no label.
fn label_rank(predicate: (&str, &str)) -> Option<LabelRank> {
    match predicate {
        (SKOS, "prefLabel") => Some(LabelRank::Preferred),
        (RDFS, "label") => Some(LabelRank::Plain),
        (SKOS, "altLabel" | "hiddenLabel") | (OBO, "hasExactSynonym" | "hasSynonym") => {
            Some(LabelRank::Synonym)
        }
        _ => None,
    }
}

fn is_type_of_terms(iri: &str) -> bool {
    matches!(
        split_iri(iri),
        (SKOS, "Concept") | (OWL | RDFS, "Class") | (OWL, "NamedIndividual")
    )
}
