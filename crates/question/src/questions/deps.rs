//! `deps`: the packages that the code uses, and the imports between its folders.

use crate::answer::{Answer, Error, Result};
use crate::context::Context;
use crate::help::examples;
use crate::parameters::{Positive, constant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LIMIT: usize = 200;

/// List the packages that the code depends on, and the imports between its folders
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = examples(&["deps sqlalchemy"]))]
pub struct Deps {
    /// Only these packages, each with all files that import it
    #[arg(value_name = "PACKAGE")]
    #[serde(default)]
    packages: Vec<String>,
    /// Only the code in this folder
    #[arg(long = "in", value_name = "FOLDER")]
    #[serde(rename = "in")]
    within: Option<String>,
    /// Divide the code into folders this many steps deep [default: by size]
    #[arg(long)]
    depth: Option<Positive>,
    /// The most entries in each list
    #[arg(long, default_value_t = LIMIT)]
    #[serde(default = "constant::<LIMIT>")]
    limit: usize,
}

impl Deps {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        let within = context.locate(self.within.as_deref())?;
        let manifests = context.codebase.manifests()?;
        context.remark_on_uncovered_languages("packages");

        let depth = self.depth.map(Positive::get);
        let deps = context
            .query
            .deps(&manifests, &self.packages, &within, depth, self.limit);
        if deps.is_empty() && !self.packages.is_empty() {
            let names = self.packages.join(" or ");
            let problem = format!("{names} is neither declared nor imported");
            return Err(Error::NotFound(problem));
        }
        Ok(Answer::of(&deps))
    }
}
