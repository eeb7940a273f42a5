//! Scores candidates. It is pure, and knows no store.
//!
//! The base is BM25, in which the terms of a turn's neighbours count as a weaker part of the turn
//! itself, because an answer seldom repeats its question. Nearness in meaning and shared code add
//! to that. The session's other matches, the author, the time and the kind then scale it.

use super::query::{Query, QueryTerm};
use crate::entry::Kind;
use crate::time::{DAY, Time};
use foreword_text::{Bm25, TermClass, idf};
use rustc_hash::FxHashMap;

/// Turns are short, and a repeated word adds little.
pub const BM25: Bm25 = Bm25 { k1: 0.7, b: 0.4 };
/// Added to the number of documents, since in a store of a few every term would seem common.
pub const EXTRA_DOCUMENTS: f32 = 30.0;

/// What the terms of the question that a turn replies to count for.
const QUESTION_SHARE: f32 = 0.7;
/// The same for the other turns before it.
const BEFORE_SHARE: f32 = 0.3;
/// The same for the turns after it.
const AFTER_SHARE: f32 = 0.2;

/// A candidate with several matches is relevant if it meets this multiple of the root of the
/// query's weight.
const DEMAND: f32 = 0.8;
/// A candidate with one match is relevant if it meets this share of the query's weight.
const LONE_DEMAND: f32 = 0.6;
/// Towards relevance, being by a named author counts for this share of a rare word.
const AUTHOR_SHARE: f32 = 0.8;
/// Towards relevance, a vocabulary's word counts as a match of its share plus this, up to 1.
const ADDED_TERM_BONUS: f32 = 0.3;

/// The cosine at which meaning starts to count.
const UNRELATED: f32 = 0.25;
/// The cosine at which meaning makes a candidate relevant.
const RELATED: f32 = 0.6;
/// What being related is worth, as a share of the best score by words.
const MEANING_SHARE: f32 = 0.3;
/// The share of the best score on a file or symbol that goes to the others on it.
const CODE_SHARE: f32 = 0.15;
/// The most that a session adds by holding all terms somewhere.
const SESSION_BONUS: f32 = 0.7;

const NAMED_AUTHOR_FACTOR: f32 = 1.7;
const NAMED_PERIOD_FACTOR: f32 = 2.5;
const QUESTION_FACTOR: f32 = 0.8;
/// What a new entry gains, and the age at which half of that is left.
const RECENCY_BONUS: f32 = 0.1;
const RECENCY_DAYS: f32 = 14.0;
/// A longer entry gains by this power of its length, up to this multiple of the average length.
const LENGTH_POWER: f32 = 0.1;
const MAX_RELATIVE_LENGTH: f32 = 2.0;

/// The statistics of all documents that the candidates were drawn from.
pub struct Corpus {
    pub documents: u32,
    pub average_length: f32,
}

pub struct Candidate<'a> {
    /// How often it holds each term of the query.
    pub counts: Vec<u8>,
    /// In terms.
    pub length: u16,
    pub kind: Kind,
    pub time: Time,
    /// The hash of its session's id.
    pub session: Option<u64>,
    /// The keys of the files and symbols that it involves.
    pub code_keys: &'a [u64],
    /// The position of the turn before it, if that is a candidate too.
    pub before: Option<usize>,
    /// The position of the turn after it, if that is a candidate too.
    pub after: Option<usize>,
    pub is_question: bool,
    /// Whether a term of the query is a word of its author's name.
    pub is_by_named_author: bool,
    /// With the query, if it is among the nearest in meaning.
    pub cosine: Option<f32>,
}

#[derive(Clone, Copy)]
pub struct Rank {
    pub score: f32,
    /// Whether it bears on the query clearly enough to be shown unasked.
    pub is_relevant: bool,
}

/// One rank for each candidate.
pub fn rank(query: &Query, corpus: &Corpus, candidates: &[Candidate], now: Time) -> Vec<Rank> {
    let ranker = Ranker {
        query,
        corpus,
        candidates,
        weights: query.terms.iter().map(|term| corpus.weight(term)).collect(),
        rare_weight: corpus.idf(1),
    };
    let mut ranks: Vec<_> = candidates
        .iter()
        .map(|candidate| ranker.by_words(candidate))
        .collect();
    ranker.add_meaning(&mut ranks);
    ranker.add_shared_code(&mut ranks);
    ranker.scale_by_session(&mut ranks);
    for (candidate, rank) in candidates.iter().zip(&mut ranks) {
        rank.score *= ranker.prior(candidate, now);
    }
    ranks
}

