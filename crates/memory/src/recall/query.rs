//! What a question asks for: weighted terms, and perhaps a stretch of time.

use super::Filter;
use crate::Time;
use crate::time::DAY;
use foreword_text::{Class, Tokenizer};
use std::ops::Range;

/// A pasted log says what it is about in its first lines.
const MAX_QUERY_BYTES: usize = 4000;
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];

pub struct Question {
    pub terms: Vec<Term>,
    pub period: Option<Period>,
}

#[derive(Clone, Copy)]
pub struct Term {
    pub hash: u64,
    pub class: Class,
    /// How many documents hold it. The store fills this in.
    pub documents: u32,
    /// Whether it is a word of some author's name. The store fills this in.
    pub is_author: bool,
    /// 1 if it was asked, and less if a vocabulary added it.
    pub share: f32,
}

impl Term {
    pub fn new(hash: u64, class: Class) -> Self {
        Self {
            hash,
            class,
            documents: 0,
            is_author: false,
            share: 1.0,
        }
    }

    pub fn is_asked(&self) -> bool {
        self.share >= 1.0
    }
}

pub enum Period {
    Between(Range<i64>),
    /// Of any year, from 1.
    Month(i8),
}

impl Question {
    /// None if nothing could answer it.
    pub fn asked(text: &str, filter: &Filter) -> Option<Self> {
        let question = Self::new(text, filter.now());
        // A reply of one word is about what was just said, and about nothing earlier.
        let words = question
            .terms
            .iter()
            .filter(|it| it.class > Class::Weak)
            .count();
        (!filter.unasked || words >= 2).then_some(question)
    }

    /// Those of the lists that hold its terms, as words and as authors' names.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.terms.iter().flat_map(|term| [term.hash, !term.hash])
    }

    fn new(text: &str, now: Time) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_QUERY_BYTES)];
        let mut terms = Vec::<Term>::new();
        Tokenizer::default().terms(text, &mut |hash, class| match terms
            .iter_mut()
            .find(|term| term.hash == hash)
        {
            Some(term) => term.class = term.class.max(class),
            None => terms.push(Term::new(hash, class)),
        });
        terms.retain(|term| term.class != Class::Letter);
        let lower = text.to_lowercase();
        Self {
            terms,
            period: Period::named_in(&lower, now),
        }
    }
}

impl Period {
    fn named_in(text: &str, now: Time) -> Option<Self> {
        let spans = [
            ("today", 1),
            ("this morning", 1),
            ("yesterday", 2),
            ("this week", 7),
            ("last week", 14),
            ("last month", 61),
        ];
        if let Some((_, days)) = spans.iter().find(|(words, _)| text.contains(words)) {
            return Some(Self::Between(now.0 - days * DAY..now.0 + 1));
        }
        let words: Vec<_> = text
            .split(|it: char| !it.is_alphanumeric() && it != '-')
            .filter(|it| !it.is_empty())
            .collect();
        let start = |date: &str| date.parse::<Time>().ok().map(|time| time.0);
        // People tell of a day for some days after it.
        let around = |day: i64| Self::Between(day - DAY..day + 4 * DAY);
        if let Some(day) = words
            .iter()
            .filter(|it| it.len() == 10)
            .find_map(|it| start(it))
        {
            return Some(around(day));
        }
        let number = |at: usize| {
            words
                .get(at)?
                .trim_end_matches(char::is_alphabetic)
                .parse::<i16>()
                .ok()
        };
        let year = (0..words.len())
            .filter_map(number)
            .find(|year| (1990..2100).contains(year));
        let month = words.iter().enumerate().find_map(|(at, word)| {
            let month = MONTHS.iter().position(|month| month == word)? as i8 + 1;
            let near = [number(at + 1), at.checked_sub(1).and_then(number)];
            let is_verb = month == 5 && near == [None, None] && words[..at].last() != Some(&"in");
            (!is_verb).then_some((month, near.into_iter().flatten().find(|day| *day <= 31)))
        });
        let first = |month: i8, day: i16| start(&format!("{}-{month:02}-{day:02}", year?));
        match (month, year) {
            (Some((month, _)), None) => Some(Self::Month(month)),
            (Some((month, Some(day))), _) => first(month, day).map(around),
            (Some((month, None)), _) => {
                first(month, 1).map(|day| Self::Between(day..day + 35 * DAY))
            }
            (None, _) => first(1, 1).map(|day| Self::Between(day..day + 366 * DAY)),
        }
    }

    pub fn holds(&self, time: Time) -> bool {
        match self {
            Self::Between(range) => range.contains(&time.0),
            Self::Month(month) => time.date().month() == *month,
        }
    }
}
