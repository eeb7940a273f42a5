//! The named values that a build file puts into its versions, as in `${spring.version}`.

use rustc_hash::FxHashMap;

/// How many variables are filled into one text, which ends cycles.
const MAX_EXPANSIONS: usize = 16;

#[derive(Default)]
pub struct Variables(FxHashMap<String, String>);

impl Variables {
    /// The first definition of a name counts.
    pub fn define(&mut self, name: &str, value: &str) {
        let entry = self.0.entry(name.to_owned());
        entry.or_insert_with(|| value.to_owned());
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// `text` with the values of the variables between `open` and `close`, up to the first unknown.
    pub fn expand(&self, text: &str, open: &str, close: char) -> String {
        let mut text = text.to_owned();
        for _ in 0..MAX_EXPANSIONS {
            if let Some((before, rest)) = text.split_once(open)
                && let Some((name, after)) = rest.split_once(close)
                && let Some(value) = self.get(name)
            {
                text = [before, value, after].concat();
            }
        }
        text
    }
}
