//! Hashes code so that reformatting it changes nothing, and every other edit does.
//!
//! It knows no language's tokens, and reads quotes line by line. So the worst that a stray quote
//! does is to make the spaces in the rest of its line count.

/// How many times over a file's text may be hashed. Each level of nested definitions hashes the
/// same text again, which without a limit would take quadratic time.
const MAX_PASSES: usize = 32;

/// How much of each part is still hashed once the passes are used up.
const MIN_PART_BYTES: usize = 4096;

/// Hashes the definitions of one file, within a budget that they share.
#[derive(Default)]
pub struct Hasher {
    /// Whether indentation makes blocks, as in Python, so that changing it is an edit.
    pub counts_indents: bool,
    /// The text without its layout. The buffer is reused from one hash to the next.
    normalized: Vec<u8>,
    bytes_left: usize,
}

impl Hasher {
    pub fn new(source: &str) -> Self {
        Self {
            bytes_left: MAX_PASSES * source.len(),
            ..Self::default()
        }
    }

    /// One hash of all the `parts`.
    pub fn hash<'a>(&mut self, parts: impl IntoIterator<Item = &'a [u8]>) -> u64 {
        self.normalized.clear();
        for part in parts {
            let allowed = self.bytes_left.max(MIN_PART_BYTES);
            let part = &part[..part.len().min(allowed)];
            self.bytes_left = self.bytes_left.saturating_sub(part.len());
            self.push_part(part);
        }
        xxhash_rust::xxh3::xxh3_64(&self.normalized)
    }

    fn push_part(&mut self, part: &[u8]) {
        let mut open_brackets = 0;
        let mut last_indent = None;
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', part).chain([part.len()]) {
            let line = &part[start..end];
            // A part may start in the middle of a line, so its first line has no indent to go by.
            let is_first_line = start == 0;
            start = end + 1;

            let code = line.trim_ascii();
            let Some(&first_byte) = code.first() else {
                continue;
            };

            // Changes of indent count, and not its width, so a definition can move into a class.
            let starts_statement = open_brackets <= 0 && !is_first_line && first_byte != b'#';
            if self.counts_indents && starts_statement {
                let indent = line.len() - line.trim_ascii_start().len();
                if let Some(last) = last_indent
                    && last != indent
                {
                    self.normalized.push(indent.wrapping_sub(last) as u8);
                }
                last_indent = Some(indent);
            }

            // Formatters add a comma before a bracket that closes on a line of its own.
            if matches!(first_byte, b')' | b']' | b'}') {
                self.normalized.pop_if(|last| *last == b',');
            }
            open_brackets += self.push_line(code);
        }
    }

    /// Appends a line without the spaces outside its quotes. Returns how many more brackets it
    /// opens than it closes.
    fn push_line(&mut self, code: &[u8]) -> i32 {
        let mut len = self.normalized.len();
        let mut open_quote = None;
        let mut open_brackets = 0;

        self.normalized.resize(len + code.len(), 0);
        for &byte in code {
            // Every byte is written, and one that does not count is overwritten by the next. This
            // runs several times for each byte of a file, so it avoids a branch.
            let counts = byte > b' ' || open_quote.is_some();
            self.normalized[len] = byte;
            len += usize::from(counts);

            if let Some(quote) = open_quote {
                if byte == quote {
                    open_quote = None;
                }
                continue;
            }
            match byte {
                b'"' | b'\'' | b'`' => open_quote = Some(byte),
                b'(' | b'[' | b'{' => open_brackets += 1,
                b')' | b']' | b'}' => open_brackets -= 1,
                _ => {}
            }
        }
        self.normalized.truncate(len);
        open_brackets
    }
}

#[cfg(test)]
mod tests {
    use crate::{Language, extract};

    #[derive(Debug, PartialEq)]
    struct Hashes {
        file: u64,
        function: u64,
    }

    /// Hashes Python code whose first definition is a function.
    fn hashes(code: &str) -> Hashes {
        let facts = extract(Language::Python, code.as_bytes());
        let defs = facts.view().defs;
        Hashes {
            file: defs[0].body_hash,
            function: defs[1].body_hash,
        }
    }

    #[test]
    fn layout_is_no_change() {
        let wrapped = "import os\n# Why.\n\ndef f( a ):\n    g(\n        a,\n        2,\n    )\n";
        assert_eq!(hashes("def f(a):\n    g(a, 2)\n"), hashes(wrapped));
    }

    #[test]
    fn small_edits_are_changes() {
        let code = "@guard\ndef f(a):\n    if a:\n        g(' ', (a,))\n        h()\nrun(1)\n";
        let original = hashes(code);
        for (old, new) in [
            ("@guard\n", ""),
            ("' '", "''"),
            ("(a,)", "(a)"),
            ("    h()", "h()"),
        ] {
            let edited = hashes(&code.replace(old, new));
            assert_ne!(original.function, edited.function, "{old}");
            assert_eq!(original.file, edited.file, "{old}");
        }

        let edited = hashes(&code.replace("run(1)", "run(2)"));
        assert_ne!(original.file, edited.file);
    }
}
