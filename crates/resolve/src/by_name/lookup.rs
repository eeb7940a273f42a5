//! The state of the work on one file: its limits and its memo tables.

use super::meaning::Receiver;
use super::table::{Entry, Namespace, Table};
use super::table_view::TableView;
use crate::tracking::Recorder;
use foreword_grammars::query_based::Description;
use foreword_graph::facts::{BindingId, Def, ExprId, Facts, Key};
use foreword_graph::{DefFlags, FileId, Kind};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How deeply lookups may nest.
const MAX_DEPTH: u32 = 48;

/// How many lookups one reference may take.
const MAX_STEPS: u32 = 4000;

/// A name with more declarations in one namespace, or bindings in one scope, has no certain meaning.
pub const MAX_NAMESAKES: usize = 128;

/// Resolves the references of one file.
pub struct Lookup<'t> {
    pub table: TableView<'t>,
    pub file: FileId,
    pub language: &'static Description,
    /// The files whose declarations this one sees, in a language that needs imports. Worked out
    /// when first needed.
    pub included: Option<FxHashMap<FileId, Inclusion>>,
    /// The entries that this file sees, for each name that was looked up.
    pub visible: FxHashMap<(Namespace, Key), Rc<[Entry]>>,
    pub bases: FxHashMap<Namespace, Rc<[Base]>>,
    pub prepended: FxHashMap<Namespace, Rc<[Base]>>,
    /// What each block runs on, by the value that is bound for it.
    pub receivers: FxHashMap<(FileId, ExprId), Receiver>,
    /// Whether something that is not seen may take the place of what the current reference found.
    pub is_doubtful: bool,
    /// Whether a limit has stopped a step since this was last cleared.
    pub is_cut_short: bool,
    depth: u32,
    /// The steps that the current reference has taken.
    steps: u32,
}

/// Whether every build includes a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inclusion {
    Conditional,
    Always,
}

/// A direct base of a type.
#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Known(Namespace),
    /// It is not in the repository, so it may have any member.
    Unknown,
}

impl<'t> Lookup<'t> {
    pub fn new(table: &'t Table<'t>, recorder: &'t Recorder<'t>, file: FileId) -> Self {
        Self {
            table: TableView::new(table, recorder),
            file,
            language: table.language(file),
            included: None,
            visible: FxHashMap::default(),
            bases: FxHashMap::default(),
            prepended: FxHashMap::default(),
            receivers: FxHashMap::default(),
            is_doubtful: false,
            is_cut_short: false,
            depth: 0,
            steps: 0,
        }
    }

    /// The facts of a file. Records that the links depend on that file.
    pub fn facts(&mut self, file: FileId) -> Facts<'t> {
        self.table.facts(file)
    }

    /// None for a variable without a definition of its own.
    pub fn def(&mut self, entry: Entry) -> Option<&'t Def> {
        let facts = self.facts(entry.file);
        (entry.binding == BindingId::NONE).then(|| facts.def(entry.def))
    }

    pub fn kind(&mut self, entry: Entry) -> Kind {
        self.def(entry).map_or(Kind::Variable, |def| def.kind)
    }

    pub fn has_flag(&mut self, entry: Entry, flag: DefFlags) -> bool {
        self.def(entry).is_some_and(|def| def.flags.contains(flag))
    }

    /// Gives the next reference its allowance of steps.
    pub fn start_reference(&mut self) {
        self.steps = 0;
        self.is_doubtful = false;
    }

    /// Answers a side question, unless the answer is doubtful. That casts no doubt on the reference.
    pub fn if_certain<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let was_doubtful = std::mem::take(&mut self.is_doubtful);
        let result = self.step(work);
        let is_doubtful = std::mem::replace(&mut self.is_doubtful, was_doubtful);
        result.filter(|_| !is_doubtful)
    }

    /// Runs `work` as one nested step, or gives nothing if a limit is reached.
    pub fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH || self.steps == MAX_STEPS {
            self.is_cut_short = true;
            return None;
        }
        self.steps += 1;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }
}
