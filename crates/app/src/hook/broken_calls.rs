//! What the code graph has to say about a prompt, and about an edit.

use super::read::{ledger, locate};
use crate::memory::Memory;
use crate::named;
use crate::outline::{Presence, with_outline};
use anyhow::Result;
use foreword_agent::{Reader, Reply, ToolUse};
use foreword_grammars::{Language, content_hash, extract};
use foreword_graph::map::View;
use foreword_graph::snapshot::{File, Snapshot, Symbol};
use foreword_index::WorkTree;
use foreword_memory::one_line;
use std::collections::{BTreeSet, HashMap};

const MAX_FILES: usize = 2;
const MAX_SYMBOLS: usize = 6;
const MAP_BYTES: usize = 700;
const MAX_SITES: usize = 8;
/// Call sites are checked against the disk in this many files for each function.
const MAX_CHECKED: usize = 40;
const NAME_BYTES: usize = 200;

/// The line ranges of the files and symbols that a prompt names, as they are on disk now.
pub fn named_in(prompt: &str, memory: &Memory, reader: Reader, reply: &mut Reply) -> Result<()> {
    let Memory {
        home,
        tree,
        settings,
        ..
    } = memory;
    let (files, names): (Vec<_>, _) = (
        named::file_names(prompt).collect(),
        named::symbol_names(prompt),
    );
    if !settings.file_context || files.is_empty() && names.is_empty() {
        return Ok(());
    }
    let mapped = tree.snapshot(&home.state).ok();
    let snapshot = mapped
        .as_ref()
        .map(|it| Snapshot::read(it.bytes()))
        .transpose()?;
    let (ledger, filter) = (ledger(home, settings), settings.filter()?);
    let content = |name: &str| {
        locate(&tree.root().join(name)).filter(|_| !filter.excludes(name))?;
        Some((Language::of(name)?, tree.read(name).ok()??))
    };
    let map = |written: &str| {
        let indexed = snapshot.as_ref().and_then(|it| named::file(it, written));
        let unindexed = || {
            tree.relative(&tree.root().join(written))
                .filter(|it| !tree.ignores(it))
        };
        let name = indexed.map(|it| it.path().to_owned()).or_else(unindexed)?;
        let (language, bytes) = content(&name)?;
        ledger
            .claim(reader, &format!("named {name} {:?}", content_hash(&bytes)))
            .then_some(())?;
        let view = View {
            budget: Some(MAP_BYTES),
            ..View::default()
        };
        with_outline(
            &name,
            language,
            &bytes,
            indexed,
            Some(&Presence::new(tree)),
            |it| (!it.is_empty()).then(|| it.render(&view)),
        )
        .ok()?
    };
    reply
        .context
        .extend(files.into_iter().filter_map(map).take(MAX_FILES));
    let place = |symbol: Symbol| {
        let (path, name) = (symbol.file().path(), symbol.qualified_name());
        let (language, bytes) = content(path)?;
        let (mut first, mut last) = (symbol.first_line(), symbol.last_line());
        if content_hash(&bytes) != symbol.file().hash() {
            let facts = extract(language, &bytes);
            let facts = facts.view();
            let (_, def) = facts
                .symbols()
                .find(|(_, def)| facts.text(def.qualified) == name)?;
            (first, last) = (def.first_line, def.last_line);
        }
        let line = one_line(&format!("{name} {path}:{first}-{last}"), NAME_BYTES);
        ledger.claim(reader, &line).then_some(line)
    };
    let symbols = snapshot.iter().flat_map(|it| named::symbols(it, &names));
    let places: Vec<_> = symbols.take(MAX_SYMBOLS).filter_map(place).collect();
    reply.context.extend(
        (!places.is_empty())
            .then(|| format!("Named in the prompt (foreword): {}", places.join("; "))),
    );
    Ok(())
}

