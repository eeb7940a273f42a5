//! What the server takes in a memory or a name. Clients check the same before they send.

use super::{Kind, Memory};
use crate::Failure;

const MAX_NAME_BYTES: usize = 200;
const MAX_PATH_BYTES: usize = 1000;
const MAX_LIST: usize = 256;
const MAX_TEXT_BYTES: usize = 1 << 20;

impl Memory {
    pub fn check(&self) -> Result<(), Failure> {
        check_name("id", &self.id)?;
        for (field, name) in [("session", &self.session), ("replaces", &self.replaces)] {
            if !name.is_empty() {
                check_name(field, name)?;
            }
        }
        self.from.iter().try_for_each(|id| check_name("from", id))?;
        let none = Vec::new();
        let (labels, narrower) = self
            .concept
            .as_ref()
            .map_or((&none, &none), |it| (&it.labels, &it.narrower));
        let lists = [&self.tags, &self.from, labels, narrower];
        let anchors = self.anchors.iter().flat_map(|it| [&it.path, &it.symbol]);
        let mut short = lists
            .into_iter()
            .flatten()
            .chain(anchors)
            .chain([&self.author]);
        if self.text.trim().is_empty() {
            Err(Failure::invalid("`text` is empty"))
        } else if self.concept.is_some() != (self.kind == Kind::Term) {
            Err(Failure::invalid(
                "a `term` has a `concept`, and no other kind has",
            ))
        } else if self.text.len() > MAX_TEXT_BYTES {
            Err(Failure::TooLarge(
                "`text` is longer than 1 MiB; split it".into(),
            ))
        } else if lists.iter().any(|it| it.len() > MAX_LIST) || self.anchors.len() > MAX_LIST {
            Err(Failure::TooLarge(format!(
                "a list in a memory holds up to {MAX_LIST} items"
            )))
        } else if short.any(|it| it.len() > MAX_PATH_BYTES) {
            Err(Failure::TooLarge(format!(
                "a tag, name or path has up to {MAX_PATH_BYTES} bytes"
            )))
        } else {
            Ok(())
        }
    }
}

pub fn check_name(field: &str, name: &str) -> Result<(), Failure> {
    match (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control) {
        true => Ok(()),
        false => Err(Failure::Invalid(format!(
            "`{field}` must have 1 to {MAX_NAME_BYTES} bytes, and no control character"
        ))),
    }
}

/// A dataset's name is safe in a URL and as a folder's name.
pub fn check_dataset(name: &str) -> Result<(), Failure> {
    let is_allowed = |it: u8| it.is_ascii_lowercase() || it.is_ascii_digit() || b"-_".contains(&it);
    match (1..=64).contains(&name.len()) && name.bytes().all(is_allowed) {
        true => Ok(()),
        false => Err(Failure::invalid(
            "a dataset's name has 1 to 64 small letters, digits, `-` or `_`",
        )),
    }
}
