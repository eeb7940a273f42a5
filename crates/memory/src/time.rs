//! Moments, kept in UTC and written as ISO 8601.

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::{fmt, str::FromStr};

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

pub(crate) const DAY: i64 = 86_400_000;

#[derive(Debug, thiserror::Error)]
#[error("not a date such as 2026-03-14, or a time such as 2026-03-14T09:30:00Z")]
pub struct BadTime;

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// The date, as `2026-03-14`.
    pub fn day(self) -> String {
        self.date().to_string()
    }

    /// Like `parse`, but a date alone means the end of that day.
    pub fn through(text: &str) -> Result<Self, BadTime> {
        let time: Self = text.parse()?;
        Ok(if text.trim().len() <= "2026-03-14".len() {
            Self(time.0 + DAY - 1)
        } else {
            time
        })
    }

    /// A date, a time, or a span from now such as `12h`, `7d` or `2 weeks`.
    pub fn deadline(text: &str) -> Result<Self, BadTime> {
        Self::through(text).or_else(|_| {
            let span: jiff::Span = text.parse().or(Err(BadTime))?;
            let end = Timestamp::now().to_zoned(TimeZone::UTC).checked_add(span);
            Ok(Self(end.or(Err(BadTime))?.timestamp().as_millisecond()))
        })
    }

    pub(crate) fn date(self) -> civil::Date {
        TimeZone::UTC.to_datetime(self.timestamp()).date()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }
}

/// A time without an offset is in UTC.
impl FromStr for Time {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let text = text.trim();
        let local = |_| TimeZone::UTC.to_timestamp(text.parse::<civil::DateTime>()?);
        text.parse::<Timestamp>()
            .or_else(local)
            .map(|it| Self(it.as_millisecond()))
            .or(Err(BadTime))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.timestamp().fmt(formatter)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
