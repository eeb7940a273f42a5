//! Hashes code so that reformatting it changes nothing, and every other edit does.
//!
//! It knows no language's tokens. A stray quote only makes the rest of its line count in full.

/// How many times over a file's text is hashed. Each level of nesting hashes its text again, so
/// past this only the start of a definition counts.
const MAX_ROUNDS: usize = 32;

#[derive(Default)]
pub struct Hasher {
    /// Whether indentation makes blocks.
    pub counts_indents: bool,
    kept: Vec<u8>,
    bytes_left: usize,
}

impl Hasher {
    pub fn new(source: &str) -> Self {
        Self {
            bytes_left: MAX_ROUNDS * source.len(),
            ..Self::default()
        }
    }

    pub fn hash<'a>(&mut self, parts: impl IntoIterator<Item = &'a [u8]>) -> u64 {
        self.kept.clear();
        for part in parts {
            let part = &part[..part.len().min(self.bytes_left.max(4096))];
            self.bytes_left = self.bytes_left.saturating_sub(part.len());
            self.keep(part);
        }
        xxhash_rust::xxh3::xxh3_64(&self.kept)
    }

    fn keep(&mut self, part: &[u8]) {
        let (mut brackets, mut last_indent, mut start) = (0, None, 0);
        for end in memchr::memchr_iter(b'\n', part).chain([part.len()]) {
            let (line, is_first) = (&part[start..end], start == 0);
            start = end + 1;
            let code = line.trim_ascii();
            let Some(first) = code.first() else { continue };
            if self.counts_indents && brackets <= 0 && !is_first && *first != b'#' {
                let indent = line.len() - line.trim_ascii_start().len();
                let step = indent.wrapping_sub(last_indent.replace(indent).unwrap_or(indent));
                self.kept.extend((step != 0).then_some(step as u8));
            }
            // Formatters add a comma before a bracket that closes on a line of its own.
            if b")]}".contains(first) {
                self.kept.pop_if(|last| *last == b',');
            }
            brackets += self.keep_line(code);
        }
    }

    /// Drops the spaces outside quotes, and tells how many more brackets open than close.
    fn keep_line(&mut self, code: &[u8]) -> i32 {
        let (mut len, mut quote, mut brackets) = (self.kept.len(), 0, 0);
        self.kept.resize(len + code.len(), 0);
        for &byte in code {
            self.kept[len] = byte;
            len += usize::from(byte > b' ' || quote != 0);
            match byte {
                _ if quote != 0 => quote *= u8::from(byte != quote),
                b'"' | b'\'' | b'`' => quote = byte,
                b'(' | b'[' | b'{' => brackets += 1,
                b')' | b']' | b'}' => brackets -= 1,
                _ => {}
            }
        }
        self.kept.truncate(len);
        brackets
    }
}

#[cfg(test)]
mod tests {
    use crate::{Language, extract};

    /// The hashes of the file and of its first definition.
    fn hashes(code: &str) -> [u64; 2] {
        let facts = extract(Language::Python, code.as_bytes());
        [0, 1].map(|index| facts.view().defs[index].body_hash)
    }

    #[test]
    fn layout_is_no_change() {
        let wrapped = "import os\n# Why.\n\ndef f( a ):\n    g(\n        a,\n        2,\n    )\n";
        assert_eq!(hashes("def f(a):\n    g(a, 2)\n"), hashes(wrapped));
    }

    #[test]
    fn small_edits_are_changes() {
        let code = "@guard\ndef f(a):\n    if a:\n        g(' ', (a,))\n        h()\nrun(1)\n";
        for (old, new) in [
            ("@guard\n", ""),
            ("' '", "''"),
            ("(a,)", "(a)"),
            ("    h()", "h()"),
        ] {
            assert_ne!(hashes(code)[1], hashes(&code.replace(old, new))[1], "{old}");
            assert_eq!(hashes(code)[0], hashes(&code.replace(old, new))[0], "{old}");
        }
        assert_ne!(
            hashes(code)[0],
            hashes(&code.replace("run(1)", "run(2)"))[0]
        );
    }
}
