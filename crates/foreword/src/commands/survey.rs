//! `foreword endpoints`, `foreword deps` and `foreword overview`

use super::ask::{Answer, Asking, Question, positive};
use anyhow::Result;
use foreword_app::NotFound;
use foreword_app::open::Opened;
use foreword_app::output;
use foreword_grammars::Language;
use foreword_graph::query::RouteSearch;
use foreword_graph::survey::Manifests;
use std::collections::BTreeMap;

/// List the HTTP routes with their handlers, or find the one that serves a request
#[derive(clap::Args)]
pub struct Endpoints {
    /// A request such as "GET /carts/42", a method, or a part of a path or of a handler's name
    #[arg(value_name = "REQUEST|TEXT")]
    pub words: Vec<String>,
    /// Only those in this folder or file
    #[arg(long = "in", value_name = "FOLDER")]
    pub within: Option<String>,
    /// Only those of this framework or client library
    #[arg(long, value_name = "NAME")]
    pub framework: Option<String>,
    /// List the requests that the code sends, each with the route that it matches
    #[arg(long)]
    pub clients: bool,
    /// Include those in test code
    #[arg(long)]
    pub tests: bool,
    /// The most entries in each list
    #[arg(long, default_value_t = 500)]
    pub limit: usize,
}

impl Question for Endpoints {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        tell_uncovered(asking, "endpoints");
        let found = asking.query.endpoints(&RouteSearch {
            text: &self.words.join(" "),
            within: &asking.locate(&self.within)?,
            framework: self.framework.as_deref().unwrap_or_default(),
            with_tests: self.tests,
            clients: self.clients,
            limit: self.limit,
        });
        Ok(Answer {
            is_missing: found.is_unserved(),
            ..Answer::of(&found)?
        })
    }
}

/// List the packages that the code depends on, and the imports between its folders
#[derive(clap::Args)]
pub struct Deps {
    /// Only these packages, each with all files that import it
    #[arg(value_name = "PACKAGE")]
    pub packages: Vec<String>,
    /// Only the code in this folder
    #[arg(long = "in", value_name = "FOLDER")]
    pub within: Option<String>,
    /// Divide the code into folders this many steps deep [default: by size]
    #[arg(long, value_parser = positive)]
    pub depth: Option<usize>,
    /// The most entries in each list
    #[arg(long, default_value_t = 200)]
    pub limit: usize,
}

impl Question for Deps {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        let (within, manifests) = (asking.locate(&self.within)?, manifests(asking.opened)?);
        tell_uncovered(asking, "packages");
        let deps = asking
            .query
            .deps(&manifests, &self.packages, &within, self.depth, self.limit);
        if deps.is_empty() && !self.packages.is_empty() {
            let names = self.packages.join(" or ");
            return Err(NotFound(format!("{names} is neither declared nor imported")).into());
        }
        Answer::of(&deps)
    }
}

/// Give a short tour: languages, main folders, entry points, endpoints and the most used symbols
#[derive(clap::Args)]
pub struct Overview {
    /// Only the code in this folder
    #[arg(long = "in", value_name = "FOLDER")]
    pub within: Option<String>,
    /// About the most tokens to print
    #[arg(long, value_name = "TOKENS", default_value_t = 1200, value_parser = positive)]
    pub budget: usize,
    /// Print the main folders as a Mermaid flowchart
    #[arg(long, conflicts_with_all = ["json", "budget"])]
    pub mermaid: bool,
}

impl Question for Overview {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        let (within, manifests) = (asking.locate(&self.within)?, manifests(asking.opened)?);
        manifests
            .problems
            .iter()
            .for_each(|it| output::warning(format_args!("not read: {it}")));
        let budget = if self.mermaid {
            usize::MAX
        } else {
            self.budget
        };
        let overview = asking
            .query
            .overview(&name_of(asking.opened), &manifests, &within, budget);
        let answer = Answer::of(&overview)?;
        Ok(if self.mermaid {
            Answer {
                text: overview.mermaid(),
                ..answer
            }
        } else {
            answer
        })
    }
}

/// An empty answer would otherwise read as a fact. A few scripts are worth no word.
fn tell_uncovered(asking: &Asking, what: &str) {
    let files = asking.query.snapshot.files();
    let mut counts = BTreeMap::<_, usize>::new();
    for file in files
        .clone()
        .filter(|it| matches!(Language::of(it.path()), Some(Language::QueryBased(_))))
    {
        *counts.entry(file.language()).or_default() += 1;
    }
    counts.retain(|_, count| *count * 10 > files.len());
    if !counts.is_empty() {
        let names = Vec::from_iter(counts.into_keys()).join(", ");
        output::notice(format_args!(
            "No {what} are sought in these languages: {names}"
        ));
    }
}

pub fn name_of(opened: &Opened) -> String {
    opened
        .project()
        .map_or("repository".to_owned(), |project| project.source.name())
}

fn manifests(opened: &Opened) -> Result<Manifests> {
    let Ok(project) = opened.project() else {
        output::warning("a folder written by `index --out` holds no manifests");
        return Ok(Manifests::default());
    };
    Ok(foreword_index::read_manifests(
        &project.source,
        project.options().filter,
    )?)
}
