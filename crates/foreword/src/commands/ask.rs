//! What all questions share, and the plain ones: `find`, `show`, `callers`, `callees` and `path`.

use super::Outcome;
use anyhow::{Context, Result};
use foreword_app::NotFound;
use foreword_app::open::{Opened, Target};
use foreword_app::output;
use foreword_graph::Kind;
use foreword_graph::query::{self, Miss, Query, Reach, Search};
use serde::Serialize;
use std::fmt::Display;
use std::path::Path;

pub trait Question {
    /// A name that does not mean exactly one thing is a [`Miss`].
    fn answer(&self, asking: &Asking) -> Result<Answer>;
}

/// A snapshot, and the folder from which it is asked about.
pub struct Asking<'a> {
    pub opened: &'a Opened,
    pub query: Query<'a>,
}

pub struct Answer {
    pub text: String,
    /// One object.
    pub json: String,
    /// Whether it says that the named thing does not exist.
    pub is_missing: bool,
}

// A question on the command line. A doc comment here would replace the question's own help.
#[derive(clap::Args)]
pub struct Asked<Q: clap::Args> {
    #[command(flatten)]
    question: Q,
    #[command(flatten)]
    target: Target,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Answer {
    pub fn of(value: &(impl Display + Serialize)) -> Result<Self> {
        Ok(Self {
            text: value.to_string(),
            json: serde_json::to_string(value)?,
            is_missing: false,
        })
    }
}

impl<Q: clap::Args + Question> Asked<Q> {
    pub fn run(self) -> Result<Outcome> {
        let opened = self.target.open()?;
        let error = match ask(&self.question, &opened, Path::new(".")) {
            Ok(answer) => {
                output::print(if self.json {
                    &answer.json
                } else {
                    &answer.text
                })?;
                return Ok(if answer.is_missing {
                    Outcome::Failed
                } else {
                    Outcome::Success
                });
            }
            Err(error) => error,
        };
        let miss = error.downcast::<Miss>()?;
        if self.json {
            output::json(&miss)?;
        }
        Err(if miss.is_unknown() {
            NotFound(miss.to_string()).into()
        } else {
            miss.into()
        })
    }
}

/// Relative paths start at `folder` if that is in the work tree, and else at the root.
pub fn ask(question: &impl Question, opened: &Opened, folder: &Path) -> Result<Answer> {
    let folder = opened
        .work_tree()
        .and_then(|tree| tree.relative(folder))
        .unwrap_or_default();
    let query = Query {
        snapshot: &opened.snapshot(),
        folder: &folder,
    };
    question.answer(&Asking { opened, query })
}

impl<'a> Asking<'a> {
    pub fn select(&self, name: &str) -> Result<query::Target<'a>, Miss> {
        self.query.select(&self.rooted(name))
    }

    /// The name from the root of a folder or file that holds indexed code, or else the root.
    pub fn locate(&self, path: &Option<String>) -> Result<String, NotFound> {
        let Some(path) = path else {
            return Ok(String::new());
        };
        let found = self.query.locate(&self.rooted(path));
        found.ok_or_else(|| NotFound(format!("there is no indexed code in {path}")))
    }

    /// Agents name files by their absolute paths, which the snapshot does not know.
    fn rooted(&self, text: &str) -> String {
        let tree = self
            .opened
            .work_tree()
            .filter(|_| Path::new(text).is_absolute());
        let name = tree.and_then(|tree| tree.relative(Path::new(text)));
        name.map_or_else(|| text.to_owned(), |name| format!("/{name}"))
    }

    /// The innermost folder with a manifest around the one that the question is asked from.
    fn package(&self) -> &str {
        let folders = self
            .opened
            .manifests()
            .iter()
            .filter_map(|path| path.rsplit_once('/'));
        let folders = folders.map(|(folder, _)| folder);
        let around = folders.filter(|folder| Path::new(self.query.folder).starts_with(folder));
        around.max_by_key(|folder| folder.len()).unwrap_or_default()
    }
}

/// Parses a count that must not be 0.
pub fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or("give a whole number from 1 up")
}

