//! `callers` and `callees`: the calls that reach a symbol, and those that leave it.

use crate::answer::{Answer, Result};
use crate::context::Context;
use crate::help::examples;
use crate::mentions::mentions;
use crate::notes::with_notes;
use crate::parameters::{Positive, constant};
use foreword_graph::query::CallOptions;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const DEPTH: usize = 1;
const LIMIT: usize = 40;

/// List what calls or otherwise uses a symbol
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[schemars(
    description = "What calls a symbol or uses a field, or with callees=true what it calls."
)]
#[command(after_help = examples(&["callers Cart.add --depth 2", "callers User.email --writes"]))]
pub struct Callers {
    #[command(flatten)]
    #[serde(flatten)]
    calls: Calls,
    /// List only what sets a field
    #[arg(long)]
    #[serde(default)]
    writes: bool,
    // Lets one tool stand for both commands.
    #[arg(skip)]
    #[serde(default)]
    callees: bool,
}

/// List what a symbol calls
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = examples(&["callees Cart.checkout"]))]
pub struct Callees {
    #[command(flatten)]
    #[serde(flatten)]
    calls: Calls,
}

// The parameters that both share. As a doc comment, this would replace the help of both.
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
struct Calls {
    /// As name, Type.name or FILE:LINE
    symbol: String,
    /// How many steps to follow
    #[arg(long, default_value_t = Positive::of::<DEPTH>())]
    #[serde(default = "Positive::of::<DEPTH>")]
    depth: Positive,
    /// List the calls whose target is unknown, and other mentions of the name
    #[arg(long)]
    #[serde(default)]
    #[schemars(description = "List unresolved calls, mentions")]
    unresolved: bool,
    /// Leave test code out
    #[arg(long)]
    #[serde(default)]
    no_tests: bool,
    /// The most entries in each list
    #[arg(long, default_value_t = LIMIT)]
    #[serde(default = "constant::<LIMIT>")]
    limit: usize,
}

impl Callers {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        if self.callees {
            self.calls.outgoing(context)
        } else {
            self.incoming(context)
        }
    }

    fn incoming(&self, context: &Context) -> Result<Answer> {
        let target = if self.writes {
            context.select_field(&self.calls.symbol)?
        } else {
            context.select(&self.calls.symbol)?
        };
        let target = target.or_field_on_its_line();
        let reach = CallOptions {
            only_writes: self.writes,
            ..self.calls.reach()
        };
        let mut callers = context.query.callers(&target, reach);
        callers.quote_sites(context.query.snapshot, |file, numbers| {
            context.codebase.quoted_lines(file, numbers)
        });
        callers.mentions = mentions(context, &target, !self.calls.no_tests, self.calls.limit)?;
        Ok(with_notes(Answer::of(&callers), context, &[target.main()]))
    }
}

impl Callees {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        self.calls.outgoing(context)
    }
}

impl Calls {
    fn outgoing(&self, context: &Context) -> Result<Answer> {
        let target = context.select(&self.symbol)?;
        Ok(Answer::of(&context.query.callees(&target, self.reach())))
    }

    fn reach(&self) -> CallOptions {
        CallOptions {
            depth: self.depth.get(),
            limit: self.limit,
            with_unresolved: self.unresolved,
            with_tests: !self.no_tests,
            only_writes: false,
        }
    }
}
