//! `foreword recall`

use super::team::WithTeam;
use super::{heading, parse_kind};
use crate::commands::Outcome;
use anyhow::Result;
use foreword_app::memory::{Memory, Scope};
use foreword_app::{named, output};
use foreword_base::text::printable;
use foreword_graph::snapshot::{Endpoint, Symbol};
use foreword_memory::{Filter, Freshness, Kind, Time, excerpt};
use serde_json::{Value, json};

const EXCERPT_BYTES: usize = 700;
/// At most this many results, and a third of the limit, come from the code graph.
const MAX_CODE: usize = 3;
const CALLERS_NAMED: usize = 3;

/// Search memory, and the code graph when the query names a symbol or a route
#[derive(clap::Args)]
pub struct Args {
    #[arg(required = true)]
    query: Vec<String>,
    /// The most results
    #[arg(long, default_value_t = 10)]
    limit: usize,
    /// Only with this tag
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Only these kinds, such as note,fix
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',', value_parser = parse_kind)]
    kinds: Vec<Kind>,
    /// Show what held at the end of this day, or at this time
    #[arg(long, value_name = "DATE", value_parser = Time::through)]
    as_of: Option<Time>,
    /// From `mcp`, which holds the model
    #[arg(long, hide = true)]
    near: Option<String>,
    #[command(flatten)]
    scope: Scope,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Outcome> {
    let (memory, query) = (args.scope.open()?, args.query.join(" "));
    let is_open = args.tags.is_empty() && args.kinds.is_empty() && args.as_of.is_none();
    let near = args
        .near
        .map(|it| serde_json::from_str(&it))
        .transpose()?
        .unwrap_or_default();
    let filter = Filter {
        tags: args.tags,
        kinds: args.kinds,
        as_of: args.as_of,
        near,
        ..memory.filter()
    };
    let mut hits = memory
        .view(Freshness::Whole)?
        .recall(&query, &filter, args.limit);
    memory.add_teams(&mut hits, Some(&query), &filter, args.limit)?;
    let mut code = if is_open {
        code(&memory, &query)
    } else {
        Vec::new()
    };
    code.truncate(MAX_CODE.min((args.limit / 3).max(args.limit - hits.len())));
    hits.truncate(args.limit - code.len());
    if args.json {
        let hits = hits
            .iter()
            .map(serde_json::to_value)
            .collect::<Result<Vec<_>, _>>()?;
        output::json(&json!({"results": ([hits, code].concat())}))?;
    } else if hits.is_empty() && code.is_empty() {
        output::notice("No memory matches.");
    } else {
        let hits = hits.iter().map(|it| {
            format!(
                "{}\n  {}\n",
                heading(&it.entry),
                excerpt(&it.entry.text, &query, EXCERPT_BYTES)
            )
        });
        let code = code.iter().map(|it| {
            format!(
                "code  {}\n",
                printable(it["text"].as_str().unwrap_or_default())
            )
        });
        output::print(&hits.chain(code).collect::<String>())?;
    }
    Ok(Outcome::Success)
}

fn code(memory: &Memory, query: &str) -> Vec<Value> {
    let names = named::symbol_names(query);
    let paths = query
        .split_whitespace()
        .map(|word| word.trim_matches(['`', '"', '\'', '?', ',', '.']));
    let paths: Vec<_> = paths
        .filter(|word| word.len() > 1 && word.starts_with('/'))
        .collect();
    let opened = (names.len() + paths.len() > 0)
        .then(|| super::code(memory))
        .flatten();
    let Some(snapshot) = opened.as_ref().map(|it| it.snapshot()) else {
        return Vec::new();
    };
    let is_named =
        |route: &Endpoint| !route.is_request() && paths.iter().any(|path| fits(route.path(), path));
    let mut routes: Vec<_> = snapshot.endpoints().filter(is_named).collect();
    routes.sort_by_key(|route| !query.contains(&format!("{} /", route.method())));
    let symbols = named::symbols(&snapshot, &names).into_iter().map(describe);
    routes
        .into_iter()
        .map(describe_route)
        .chain(symbols)
        .collect()
}

/// A parameter of the route takes any one segment.
fn fits(route: &str, path: &str) -> bool {
    let [route, path] = [route, path].map(|it| it.trim_end_matches('/').split('/'));
    route.clone().count() == path.clone().count()
        && route
            .zip(path)
            .all(|(own, asked)| own == asked || own.starts_with(['{', '<', ':']))
}

fn describe_route(route: Endpoint) -> Value {
    let (name, mut found) = (
        format!("{} {}", route.method(), route.path()),
        describe(route.handler().unwrap_or(route.source())),
    );
    found["text"] = format!(
        "route {name} → {}",
        found["text"].as_str().unwrap_or_default()
    )
    .into();
    found["id"] = name.into();
    found
}

fn describe(symbol: Symbol) -> Value {
    let (path, name, line) = (
        symbol.file().path(),
        symbol.qualified_name(),
        symbol.first_line(),
    );
    let mut text = format!(
        "{} {name}, {path}:{line}-{}",
        symbol.kind().name(),
        symbol.last_line()
    );
    let mut users: Vec<_> = symbol
        .incoming()
        .map(|it| it.source.qualified_name())
        .filter(|it| !it.is_empty())
        .collect();
    users.dedup();
    if !users.is_empty() {
        text += &format!(
            "; used by {}",
            users[..users.len().min(CALLERS_NAMED)].join(", ")
        );
        text.extend(
            (users.len() > CALLERS_NAMED).then(|| format!(" +{}", users.len() - CALLERS_NAMED)),
        );
    }
    json!({"id": format!("{path}:{name}"), "kind": "code", "text": text, "path": path, "line": line})
}
