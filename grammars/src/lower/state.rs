//! The state of lowering one file, from its start to its finished facts.

use super::locals::Locals;
use super::narrowing::Narrowings;
use crate::hash::Hasher;
use crate::strings::{StringSite, Strings};
use crate::syntax::{MAX_DEPTH, Node, NodeKinds, Syntax};
use foreword_graph::facts::{Builder, DefId, ExprId, FileFacts, Key};
use foreword_graph::gaps::SYNTAX_ERROR;
use std::mem;
use std::ops::{Deref, DerefMut, Range};

/// The facts of one file while they are being collected. It dereferences to their [`Builder`].
pub struct Lower<'s> {
    builder: Builder,
    pub source: &'s str,
    /// The offset of each line after the first.
    line_starts: Vec<u32>,
    /// The number of the first line, which is 1 unless the source is a [`Passage`].
    first_line: u32,
    /// The values that the current function has returned so far.
    pub returns: Vec<ExprId>,
    /// The values that the current function has yielded so far.
    pub yields: Vec<ExprId>,
    pub(super) narrowings: Narrowings<'s>,
    /// The variables of [`Self::declare_variable`] that are in scope.
    pub(super) variables: Locals,
    /// How many of those were declared outside the current block.
    pub(super) outer_variables: usize,
    /// The expression that stands for all literals of a built-in type, by the type's name.
    pub(super) literals: Vec<(Key, ExprId)>,
    /// Where the strings that are being lowered stand.
    pub string_site: StringSite,
    /// Which of this file's strings may be stored.
    pub strings: Strings,
    pub hasher: Hasher,
}

/// Text that is lowered as a part of the file though it is not in it, such as a macro's expansion.
pub struct Passage<'s> {
    pub text: &'s str,
    pub first_line: u32,
    /// The offset of each line after the first.
    pub line_starts: Vec<u32>,
}

/// A value or type of which nothing is known. It takes no room among the facts.
pub const UNKNOWN: ExprId = ExprId::NONE;

impl Deref for Lower<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Lower<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

impl<'s> Lower<'s> {
    pub fn new<K>(source: &'s str, syntax: &Syntax<K>, strings: Strings) -> Self {
        Self {
            strings,
            ..Self::with_problems(source, syntax.too_deep, syntax.error)
        }
    }

    /// Starts a file that has no [`Syntax`]. `too_deep` is the offset of the first node that is
    /// nested too deeply, and `error` that of the first syntax error.
    pub fn with_problems(source: &'s str, too_deep: Option<u32>, error: Option<u32>) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', source.as_bytes());
        let mut lower = Self {
            builder: Builder::new(crate::source::summarize(source)),
            source,
            line_starts: line_ends.map(|end| end as u32 + 1).collect(),
            first_line: 1,
            returns: Vec::new(),
            yields: Vec::new(),
            narrowings: Narrowings::default(),
            variables: Locals::default(),
            outer_variables: 0,
            literals: Vec::new(),
            string_site: StringSite::Elsewhere,
            strings: Strings::Usual,
            hasher: Hasher::new(source),
        };

        if let Some(offset) = too_deep {
            lower.record_problem(&format!("nested more than {MAX_DEPTH} deep"), offset);
        } else if let Some(offset) = error {
            lower.record_problem(SYNTAX_ERROR, offset);
        }
        lower
    }

    /// Marks the file as parsed only in part. A later problem takes the place of an earlier one.
    pub fn record_problem(&mut self, problem: &str, offset: u32) {
        // An error at the very end belongs to the last line, and not to the empty one after it.
        let last_byte = self.source.len().saturating_sub(1);
        let line = self.line_at(last_byte.min(offset as usize));
        self.record_problem_on_line(problem, line);
    }

    pub fn record_problem_on_line(&mut self, problem: &str, line: u32) {
        self.summary.problem = self.intern(&format!("{problem} at line {line}"));
    }

    /// Makes offsets and lines refer to `passage`, and gives what they referred to until now.
    pub fn switch_to(&mut self, passage: Passage<'s>) -> Passage<'s> {
        Passage {
            text: mem::replace(&mut self.source, passage.text),
            first_line: mem::replace(&mut self.first_line, passage.first_line),
            line_starts: mem::replace(&mut self.line_starts, passage.line_starts),
        }
    }

    pub fn finish(mut self) -> FileFacts {
        self.def_mut(DefId::FILE).body_hash = self.hash_top_level();
        self.builder.finish()
    }

    /// The line, counted from 1, that holds the byte at `offset`.
    pub fn line_at(&self, offset: usize) -> u32 {
        let lines_before = self
            .line_starts
            .partition_point(|&start| start as usize <= offset);
        self.first_line + lines_before as u32
    }

    /// The line on which `node` starts.
    pub fn line<K: NodeKinds>(&self, node: Node<K>) -> u32 {
        self.line_at(node.start())
    }

    /// The source in `range`, or nothing if the range is not valid. Unlike [`Node::text`], it
    /// outlives the syntax tree.
    pub fn source_text(&self, range: Range<usize>) -> &'s str {
        self.source.get(range).unwrap_or_default()
    }

    /// Hashes source text, whatever its layout.
    pub fn hash(&mut self, range: Range<usize>) -> u64 {
        self.hasher.hash(self.source.as_bytes().get(range))
    }

    /// Hashes the lines outside all definitions, other than imports and comments.
    fn hash_top_level(&mut self) -> u64 {
        // Indexed by line number, so the first entry is unused.
        let mut is_top_level = vec![true; self.line_starts.len() + 2];
        let mut exclude = |first: u32, last: u32| {
            if let Some(lines) = is_top_level.get_mut(first as usize..=last as usize) {
                lines.fill(false);
            }
        };
        for def in self.builder.defs() {
            if def.owner == DefId::FILE && def.kind.is_symbol() {
                exclude(def.first_line, def.last_line);
            }
        }
        for import in self.builder.imports() {
            exclude(import.line, import.line);
        }

        let code = self
            .source
            .lines()
            .zip(&is_top_level[1..])
            .filter(|&(line, &is_top_level)| is_top_level && is_code(line))
            .map(|(line, _)| line.as_bytes());
        self.hasher.hash(code)
    }
}

/// Whether a line is more than a comment, a part of an import, or punctuation, in any language.
fn is_code(line: &str) -> bool {
    const IGNORED_STARTS: [&str; 8] = ["#", "//", "/*", "*", "import ", "from ", "use ", "} from "];

    let line = line.trim_ascii_start();
    !IGNORED_STARTS.iter().any(|start| line.starts_with(start))
        && line.contains(char::is_alphanumeric)
}
