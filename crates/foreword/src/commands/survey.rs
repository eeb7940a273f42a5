//! `foreword deps` and `foreword overview`

use super::NotFound;
use super::ask::{Answer, Asking, Question, positive};
use crate::open::Opened;
use crate::output;
use anyhow::Result;
use foreword_graph::survey::Manifests;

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
        let deps = asking.query.deps(&manifests, &self.packages, &within, self.depth, self.limit);
        if deps.is_empty() && !self.packages.is_empty() {
            let names = self.packages.join(" or ");
            return Err(NotFound(format!("{names} is neither declared nor imported")).into());
        }
        Answer::of(&deps)
    }
}

/// Give a short tour: languages, main folders, entry points and the most used symbols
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
        manifests.problems.iter().for_each(|it| output::warning(format_args!("not read: {it}")));
        let budget = if self.mermaid { usize::MAX } else { self.budget };
        let overview = asking.query.overview(&name_of(asking.opened), &manifests, &within, budget);
        let answer = Answer::of(&overview)?;
        Ok(if self.mermaid { Answer { text: overview.mermaid(), ..answer } } else { answer })
    }
}

pub fn name_of(opened: &Opened) -> String {
    opened.project().map_or("repository".to_owned(), |project| project.source.name())
}

fn manifests(opened: &Opened) -> Result<Manifests> {
    let Ok(project) = opened.project() else {
        output::warning("a folder written by `index --out` holds no manifests");
        return Ok(Manifests::default());
    };
    Ok(foreword_index::read_manifests(&project.source, project.options().filter)?)
}
