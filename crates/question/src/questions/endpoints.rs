//! `endpoints`: the HTTP routes that the code serves, and the requests that it sends.

use crate::answer::{Answer, Result};
use crate::context::Context;
use crate::help::examples;
use crate::parameters::{constant, words};
use foreword_graph::query::{HttpSide, RouteSearch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const LIMIT: usize = 500;

/// List the HTTP routes with their handlers, or find the one that serves a request
#[derive(clap::Args, Serialize, Deserialize, JsonSchema)]
#[command(after_help = examples(&["endpoints 'GET /carts/42'"]))]
pub struct Endpoints {
    /// A request such as "GET /carts/42", a method, or a part of a path or of a handler's name
    #[arg(value_name = "REQUEST|TEXT")]
    #[serde(default, with = "words")]
    #[schemars(with = "String")]
    query: Vec<String>,
    /// Only those in this folder or file
    #[arg(long = "in", value_name = "FOLDER")]
    #[serde(rename = "in")]
    within: Option<String>,
    /// Only those of this framework or client library
    #[arg(long, value_name = "NAME")]
    #[serde(skip)]
    framework: Option<String>,
    /// List the requests that the code sends, each with the route that it matches
    #[arg(long)]
    #[serde(skip)]
    clients: bool,
    /// Include those in test code
    #[arg(long)]
    #[serde(skip)]
    tests: bool,
    /// The most entries in each list
    #[arg(long, default_value_t = LIMIT)]
    #[serde(default = "constant::<LIMIT>")]
    limit: usize,
}

impl Endpoints {
    pub(crate) fn answer(&self, context: &Context) -> Result<Answer> {
        context.remark_on_uncovered_languages("endpoints");
        let side = if self.clients {
            HttpSide::Client
        } else {
            HttpSide::Server
        };
        let endpoints = context.query.endpoints(&RouteSearch {
            text: &self.query.join(" "),
            within: &context.locate(self.within.as_deref())?,
            framework: self.framework.as_deref().filter(|name| !name.is_empty()),
            with_tests: self.tests,
            side,
            limit: self.limit,
        });

        let mut answer = Answer::of(&endpoints);
        answer.is_not_found = endpoints.is_unserved();
        Ok(answer)
    }
}
