//! Orders candidates. It is pure, and knows no store.
//!
//! The base is BM25, in which the terms of a turn's neighbours count as a weaker part of the turn
//! itself, because an answer seldom repeats its question. Nearness in meaning adds to it. Author, time, kind, the session's other
//! matches and shared code then scale the score.

use super::query::{Question, Term};
use crate::time::DAY;
use crate::{Kind, Time};
use foreword_text::Class;
use rustc_hash::FxHashMap;

/// BM25's `k1` and `b`. Turns are short, and a repeated word adds little.
const SATURATION: f32 = 0.7;
const LENGTH_SHARE: f32 = 0.4;
/// What a neighbour's terms count for: the question that a turn replies to, the other turns
/// before it, and those after it.
const ASKED_SHARE: f32 = 0.7;
const BEFORE_SHARE: f32 = 0.3;
const AFTER_SHARE: f32 = 0.2;
/// The most that a session adds by holding all terms somewhere.
const SESSION_BONUS: f32 = 0.7;
/// The share of the best score on a file or symbol that goes to the others on it.
const CODE_SHARE: f32 = 0.15;
/// How much of the question a relevant candidate meets: with several matches a multiple of the
/// root of what is asked, and with one match a share of it.
const DEMAND: f32 = 0.8;
const LONE_DEMAND: f32 = 0.6;
/// The cosines at which meaning starts to count, and at which it makes a candidate relevant.
const UNRELATED: f32 = 0.25;
const RELATED: f32 = 0.6;
/// What being related is worth, as a share of the best score by words.
const MEANING_SHARE: f32 = 0.3;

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
    /// With the question, or 0 if it is not among the nearest.
    pub cosine: f32,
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
            _ if term.is_author => 0.3,
            Class::Letter | Class::Weak => 0.3,
            Class::Part => 0.6,
            Class::Word | Class::Identifier => 1.0,
        };
        rarity * worth * term.share
    }

    /// The worth of a word that one document holds.
    fn rarest(&self) -> f32 {
        self.weight(&Term {
            documents: 1,
            ..Term::new(0, Class::Word)
        })
    }

    /// A count, scaled for the length of its document.
    pub fn density(&self, count: u8, length: u16) -> f32 {
        let relative = f32::from(length) / self.average_length.max(1.0);
        f32::from(count) / (1.0 - LENGTH_SHARE + LENGTH_SHARE * relative)
    }
}

pub fn saturated(density: f32) -> f32 {
    density * (SATURATION + 1.0) / (density + SATURATION)
}

