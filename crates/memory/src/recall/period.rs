//! Finds the period that a query names in English, such as "yesterday" or "in March 2026".
//!
//! A period only raises the entries in it, so each is taken generously.

use crate::time::{DAY, Time};
use std::ops::Range;

/// Each phrase, with how many days before the present it covers.
const RELATIVE_PHRASES: [(&str, i64); 6] = [
    ("today", 1),
    ("this morning", 1),
    ("yesterday", 2),
    ("this week", 7),
    ("last week", 14),
    ("last month", 61),
];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];
const YEARS: Range<i16> = 1990..2100;

pub enum Period {
    Between(Range<Time>),
    /// Of any year. January is 1.
    Month(i8),
}

struct NamedMonth {
    month: i8,
    day: Option<i16>,
}

impl Period {
    pub fn named_in(text: &str, now: Time) -> Option<Self> {
        let text = text.to_lowercase();
        if let Some((_, days)) = RELATIVE_PHRASES
            .iter()
            .find(|(phrase, _)| text.contains(phrase))
        {
            return Some(Self::Between(Time(now.0 - days * DAY)..Time(now.0 + 1)));
        }

        let words: Vec<_> = text
            .split(|letter: char| !letter.is_alphanumeric() && letter != '-')
            .filter(|word| !word.is_empty())
            .collect();
        if let Some(day) = words.iter().find_map(|word| iso_date(word)) {
            return Some(Self::around(day));
        }

        let month = named_month(&words);
        let year = words
            .iter()
            .filter_map(|word| number(word))
            .find(|year| YEARS.contains(year));
        let Some(year) = year else {
            return Some(Self::Month(month?.month));
        };
        let date = |month: i8, day: i16| format!("{year}-{month:02}-{day:02}").parse::<Time>().ok();
        Some(match month {
            Some(NamedMonth {
                month,
                day: Some(day),
            }) => Self::around(date(month, day)?),
            Some(NamedMonth { month, day: None }) => Self::days_from(date(month, 1)?, 35),
            None => Self::days_from(date(1, 1)?, 366),
        })
    }

    pub fn contains(&self, time: Time) -> bool {
        match self {
            Self::Between(range) => range.contains(&time),
            Self::Month(month) => time.date().month() == *month,
        }
    }

    /// From the day before until three days after, since people tell of a day for some days.
    fn around(day: Time) -> Self {
        Self::days_from(Time(day.0 - DAY), 5)
    }

    fn days_from(start: Time, days: i64) -> Self {
        Self::Between(start..Time(start.0 + days * DAY))
    }
}

fn iso_date(word: &str) -> Option<Time> {
    if word.len() != "2026-03-14".len() {
        return None;
    }
    word.parse().ok()
}

/// `14` or `14th`.
fn number(word: &str) -> Option<i16> {
    word.trim_end_matches(char::is_alphabetic).parse().ok()
}

/// The first month among the words, with the day that stands after it or else before it.
fn named_month(words: &[&str]) -> Option<NamedMonth> {
    for (index, &word) in words.iter().enumerate() {
        let Some(position) = MONTHS.iter().position(|&month| month == word) else {
            continue;
        };
        let previous = words[..index].last().copied();
        let next = words.get(index + 1).copied();
        let numbers: Vec<_> = [next, previous]
            .into_iter()
            .flatten()
            .filter_map(number)
            .collect();

        let is_verb = word == "may" && numbers.is_empty() && previous != Some("in");
        if !is_verb {
            let day = numbers.into_iter().find(|&day| day <= 31);
            return Some(NamedMonth {
                month: position as i8 + 1,
                day,
            });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(query: &str, date: &str) -> bool {
        let now = "2026-06-10".parse().unwrap();
        Period::named_in(query, now).is_some_and(|period| period.contains(date.parse().unwrap()))
    }

    #[test]
    fn a_period_covers_its_days_and_not_distant_ones() {
        for (query, inside, outside) in [
            ("what broke yesterday?", "2026-06-09", "2026-06-07"),
            ("the deploy of 2026-03-14", "2026-03-17", "2026-03-18"),
            ("on March 14th, 2026", "2026-03-13", "2026-03-12"),
            ("March 2025", "2025-03-31", "2026-03-14"),
            ("back in May", "2019-05-02", "2019-06-02"),
            ("during 2024", "2024-12-31", "2025-01-02"),
        ] {
            assert!(covers(query, inside), "{query}");
            assert!(!covers(query, outside), "{query}");
        }
        assert!(!covers("what may break?", "2026-05-02"));
    }
}