impl Corpus {
    /// What a match of the term is worth.
    pub fn weight(&self, term: &QueryTerm) -> f32 {
        // In a text, a name is no better than a weak word. As the author it counts apart.
        let class = if term.is_author {
            TermClass::Weak
        } else {
            term.class
        };
        self.idf(term.documents) * class_factor(class) * term.share
    }

    fn idf(&self, holding: u32) -> f32 {
        idf(self.documents as f32 + EXTRA_DOCUMENTS, holding as f32)
    }
}

/// What a term of this class is worth beside a plain word.
pub fn class_factor(class: TermClass) -> f32 {
    match class {
        TermClass::Letter | TermClass::Weak => 0.3,
        TermClass::Part => 0.6,
        TermClass::Word | TermClass::Identifier => 1.0,
    }
}

struct Ranker<'a> {
    query: &'a Query,
    corpus: &'a Corpus,
    candidates: &'a [Candidate<'a>],
    /// One for each term of the query.
    weights: Vec<f32>,
    /// The weight of a word that only one document holds.
    rare_weight: f32,
}

/// A candidate with the turns around it.
struct Window<'a> {
    /// Each with what its terms count for.
    turns: [(Option<&'a Candidate<'a>>, f32); 5],
    /// How many of the first turns count towards relevance: the candidate, and the question that
    /// it replies to, if any.
    core: usize,
}

/// How much of the query a candidate meets.
#[derive(Default)]
struct Coverage {
    /// The weight of the terms that were asked.
    asked: f32,
    /// The weight of the terms that it holds.
    met: f32,
    /// How many words it holds, where lesser terms count as a part of one.
    matches: f32,
}

impl<'a> Ranker<'a> {
    fn by_words(&self, candidate: &'a Candidate) -> Rank {
        let window = self.window(candidate);
        let mut score = 0.0;
        let mut coverage = Coverage::default();
        for (index, (term, &weight)) in self.query.terms.iter().zip(&self.weights).enumerate() {
            let frequencies = window.turns.map(|(turn, share)| match turn {
                Some(turn) => share * self.frequency(turn, index),
                None => 0.0,
            });
            score += weight * BM25.saturate(frequencies.iter().sum());

            if term.is_asked() {
                // A word that no document holds must not demand more than a rare one can give.
                coverage.asked += weight.min(self.rare_weight);
            }
            if frequencies[..window.core]
                .iter()
                .any(|&frequency| frequency > 0.0)
            {
                coverage.met += weight;
                coverage.matches += share_of_a_match(term);
            }
            if term.is_author && candidate.is_by_named_author {
                score += weight;
                coverage.met += AUTHOR_SHARE * self.rare_weight;
                coverage.matches += 1.0;
            }
        }
        Rank {
            score,
            is_relevant: coverage.is_enough(self.rare_weight),
        }
    }