/// The calls in untouched files of each function whose signature an edit changed, or that it removed.
pub fn broken_by(tool: &ToolUse, memory: &Memory, reader: Reader, reply: &mut Reply) -> Result<()> {
    let Memory { home, settings, .. } = memory;
    let mut lines = Vec::new();
    for path in tool
        .paths
        .iter()
        .filter(|_| tool.edits && tool.failed != Some(true) && settings.file_context)
    {
        let removed = || {
            Some((
                memory.tree.clone(),
                memory.tree.relative(path).filter(|_| !path.exists())?,
            ))
        };
        let Some((tree, name)) = locate(path).or_else(removed) else {
            continue;
        };
        let (Some(language), Ok(mapped)) = (Language::of(&name), tree.snapshot(&home.state)) else {
            continue;
        };
        let snapshot = Snapshot::read(mapped.bytes())?;
        let called = snapshot.file_at(&name).into_iter().flat_map(File::symbols);
        let called: Vec<_> = called
            .filter(|it| it.kind().is_function() && calls(*it).next().is_some())
            .collect();
        if called.is_empty() {
            continue;
        }
        let facts = extract(language, &tree.read(&name)?.unwrap_or_default());
        let facts = facts.view();
        let now: HashMap<_, _> = facts
            .symbols()
            .map(|(_, def)| (facts.text(def.qualified), def))
            .collect();
        for old in called {
            let symbol = old.qualified_name();
            let (change, signature) = match now.get(symbol) {
                Some(new) if new.signature_hash == old.signature_hash() => continue,
                Some(new) => (
                    format!("{symbol}({}) has a new signature", facts.param_names(new)),
                    new.signature_hash,
                ),
                // What a syntax error hides has not been removed.
                None if facts.summary.problem.get().is_some() => continue,
                None => (format!("{symbol} is gone from {name}"), 0),
            };
            let topic = format!("changed {} {symbol} {signature}", path.display());
            let Some(sites) = untouched(old, &tree).filter(|_| lines.len() < MAX_SYMBOLS) else {
                continue;
            };
            if ledger(home, settings).claim(reader, &topic) {
                lines.push(format!(
                    "{}. Calls in files not yet changed: {sites} (foreword)",
                    one_line(&change, NAME_BYTES)
                ));
            }
        }
    }
    reply.context.extend(lines);
    Ok(())
}

/// The calls from other files, each with its line. A constructor is called by its class's name.
fn calls(function: Symbol<'_>) -> impl Iterator<Item = (File<'_>, u32)> {
    let class = function
        .parent()
        .filter(|_| matches!(function.name(), "__init__" | "constructor"));
    let edges = function
        .incoming()
        .chain(class.into_iter().flat_map(Symbol::incoming));
    let edges = edges.filter(|it| it.kind.is_call());
    edges
        .map(|it| (it.source.file(), it.line))
        .filter(move |(file, _)| file.id != function.file().id)
}

/// A file that is as it was indexed has not been touched, and its line numbers hold.
fn untouched(function: Symbol, tree: &WorkTree) -> Option<String> {
    let (mut checked, mut sites, mut unchecked) = (HashMap::new(), BTreeSet::new(), 0);
    for (file, line) in calls(function) {
        if checked.len() == MAX_CHECKED && !checked.contains_key(file.path()) {
            unchecked += 1;
            continue;
        }
        let is_same = || {
            tree.read(file.path())
                .ok()
                .flatten()
                .is_some_and(|it| content_hash(&it) == file.hash())
        };
        sites.extend(
            checked
                .entry(file.path())
                .or_insert_with(is_same)
                .then_some((file.path(), line)),
        );
    }
    let shown: Vec<_> = sites
        .iter()
        .take(MAX_SITES)
        .map(|(path, line)| one_line(&format!("{path}:{line}"), NAME_BYTES))
        .collect();
    let more = sites.len() - shown.len() + unchecked;
    (!shown.is_empty()).then(|| {
        shown.join(", ")
            + &if more > 0 {
                format!(" +{more}")
            } else {
                String::new()
            }
    })
}
