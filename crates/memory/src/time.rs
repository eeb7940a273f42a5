//! Moments, kept in UTC and written as ISO 8601.

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::time::SystemTime;
use std::{fmt, str::FromStr};

/// Milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

/// In milliseconds.
pub(crate) const DAY: i64 = 86_400_000;

#[derive(Debug, thiserror::Error)]
#[error("not a date such as 2026-03-14, or a time such as 2026-03-14T09:30:00Z")]
pub struct BadTime;

impl Time {
    /// Later than any other time.
    pub(crate) const NEVER: Self = Self(i64::MAX);

    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// The date, as `2026-03-14`.
    pub fn day(self) -> String {
        self.date().to_string()
    }

    /// Like `parse`, but a date alone means the end of that day.
    pub fn parse_inclusive(text: &str) -> Result<Self, BadTime> {
        let time: Self = text.parse()?;
        let is_date_alone = text.trim().len() <= "2026-03-14".len();
        if is_date_alone {
            return Ok(Self(time.0 + DAY - 1));
        }
        Ok(time)
    }

    /// A date, a time, or a span from now such as `12h`, `7d` or `2 weeks`.
    pub fn deadline(text: &str) -> Result<Self, BadTime> {
        if let Ok(time) = Self::parse_inclusive(text) {
            return Ok(time);
        }
        let span: jiff::Span = text.parse().map_err(|_| BadTime)?;
        let now = Timestamp::now().to_zoned(TimeZone::UTC);
        let end = now.checked_add(span).map_err(|_| BadTime)?;
        Ok(Self(end.timestamp().as_millisecond()))
    }

    pub(crate) fn date(self) -> civil::Date {
        TimeZone::UTC.to_datetime(self.timestamp()).date()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or(Timestamp::MAX)
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        Self(
            Timestamp::try_from(time)
                .unwrap_or_default()
                .as_millisecond(),
        )
    }
}

/// A time without an offset is in UTC.
impl FromStr for Time {
    type Err = BadTime;

    fn from_str(text: &str) -> Result<Self, BadTime> {
        let text = text.trim();
        if let Ok(timestamp) = text.parse::<Timestamp>() {
            return Ok(Self(timestamp.as_millisecond()));
        }
        let civil: civil::DateTime = text.parse().map_err(|_| BadTime)?;
        let timestamp = TimeZone::UTC.to_timestamp(civil).map_err(|_| BadTime)?;
        Ok(Self(timestamp.as_millisecond()))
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