/// Search symbols by a name, a part of one, or several words
#[derive(clap::Args)]
pub struct Find {
    #[arg(required = true)]
    pub words: Vec<String>,
    /// Only in this folder or file
    #[arg(long = "in", value_name = "FOLDER")]
    pub within: Option<String>,
    /// Only these kinds, such as class,function
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = parse_kind)]
    pub kinds: Vec<Kind>,
    /// Leave test code out
    #[arg(long)]
    pub no_tests: bool,
    /// The most symbols to list
    #[arg(long, default_value_t = 20)]
    pub limit: usize,
}

pub fn parse_kind(text: &str) -> Result<Kind, String> {
    let kinds = (Kind::Module as u8..)
        .map_while(Kind::from_repr)
        .filter(|kind| kind.is_symbol());
    kinds
        .clone()
        .find(|kind| kind.name().eq_ignore_ascii_case(text))
        .ok_or_else(|| {
            format!(
                "the kinds are {}",
                kinds.map(Kind::name).collect::<Vec<_>>().join(", ")
            )
        })
}

impl Question for Find {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        Answer::of(&asking.query.find(&Search {
            text: &self.words.join(" "),
            within: &asking.locate(&self.within)?,
            kinds: &self.kinds,
            with_tests: !self.no_tests,
            package: asking.package(),
            limit: self.limit,
        }))
    }
}

/// Print the source of symbols, with their callers and callees
#[derive(clap::Args)]
pub struct Show {
    /// Each as name, Type.name or FILE:LINE
    #[arg(required = true, value_name = "SYMBOL")]
    pub symbols: Vec<String>,
    /// About the most characters to print
    #[arg(long, default_value_t = 8000, value_parser = positive)]
    pub budget: usize,
}

impl Question for Show {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        let targets = self.symbols.iter().map(|name| asking.select(name));
        let targets = targets.collect::<Result<Vec<_>, _>>()?;
        Answer::of(&asking.query.show(&targets, self.budget, |file| {
            let bytes = asking.opened.read(file.path())?;
            let bytes = bytes.filter(|bytes| foreword_grammars::content_hash(bytes) == file.hash());
            let text = bytes.map(|bytes| foreword_grammars::text_of(&bytes).into_owned());
            text.with_context(|| format!("{} has just changed or is too large", file.path()))
        })?)
    }
}

#[derive(clap::Args)]
pub struct Calls {
    /// As name, Type.name or FILE:LINE
    pub symbol: String,
    /// How many steps to follow
    #[arg(long, default_value_t = 1, value_parser = positive)]
    pub depth: usize,
    /// List the calls whose target is unknown, as well as counting them
    #[arg(long)]
    pub unresolved: bool,
    /// The most entries in each list
    #[arg(long, default_value_t = 40)]
    pub limit: usize,
}

impl Calls {
    fn reach(&self) -> Reach {
        Reach {
            depth: self.depth,
            limit: self.limit,
            with_unresolved: self.unresolved,
        }
    }
}

/// List what calls or otherwise uses a symbol
#[derive(clap::Args)]
pub struct Callers {
    #[command(flatten)]
    pub of: Calls,
}

impl Question for Callers {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        Answer::of(
            &asking
                .query
                .callers(&asking.select(&self.of.symbol)?, self.of.reach()),
        )
    }
}

/// List what a symbol calls
#[derive(clap::Args)]
pub struct Callees {
    #[command(flatten)]
    pub of: Calls,
}

impl Question for Callees {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        Answer::of(
            &asking
                .query
                .callees(&asking.select(&self.of.symbol)?, self.of.reach()),
        )
    }
}

/// Find the shortest chain of calls from one symbol to another
#[derive(clap::Args)]
pub struct CallPath {
    /// As name, Type.name or FILE:LINE
    pub from: String,
    pub to: String,
    /// The most steps to follow
    #[arg(long, default_value_t = 20, value_parser = positive)]
    pub depth: usize,
}

impl Question for CallPath {
    fn answer(&self, asking: &Asking) -> Result<Answer> {
        let (from, to) = (asking.select(&self.from)?, asking.select(&self.to)?);
        Answer::of(&asking.query.path(&from, &to, self.depth))
    }
}
