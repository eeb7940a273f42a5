//! Ranks episodes among themselves, by all the words of their work.
//!
//! An episode is long, and so is the issue that it is sought by. What tells the right one is which
//! words both *repeat*, so repeats count for much more than they do between turns, in the query too.

use super::filter::{DocFilter, Filter};
use super::hits::Hit;
use super::on_code::CodeLinks;
use super::rank::{EXTRA_DOCUMENTS, class_factor};
use super::requests::gist_of;
use super::seeds::{DocRef, by_falling_score};
use crate::speech::request_lines;
use crate::view::keys::{EPISODES, episode_term_key};
use crate::view::{Doc, Layer};
use foreword_text::{Bm25, Posting, TermClass, Tokenizer, count_in, idf};
use rustc_hash::FxHashMap;

const BM25: Bm25 = Bm25 { k1: 8.0, b: 0.9 };
/// The first line of a longer text is its title, and each of its words counts this many times more.
const TITLE_REPEATS: f32 = 6.0;
const MAX_TITLE_BYTES: usize = 200;
/// So many of the best by a first pass, which reads no document, are scored with their lengths.
const CANDIDATES: usize = 40;
/// The average length is that of the latest so many in each layer.
const LENGTHS_SAMPLED: usize = 32;
/// For an episode that changed a symbol which the query is about.
const SHARED_CODE_FACTOR: f32 = 1.25;

/// An episode is relevant if its score reaches this share of the query's weight, and the weight of
/// so many rare words on top. The share keeps a long text about another matter out, and the rest a
/// short one of common words.
const DEMANDED_SHARE: f32 = 0.76;
const DEMANDED_WORDS: f32 = 1.2;

pub struct RankedEpisode {
    pub hit: Hit,
    /// Whether it bears on the query clearly enough to be shown unasked.
    pub is_relevant: bool,
}

struct Term<'a> {
    weight: f32,
    /// One for each layer.
    lists: Vec<&'a [Posting]>,
}

/// The best episodes, best first.
pub fn rank(
    layers: &[Layer],
    text: &str,
    code: &CodeLinks,
    filter: &Filter,
    limit: usize,
) -> Vec<RankedEpisode> {
    let all: Vec<_> = layers
        .iter()
        .map(|layer| layer.segment.links.get(EPISODES))
        .collect();
    let count: usize = all.iter().map(|list| list.len()).sum();
    if count == 0 {
        return Vec::new();
    }
    let documents = count as f32 + EXTRA_DOCUMENTS;
    let terms = terms_of(text, layers, documents);
    let total_weight: f32 = terms.iter().map(|term| term.weight).sum();
    let demand = DEMANDED_SHARE * total_weight + DEMANDED_WORDS * idf(documents, 1.0);
    let average_length = average_length(layers, &all);

    let mut scored = Vec::<(f32, &Layer, &Doc)>::new();
    for candidate in candidates(layers, &terms, filter, limit) {
        let index = candidate.index();
        let number = candidate.number;
        let layer = &layers[index];
        let Some(doc) = layer.doc(number) else {
            continue;
        };
        let mut score = 0.0;
        for term in &terms {
            let count = f32::from(count_in(term.lists[index], number));
            let frequency = BM25.frequency(count, f32::from(doc.length), average_length);
            score += term.weight * BM25.saturate(frequency);
        }
        if code.lead_to(layer, number) {
            score *= SHARED_CODE_FACTOR;
        }
        scored.push((score, layer, doc));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.2.time().cmp(&a.2.time())));

    let ranked = scored.into_iter().filter_map(|(score, layer, doc)| {
        let hit = Hit {
            score: Some(score),
            ..Hit::read(layer, doc)?
        };
        Some(RankedEpisode {
            hit,
            is_relevant: score >= demand,
        })
    });
    ranked.take(limit).collect()
}

fn terms_of<'a>(text: &str, layers: &[Layer<'a>], documents: f32) -> Vec<Term<'a>> {
    let mut tokenizer = Tokenizer::default();
    let mut counts = FxHashMap::<u64, (f32, TermClass)>::default();
    let mut add = |text: &str, repeats: f32| {
        tokenizer.for_each_term(text, |term, class| {
            if class != TermClass::Letter {
                let (count, best_class) = counts.entry(term).or_insert((0.0, class));
                *count += repeats;
                *best_class = class.max(*best_class);
            }
        });
    };
    add(&gist_of(text), 1.0);
    if let Some((first_line, _)) = text.trim().split_once('\n')
        && first_line.len() <= MAX_TITLE_BYTES
        && request_lines(first_line).next().is_some()
    {
        add(first_line, TITLE_REPEATS);
    }

    // Sorted, so that scores are summed in one order.
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(term, _)| *term);
    let terms = counts.into_iter().map(|(term, (count, class))| {
        let key = episode_term_key(term);
        let lists: Vec<_> = layers
            .iter()
            .map(|layer| layer.segment.links.get(key))
            .collect();
        let holding: usize = lists.iter().map(|list| list.len()).sum();
        let weight = idf(documents, holding as f32) * class_factor(class) * BM25.saturate(count);
        Term { weight, lists }
    });
    terms.collect()
}

/// Best first, by scores that leave lengths out.
fn candidates(layers: &[Layer], terms: &[Term], filter: &Filter, limit: usize) -> Vec<DocRef> {
    let mut scores_by_layer = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        let lasts = terms.iter().filter_map(|term| term.lists[index].last());
        let end = lasts
            .map(|posting| posting.doc() as usize + 1)
            .max()
            .unwrap_or_default();
        let mut scores = vec![0.0; end.min(layer.segment.docs.len())];
        for term in terms {
            BM25.add_scores(&mut scores, term.lists[index], term.weight);
        }
        scores_by_layer.push(scores);
    }

    let filter = DocFilter::new(filter);
    by_falling_score(scores_by_layer)
        .filter(|doc| filter.admits(&layers[doc.index()], doc.number))
        .take(CANDIDATES.max(limit))
        .collect()
}

fn average_length(layers: &[Layer], all: &[&[Posting]]) -> f32 {
    let mut lengths = Vec::new();
    for (layer, episodes) in layers.iter().zip(all) {
        let latest = episodes.iter().rev().take(LENGTHS_SAMPLED);
        let docs = latest.filter_map(|posting| layer.doc(posting.doc()));
        lengths.extend(docs.map(|doc| f32::from(doc.length)));
    }
    lengths.iter().sum::<f32>() / lengths.len().max(1) as f32
}
