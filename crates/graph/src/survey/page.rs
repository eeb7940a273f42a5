//! Joins a snapshot and the files in `page/` into one HTML file that needs nothing else.

use crate::snapshot::Snapshot;
use crate::uses::file_uses;
use crate::{EdgeKind, FileFlags, Kind};
use foreword_base::text::printable;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

const TEMPLATE: &str = include_str!("../../page/index.html");
const STYLE: &str = include_str!("../../page/style.css");
const DAGRE: &str = include_str!("../../page/vendor/dagre.min.js");
const DAGRE_LICENSE: &str = include_str!("../../page/vendor/dagre.LICENSE");
/// Each comes after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("../../page/src/model.js"),
    include_str!("../../page/src/memory.js"),
    include_str!("../../page/src/dom.js"),
    include_str!("../../page/src/diagram.js"),
    include_str!("../../page/src/panel.js"),
    include_str!("../../page/src/main.js"),
];

/// A graph of what is remembered, to draw beside the code.
#[derive(Default, Serialize)]
pub struct Memories {
    pub nodes: Vec<Memory>,
    /// Places among the nodes.
    pub edges: Vec<(usize, usize)>,
}

#[derive(Serialize)]
pub struct Memory {
    pub kind: String,
    pub text: String,
    /// Its date and id.
    pub about: String,
    /// The paths that it is about, each with a symbol or nothing.
    pub code: Vec<(String, String)>,
}

/// Rows are arrays, to keep a large repository's page small. `model.js` describes them.
#[derive(Default, Serialize)]
struct Data<'a> {
    name: Cow<'a, str>,
    kinds: Vec<&'static str>,
    files: Vec<(Cow<'a, str>, u32, u8)>,
    imports: Vec<u32>,
    symbols: Vec<SymbolRow<'a>>,
    calls: Vec<u32>,
    uses: Vec<u32>,
    memory: Option<&'a Memories>,
    unresolved: Vec<(&'a str, usize)>,
    endpoints: Vec<(Cow<'a, str>, Cow<'a, str>, u32)>,
}

type SymbolRow<'a> = (Cow<'a, str>, u8, u32, u32, u32, Cow<'a, str>);

/// The same snapshot and name give the same bytes.
pub fn page(snapshot: &Snapshot, name: &str, memory: Option<&Memories>) -> String {
    let data = Data {
        memory,
        ..Data::of(snapshot, name)
    };
    let data = serde_json::to_string(&data).expect("keys are strings");
    // An inline module cannot import another, so they become one.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script = lines
        .filter(|line| !line.starts_with("import "))
        .collect::<Vec<_>>()
        .join("\n");
    let dagre = DAGRE.split("//# sourceMappingURL").next().unwrap_or(DAGRE);
    // The data goes in last, so that no name is taken for a mark. Without `<` it ends no script.
    TEMPLATE
        .replacen("/* style */", STYLE, 1)
        .replacen(
            "/* dagre */",
            &format!("/* dagre\n{DAGRE_LICENSE}*/\n{dagre}"),
            1,
        )
        .replacen("/* script */", &script, 1)
        .replacen("/* data */", &data.replace('<', "\\u003c"), 1)
}

impl<'a> Data<'a> {
    fn of(snapshot: &'a Snapshot<'a>, name: &'a str) -> Self {
        let kinds = (0..).map_while(Kind::from_repr).map(Kind::name).collect();
        let mut data = Self {
            name: printable(name),
            kinds,
            ..Self::default()
        };
        for file in snapshot.files() {
            let is_test = file.flags().contains(FileFlags::TEST);
            data.files
                .push((printable(file.path()), file.lines(), is_test.into()));
            let targets = file_uses(file)
                .into_iter()
                .filter_map(|used| Some(used.target?.id.0));
            data.imports.extend(
                BTreeSet::from_iter(targets)
                    .into_iter()
                    .flat_map(|to| [file.id.0, to]),
            );
        }
        let mut callable = FxHashSet::default();
        for symbol in snapshot.symbols() {
            let parent = symbol
                .parent()
                .map_or(symbol.file().id.0, |parent| parent.id.0);
            let detail = if symbol.kind() == Kind::Impl {
                symbol.qualifier()
            } else {
                symbol.params()
            };
            let (first, last) = (symbol.name_line(), symbol.last_line());
            let (name, detail) = (printable(symbol.name()), printable(detail));
            data.symbols
                .push((name, symbol.kind() as u8, parent, first, last, detail));
            callable.insert(symbol.name());
            let (mut calls, mut uses) = (BTreeSet::new(), BTreeSet::new());
            for edge in symbol.outgoing() {
                match edge.kind {
                    EdgeKind::Candidate | EdgeKind::Imports => false,
                    EdgeKind::Calls | EdgeKind::Instantiates => calls.insert(edge.target.id.0),
                    _ => uses.insert(edge.target.id.0),
                };
            }
            data.calls
                .extend(calls.iter().flat_map(|&to| [symbol.id.0, to]));
            data.uses
                .extend(uses.difference(&calls).flat_map(|&to| [symbol.id.0, to]));
        }
        for route in snapshot
            .endpoints()
            .filter(|it| !it.is_request() && !it.source().is_test())
        {
            let handler = route.handler().unwrap_or(route.source()).id.0;
            data.endpoints
                .push((printable(route.method()), printable(route.path()), handler));
        }
        data.endpoints
            .sort_by(|one, other| (&one.1, &one.0).cmp(&(&other.1, &other.0)));
        let mut unresolved = BTreeMap::new();
        for call in snapshot
            .unresolved()
            .filter(|it| !it.name.is_empty() && callable.contains(it.name))
        {
            *unresolved.entry(call.name).or_default() += 1;
        }
        data.unresolved = unresolved.into_iter().collect();
        data
    }
}
