//! What memory has on the symbols that a question is about.

use crate::answer::Answer;
use crate::context::Context;
use foreword_base::text::printable;
use foreword_graph::answer::Limited;
use foreword_graph::snapshot::Symbol;
use serde::Serialize;
use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};

const MAX_FILES_LOOKED_UP: usize = 100;
/// Beside an answer to another question.
const MAX_ADDED: usize = 6;

#[derive(Serialize)]
pub struct NoteOnCode {
    path: String,
    /// Empty for a note on the whole file.
    symbol: String,
    text: String,
}

/// The notes on the symbols, on the classes around them and on their files.
pub fn notes_on(context: &Context, symbols: &[Symbol]) -> Vec<NoteOnCode> {
    let mut notes = Vec::new();
    let by_file = symbols.chunk_by(|one, other| one.file().id == other.file().id);
    for symbols in by_file.take(MAX_FILES_LOOKED_UP) {
        let file = symbols[0].file();
        let names: HashSet<_> = symbols
            .iter()
            .flat_map(|&symbol| std::iter::successors(Some(symbol), |inner| inner.parent()))
            .map(Symbol::qualified_name)
            .collect();
        for note in (context.notes_on)(file) {
            if names.contains(note.symbol.as_str()) {
                notes.push(NoteOnCode {
                    path: file.path().to_owned(),
                    symbol: note.symbol,
                    text: note.line,
                });
            }
        }
    }
    notes
}

/// The answer with the notes on `symbols` at its end, if there are any.
pub fn with_notes(mut answer: Answer, context: &Context, symbols: &[Symbol]) -> Answer {
    let notes = Limited::new(notes_on(context, symbols), MAX_ADDED);
    if !notes.is_empty() && !answer.is_for_a_program {
        answer.add_line(format!("\nfrom memory:\n{notes}").trim_end());
        answer.add_field("notes", &notes);
    }
    answer
}

impl Display for NoteOnCode {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = [&*self.path, &self.symbol].join(" ");
        write!(
            out,
            "{}: {}",
            printable(place.trim_end()),
            printable(&self.text)
        )
    }
}
