//! Kotlin, which shares its packages with Java.

use super::description::{Beyond, Description, first_part_is_any};
use crate::syntax::Respelling;
use foreword_graph::LanguageId;
use std::borrow::Cow;

pub static DESCRIPTION: Description = Description {
    id: LanguageId::Kotlin,
    extensions: &["kt", "kts"],
    grammar: || tree_sitter_kotlin_ng::LANGUAGE.into(),
    query: include_str!("query.scm"),
    newer_syntax: || &NEWER_SYNTAX,
    repair,
    realm: Some("jvm"),
    is_standard: |name| first_part_is_any(name, &["java", "javax", "jdk", "kotlin"]),
    beyond: Beyond::TopNamespaces,
    root_members: &["equals", "hashCode", "toString"],
    doubts_recursion: true,
    has_overloads: true,
    keeps_arguments: true,
    hides_private_methods: true,
    imports_extensions: true,
    names_in_block,
    ..Description::DEFAULT
};

fn names_in_block(function: &str) -> Option<&'static [&'static str]> {
    if COROUTINE_BUILDERS.contains(&function) {
        return Some(COROUTINE_SCOPE);
    }
    // The families of `mapNotNull`, `sortedBy` and `setOnClickListener`.
    let is_in_family = PLAIN_FAMILIES.iter().any(|family| {
        let rest = function.strip_prefix(family);
        rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
    });
    (is_in_family || PLAIN.contains(&function) || function.ends_with("Listener")).then_some(&[])
}

/// Well-known functions whose lambdas get no new receiver. The query knows `value.apply` and
/// `value.run`, whose lambdas do.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "Runnable", "Thread", "all", "also", "any", "apply", "check", "checkNotNull", "collect",
    "collectLatest", "count", "execute", "forEach", "forEachIndexed", "getOrElse", "getOrPut",
    "ifBlank", "ifEmpty", "invokeOnCancellation", "invokeOnCompletion", "joinToString", "lazy",
    "let", "none", "observe", "onEach", "onFailure", "onSuccess", "partition", "postDelayed",
    "remember", "removeAll", "removeIf", "repeat", "require", "requireNotNull", "run",
    "runCatching", "runOnUiThread", "suspendCancellableCoroutine", "suspendCoroutine",
    "synchronized", "thread", "use", "withLock", "zip",
];

/// The same for the first words of such functions.
#[rustfmt::skip]
const PLAIN_FAMILIES: &[&str] = &[
    "assert", "associate", "compareBy", "compute", "distinct", "drop", "filter", "find", "first",
    "flatMap", "fold", "groupBy", "indexOf", "last", "map", "max", "min", "reduce", "single",
    "sort", "sorted", "sum", "take",
];

#[rustfmt::skip]
const COROUTINE_BUILDERS: &[&str] = &[
    "LaunchedEffect", "async", "coroutineScope", "launch", "runBlocking", "supervisorScope",
    "withContext", "withTimeout", "withTimeoutOrNull",
];

/// The members and the extensions of the receiver that those give.
#[rustfmt::skip]
const COROUTINE_SCOPE: &[&str] = &[
    "actor", "async", "cancel", "coroutineContext", "ensureActive", "isActive", "launch", "produce",
];

/// Works around two faults of the grammar.
fn repair(text: &str) -> Cow<'_, [u8]> {
    let mut output = Cow::Borrowed(text.as_bytes());

    // It loses `class A { fun a() }`, unless a semicolon ends the last member.
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(end) = end_of_members_on_one_line(line) {
            output.to_mut()[line_start + end] = b';';
        }
        line_start += line.len();
    }

    // It takes the names in `override(a)` and `dynamic.a` for keywords.
    for name in ["override(", "dynamic."] {
        for (offset, _) in text.match_indices(name) {
            output.to_mut()[offset] = b'_';
        }
    }
    output
}

/// The offset of the space before the last brace, if the line is a whole class with members.
fn end_of_members_on_one_line(line: &str) -> Option<usize> {
    let has_any = |keywords: &[&str]| line.split(' ').any(|word| keywords.contains(&word));
    let members = line.trim_end().strip_suffix(" }")?;
    let needs_semicolon = !members.trim_end().ends_with([';', '{', ','])
        && has_any(&["class", "interface", "object"])
        && has_any(&["fun", "val", "var"]);
    needs_semicolon.then_some(members.len())
}

static NEWER_SYNTAX: [Respelling; 6] = [
    // A guard in a `when` reads as one more condition: `is Cart if cart.open ->`.
    Respelling::blank(r"^[ \t]*(else[ \t]+if)[ \t][^\n{]*->"),
    Respelling::new(
        r"^[ \t]*!?[\w.]+(?: [\w.<>*?]+)?[ \t]+(if)[ \t][^\n{]*->",
        &[","],
    ),
    // Context parameters: `context(log: Logger)`.
    Respelling::blank(r"\b(context\(\w+:[^)\n]*\))"),
    // The prefix of a string that has more dollars in its templates.
    Respelling::blank(r#"[\s(=,](\$\$+)""#),
    // An explicit backing field reads as the value of its property.
    Respelling::blank(r"\bval \w+:[^=\n{]+\s+(field(?::[^=\n]+)?)[ \t]*="),
    Respelling::new(r"@(all):", &["get"]),
];
