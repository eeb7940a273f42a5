//! `show`: the source of symbols.

use crate::answer::{Answer, Result};
use crate::context::Context;
use crate::help::examples;
use crate::notes::with_notes;
use crate::parameters::Positive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const BUDGET: usize = 8000;

/// Print the source of symbols, with their callers and callees
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = examples(&["show Cart.add shop/stock.py:41"]))]
pub struct Show {
    /// Each as name, Type.name or FILE:LINE
    #[arg(required = true, value_name = "SYMBOL")]
    symbols: Vec<String>,
    /// About the most characters to print
    #[arg(long, default_value_t = Positive::of::<BUDGET>())]
    #[serde(skip, default = "Positive::of::<BUDGET>")]
    budget: Positive,
}

impl Show {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        let targets = context.select_all(&self.symbols)?;
        let codebase = context.codebase;
        let shown = context.query.show(&targets, self.budget.get(), |file| {
            if codebase.is_sensitive(file)? {
                return Ok(None);
            }
            codebase.source_text(file).map(Some)
        })?;
        let symbols: Vec<_> = targets.iter().map(|target| target.main()).collect();
        Ok(with_notes(Answer::of(&shown), context, &symbols))
    }
}
