//! Orders candidates. It is pure, and knows no store.
//!
//! The base is BM25, in which the terms of a turn's neighbours count as a weaker part of the turn
//! itself, because an answer seldom repeats its question. Author, time, kind, the session's other
//! matches and shared code then scale the score.

use super::query::{Question, Term};
use crate::time::DAY;
use crate::words::Class;
use crate::{Kind, Time};
use rustc_hash::FxHashMap;

pub fn p(name: &str, default: f32) -> f32 {
    thread_local!(static ALL: FxHashMap<String, f32> = std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("FOREWORD_P_")?.to_owned(), v.parse().ok()?))).collect());
    ALL.with(|all| all.get(name).copied().unwrap_or(default))
}

/// The whole that the candidates were drawn from.
pub struct Corpus {
    pub documents: u32,
    pub average_length: f32,
}

pub struct Candidate<'a> {
    /// How often it holds each term of the question.
    pub counts: Vec<u8>,
    pub length: u16,
    pub kind: Kind,
    pub time: Time,
    pub session: u64,
    /// Keys of the files and symbols that it involves.
    pub code: &'a [u64],
    /// Places among the candidates.
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub asks: bool,
    pub is_by_named_author: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Rank {
    pub score: f32,
    /// Whether it bears on the question clearly enough to be shown unasked.
    pub is_relevant: bool,
}

impl Corpus {
    /// What a match of the term is worth.
    pub fn weight(&self, term: &Term) -> f32 {
        // In a store of a few entries every term would seem common.
        let documents = self.documents as f32 + 30.0;
        let rarity = (1.0 + documents / (term.documents as f32 + 0.5)).ln();
        let worth = match term.class {
            _ if term.is_author => p("AT", 0.1),
            Class::Letter | Class::Weak => p("WK", 0.3),
            Class::Part => 0.6,
            Class::Word | Class::Identifier => 1.0,
        };
        rarity * worth
    }

    /// A count, scaled for the length of its document.
    pub fn density(&self, count: u8, length: u16) -> f32 {
        let b = p("B", 0.4);
        f32::from(count) / (1.0 - b + b * f32::from(length) / self.average_length.max(1.0))
    }
}

pub fn saturated(density: f32) -> f32 {
    let k = p("K", 1.0);
    density * (k + 1.0) / (density + k)
}

/// One rank for each candidate.
pub fn rank(
    question: &Question,
    corpus: &Corpus,
    candidates: &[Candidate],
    now: Time,
) -> Vec<Rank> {
    let weights: Vec<_> = question.terms.iter().map(|term| corpus.weight(term)).collect();
    let mut ranks: Vec<_> =
        candidates.iter().map(|it| lexical(it, candidates, question, corpus, &weights)).collect();

    let mut sessions = FxHashMap::<u64, Vec<f32>>::default();
    for candidate in candidates.iter().filter(|it| it.session != 0) {
        let counts = sessions.entry(candidate.session).or_insert_with(|| vec![0.0; weights.len()]);
        counts.iter_mut().zip(&candidate.counts).for_each(|(sum, &count)| *sum += f32::from(count));
    }
    let total: f32 =
        weights.iter().zip(&question.terms).filter(|it| it.1.documents > 0).map(|it| it.0).sum();
    let mut shared = FxHashMap::<u64, (usize, f32)>::default();
    for (place, (candidate, rank)) in candidates.iter().zip(&ranks).enumerate() {
        for key in candidate.code.iter().filter(|_| candidate.kind != Kind::Tool) {
            let best = shared.entry(*key).or_default();
            *best = if rank.score > best.1 { (place, rank.score) } else { *best };
        }
    }
    for (place, (candidate, rank)) in candidates.iter().zip(&mut ranks).enumerate() {
        let others =
            candidate.code.iter().filter_map(|key| shared.get(key)).filter(|it| it.0 != place);
        rank.score += p("SH", 0.15) * others.map(|it| it.1).fold(0.0, f32::max);
        let counts = sessions.get(&candidate.session);
        let count = |at: usize| counts.map_or(f32::from(candidate.counts[at]), |it| it[at]);
        let topic: f32 = weights
            .iter()
            .enumerate()
            .map(|(at, weight)| weight * count(at) / (count(at) + p("SK", 1.0)))
            .sum();
        rank.score *= 1.0 + p("S", 1.0) * topic / total.max(f32::EPSILON);
        rank.score *= standing(candidate, question, corpus, now);
    }
    ranks
}

