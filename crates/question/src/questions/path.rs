//! `path`: how one symbol comes to call another.

use crate::answer::{Answer, Result};
use crate::context::Context;
use crate::help::examples;
use crate::parameters::Positive;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DEPTH: usize = 20;

/// Find the shortest chain of calls from one symbol to another
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = examples(&["path api.add_item stock.reserve"]))]
pub struct CallPath {
    /// As name, Type.name or FILE:LINE
    from: String,
    to: String,
    /// The most steps to follow
    #[arg(long, default_value_t = Positive::of::<DEPTH>())]
    #[serde(default = "Positive::of::<DEPTH>")]
    depth: Positive,
}

impl CallPath {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        let from = context.select(&self.from)?;
        let to = context.select(&self.to)?;
        let path = context.query.path(&from, &to, self.depth.get());
        Ok(Answer::of(&path))
    }
}