    fn window(&self, candidate: &'a Candidate) -> Window<'a> {
        let at = |position: Option<usize>| self.candidates.get(position?);
        let mut before = at(candidate.before);
        let after = at(candidate.after);
        // A tool call is found by what it holds, and not by the prompt of its turn alone.
        if candidate.kind == Kind::Tool && candidate.counts.iter().all(|&count| count == 0) {
            before = None;
        }

        let is_reply = before.is_some_and(|before| replies_to(candidate, before));
        Window {
            turns: [
                (Some(candidate), 1.0),
                (
                    before,
                    if is_reply {
                        QUESTION_SHARE
                    } else {
                        BEFORE_SHARE
                    },
                ),
                (after, AFTER_SHARE),
                (before.and_then(|before| at(before.before)), BEFORE_SHARE),
                (after.and_then(|after| at(after.after)), AFTER_SHARE),
            ],
            core: if is_reply { 2 } else { 1 },
        }
    }

    fn frequency(&self, turn: &Candidate, term_index: usize) -> f32 {
        let count = f32::from(turn.counts[term_index]);
        BM25.frequency(count, f32::from(turn.length), self.corpus.average_length)
    }

    fn add_meaning(&self, ranks: &mut [Rank]) {
        let best = ranks
            .iter()
            .map(|rank| rank.score)
            .fold(self.rare_weight, f32::max);
        for (candidate, rank) in self.candidates.iter().zip(ranks) {
            let Some(cosine) = candidate.cosine else {
                continue;
            };
            let nearness = (cosine - UNRELATED).max(0.0) / (RELATED - UNRELATED);
            rank.score += MEANING_SHARE * best * nearness;
            rank.is_relevant |= cosine >= RELATED;
        }
    }

    /// Gives each candidate a share of the best score among the other leaders of its files and
    /// symbols. A leader is the best candidate on one of them, and never a tool call.
    fn add_shared_code(&self, ranks: &mut [Rank]) {
        #[derive(Default)]
        struct Leader {
            position: usize,
            score: f32,
        }

        let mut leaders = FxHashMap::<u64, Leader>::default();
        for (position, candidate) in self.candidates.iter().enumerate() {
            if candidate.kind == Kind::Tool {
                continue;
            }
            let score = ranks[position].score;
            for &key in candidate.code_keys {
                let leader = leaders.entry(key).or_default();
                if score > leader.score {
                    *leader = Leader { position, score };
                }
            }
        }

        for (position, candidate) in self.candidates.iter().enumerate() {
            let best_other = candidate
                .code_keys
                .iter()
                .filter_map(|key| leaders.get(key))
                .filter(|leader| leader.position != position)
                .map(|leader| leader.score)
                .fold(0.0, f32::max);
            ranks[position].score += CODE_SHARE * best_other;
        }
    }

    /// Raises a candidate by how much of the query the candidates of its session hold together.
    fn scale_by_session(&self, ranks: &mut [Rank]) {
        let mut counts_by_session = FxHashMap::<u64, Vec<f32>>::default();
        for candidate in self.candidates {
            let Some(session) = candidate.session else {
                continue;
            };
            let sums = counts_by_session
                .entry(session)
                .or_insert_with(|| vec![0.0; self.weights.len()]);
            for (sum, &count) in sums.iter_mut().zip(&candidate.counts) {
                *sum += f32::from(count);
            }
        }

        let mut findable_weight = 0.0f32;
        for (term, weight) in self.query.terms.iter().zip(&self.weights) {
            if term.documents > 0 {
                findable_weight += weight;
            }
        }

        for (candidate, rank) in self.candidates.iter().zip(ranks) {
            let held_weight = match candidate.session {
                Some(session) => self.held_weight(counts_by_session[&session].iter().copied()),
                None => self.held_weight(candidate.counts.iter().copied().map(f32::from)),
            };
            rank.score *= 1.0 + SESSION_BONUS * held_weight / findable_weight.max(f32::EPSILON);
        }
    }

    /// Each term adds half of its weight for a count of 1, and nearly all for a high count.
    fn held_weight(&self, counts: impl Iterator<Item = f32>) -> f32 {
        self.weights
            .iter()
            .zip(counts)
            .map(|(weight, count)| weight * count / (count + 1.0))
            .sum()
    }

    /// The factor for all that speaks for a candidate apart from its words.
    fn prior(&self, candidate: &Candidate, now: Time) -> f32 {
        let mut factor = match candidate.kind {
            Kind::Note | Kind::Rule => 1.2,
            Kind::Episode | Kind::Fix | Kind::Answer | Kind::Passage | Kind::Term => 1.0,
            Kind::Prompt => 0.8,
            Kind::Tool | Kind::Compaction | Kind::End => 0.5,
        };

        let relative_length =
            f32::from(candidate.length.max(1)) / self.corpus.average_length.max(1.0);
        factor *= relative_length.min(MAX_RELATIVE_LENGTH).powf(LENGTH_POWER);
        if candidate.is_by_named_author {
            factor *= NAMED_AUTHOR_FACTOR;
        }
        if let Some(period) = &self.query.period
            && period.contains(candidate.time)
        {
            factor *= NAMED_PERIOD_FACTOR;
        }
        if candidate.is_question {
            factor *= QUESTION_FACTOR;
        }

        let age_in_days = now.0.saturating_sub(candidate.time.0).max(0) as f32 / DAY as f32;
        factor * (1.0 + RECENCY_BONUS / (1.0 + age_in_days / RECENCY_DAYS))
    }
}

fn replies_to(turn: &Candidate, before: &Candidate) -> bool {
    if before.kind == Kind::Prompt {
        // After an interruption, a prompt follows a prompt that it does not answer.
        return turn.kind != Kind::Prompt;
    }
    before.is_question
}

/// How much of one matching word it is to hold this term in the text.
fn share_of_a_match(term: &QueryTerm) -> f32 {
    if term.is_author {
        return 0.0;
    }
    match term.class {
        TermClass::Letter | TermClass::Weak => 0.0,
        TermClass::Part => 0.5,
        TermClass::Word | TermClass::Identifier => (term.share + ADDED_TERM_BONUS).min(1.0),
    }
}

impl Coverage {
    /// Weights are measured in rare words. A long prompt has room for much that no memory could
    /// match, so with several matches the demand grows only with its root.
    fn is_enough(&self, rare_weight: f32) -> bool {
        let met = self.met / rare_weight;
        let asked = self.asked / rare_weight;
        (self.matches >= 2.0 && met >= DEMAND * asked.sqrt())
            || (self.matches >= 1.0 && met >= LONE_DEMAND * asked)
    }
}