fn lexical(
    candidate: &Candidate,
    all: &[Candidate],
    question: &Question,
    corpus: &Corpus,
    weights: &[f32],
) -> Rank {
    let at = |place: Option<usize>| all.get(place?);
    let (before, after) = (at(candidate.before), at(candidate.after));
    let is_reply = before.is_some_and(|it| it.asks || it.kind == Kind::Prompt);
    // A tool call is found by what it holds, and not by the prompt of its turn alone.
    let share = if candidate.kind == Kind::Tool && candidate.counts.iter().all(|&it| it == 0) {
        0.0
    } else {
        1.0
    };
    let window = [
        (Some(candidate), 1.0),
        (before, share * if is_reply { p("NQ", 0.6) } else { p("NB", 0.25) }),
        (after, p("NA", 0.2)),
        (at(before.and_then(|it| it.before)), share * p("NB2", 0.2)),
        (at(after.and_then(|it| it.after)), p("NA2", 0.1)),
    ];
    let (mut score, mut asked, mut met, mut matches) = (0.0, 0.0, 0.0, 0.0);
    let unknown =
        corpus.weight(&Term { hash: 0, class: Class::Word, documents: 1, is_author: false });
    for (place, (weight, term)) in weights.iter().zip(&question.terms).enumerate() {
        let density = |(it, share): &(Option<&Candidate>, f32)| {
            it.map_or(0.0, |it| share * corpus.density(it.counts[place], it.length))
        };
        score += weight * saturated(window.iter().map(density).sum());
        let is_met = window[..if is_reply { 2 } else { 1 }].iter().any(|it| density(it) > 0.0);
        asked += weight.min(unknown);
        met += if is_met { *weight } else { 0.0 };
        matches += match term.class {
            _ if term.is_author => f32::from(candidate.is_by_named_author),
            _ if !is_met => 0.0,
            Class::Letter | Class::Weak => 0.0,
            Class::Part => 0.5,
            Class::Word | Class::Identifier => 1.0,
        };
        if term.is_author && candidate.is_by_named_author {
            score += weight * p("AB", 1.0);
            met += p("GA", 0.5) * unknown;
        }
    }
    // A long prompt has room for much that no memory could match, so its demand grows slowly.
    let (met, asked) = (met / unknown, asked / unknown);
    let is_relevant = matches >= 2.0 && met >= p("G", 0.8) * asked.sqrt()
        || matches >= 1.0 && met >= p("G1", 0.6) * asked;
    Rank { score, is_relevant }
}

/// What speaks for a candidate apart from its words.
fn standing(candidate: &Candidate, question: &Question, corpus: &Corpus, now: Time) -> f32 {
    let kind = match candidate.kind {
        Kind::Note => 1.2,
        Kind::Fix | Kind::Answer | Kind::Passage => 1.0,
        Kind::Prompt => 0.8,
        Kind::Tool | Kind::Compaction | Kind::End => 0.5,
    };
    let when = |is_so: bool, factor: f32| if is_so { factor } else { 1.0 };
    let age = now.0.saturating_sub(candidate.time.0).max(0) as f32 / DAY as f32;
    let substance = (f32::from(candidate.length.max(1)) / corpus.average_length.max(1.0))
        .min(2.0)
        .powf(p("L", 0.1));
    kind * substance
        * when(candidate.is_by_named_author, p("A", 1.5))
        * when(question.period.as_ref().is_some_and(|it| it.holds(candidate.time)), p("T", 2.0))
        * when(candidate.asks, p("Q", 0.9))
        * when(candidate.before.is_none() && candidate.after.is_some(), p("F", 1.0))
        * (1.0 + 0.1 / (1.0 + age / 14.0))
}