/// One rank for each candidate.
pub fn rank(
    question: &Question,
    corpus: &Corpus,
    candidates: &[Candidate],
    now: Time,
) -> Vec<Rank> {
    let weights: Vec<_> = question
        .terms
        .iter()
        .map(|term| corpus.weight(term))
        .collect();
    let mut ranks: Vec<_> = candidates
        .iter()
        .map(|it| lexical(it, candidates, question, corpus, &weights))
        .collect();

    let best = ranks
        .iter()
        .map(|it| it.score)
        .fold(corpus.rarest(), f32::max);
    for (candidate, rank) in candidates.iter().zip(&mut ranks) {
        let nearness = (candidate.cosine - UNRELATED).max(0.0) / (RELATED - UNRELATED);
        rank.score += MEANING_SHARE * best * nearness;
        rank.is_relevant |= candidate.cosine >= RELATED;
    }

    let mut sessions = FxHashMap::<u64, Vec<f32>>::default();
    for candidate in candidates.iter().filter(|it| it.session != 0) {
        let counts = sessions
            .entry(candidate.session)
            .or_insert_with(|| vec![0.0; weights.len()]);
        counts
            .iter_mut()
            .zip(&candidate.counts)
            .for_each(|(sum, &count)| *sum += f32::from(count));
    }
    let total: f32 = weights
        .iter()
        .zip(&question.terms)
        .filter(|it| it.1.documents > 0)
        .map(|it| it.0)
        .sum();
    let mut shared = FxHashMap::<u64, (usize, f32)>::default();
    for (place, (candidate, rank)) in candidates.iter().zip(&ranks).enumerate() {
        for key in candidate
            .code
            .iter()
            .filter(|_| candidate.kind != Kind::Tool)
        {
            let best = shared.entry(*key).or_default();
            *best = if rank.score > best.1 {
                (place, rank.score)
            } else {
                *best
            };
        }
    }
    for (place, (candidate, rank)) in candidates.iter().zip(&mut ranks).enumerate() {
        let others = candidate
            .code
            .iter()
            .filter_map(|key| shared.get(key))
            .filter(|it| it.0 != place);
        rank.score += CODE_SHARE * others.map(|it| it.1).fold(0.0, f32::max);
        let counts = sessions.get(&candidate.session);
        let count = |at: usize| counts.map_or(f32::from(candidate.counts[at]), |it| it[at]);
        let topic: f32 = weights
            .iter()
            .enumerate()
            .map(|(at, weight)| weight * count(at) / (count(at) + 1.0))
            .sum();
        rank.score *= 1.0 + SESSION_BONUS * topic / total.max(f32::EPSILON);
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
    // After an interruption, a prompt follows a prompt that it does not answer.
    let is_reply = before.is_some_and(|it| match it.kind {
        Kind::Prompt => candidate.kind != Kind::Prompt,
        _ => it.asks,
    });
    // A tool call is found by what it holds, and not by the prompt of its turn alone.
    let share = if candidate.kind == Kind::Tool && candidate.counts.iter().all(|&it| it == 0) {
        0.0
    } else {
        1.0
    };
    let window = [
        (Some(candidate), 1.0),
        (
            before,
            share * if is_reply { ASKED_SHARE } else { BEFORE_SHARE },
        ),
        (after, AFTER_SHARE),
        (at(before.and_then(|it| it.before)), share * BEFORE_SHARE),
        (at(after.and_then(|it| it.after)), AFTER_SHARE),
    ];
    let (mut score, mut asked, mut met, mut matches) = (0.0, 0.0, 0.0, 0.0);
    let unknown = corpus.rarest();
    for (place, (weight, term)) in weights.iter().zip(&question.terms).enumerate() {
        let density = |(it, share): &(Option<&Candidate>, f32)| {
            it.map_or(0.0, |it| {
                share * corpus.density(it.counts[place], it.length)
            })
        };
        score += weight * saturated(window.iter().map(density).sum());
        let is_met = window[..if is_reply { 2 } else { 1 }]
            .iter()
            .any(|it| density(it) > 0.0);
        asked += if term.is_asked() {
            weight.min(unknown)
        } else {
            0.0
        };
        met += if is_met { *weight } else { 0.0 };
        matches += match term.class {
            _ if term.is_author => f32::from(candidate.is_by_named_author),
            _ if !is_met => 0.0,
            Class::Letter | Class::Weak => 0.0,
            Class::Part => 0.5,
            Class::Word | Class::Identifier => (term.share + 0.3).min(1.0),
        };
        if term.is_author && candidate.is_by_named_author {
            score += weight;
            met += 0.8 * unknown;
        }
    }
    // A long prompt has room for much that no memory could match, so its demand grows slowly.
    let (met, asked) = (met / unknown, asked / unknown);
    let is_relevant = matches >= 2.0 && met >= DEMAND * asked.sqrt()
        || matches >= 1.0 && met >= LONE_DEMAND * asked;
    Rank { score, is_relevant }
}

/// What speaks for a candidate apart from its words.
fn standing(candidate: &Candidate, question: &Question, corpus: &Corpus, now: Time) -> f32 {
    let kind = match candidate.kind {
        Kind::Note => 1.2,
        Kind::Fix | Kind::Answer | Kind::Passage | Kind::Term => 1.0,
        Kind::Prompt => 0.8,
        Kind::Tool | Kind::Compaction | Kind::End => 0.5,
    };
    let when = |is_so: bool, factor: f32| if is_so { factor } else { 1.0 };
    let age = now.0.saturating_sub(candidate.time.0).max(0) as f32 / DAY as f32;
    let substance = (f32::from(candidate.length.max(1)) / corpus.average_length.max(1.0))
        .min(2.0)
        .powf(0.1);
    kind * substance
        * when(candidate.is_by_named_author, 1.7)
        * when(
            question
                .period
                .as_ref()
                .is_some_and(|it| it.holds(candidate.time)),
            2.5,
        )
        * when(candidate.asks, 0.8)
        * (1.0 + 0.1 / (1.0 + age / 14.0))
}
