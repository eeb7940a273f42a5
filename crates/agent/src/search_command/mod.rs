//! Finds the searches in a shell's command line: `grep` and its kin, `rg`, `git grep` and
//! `Select-String`, also when `xargs` or `find` starts them.

mod grep;
mod invocation;
mod select_string;

use crate::code_search::CodeSearch;
use foreword_shell::{CommandLine, Expansion, SimpleCommand, program_name};
use invocation::Invocation;
use std::path::Path;

/// Programs that pass on some of the lines that they get, in small letters.
const FILTERS: &[&str] = &[
    "awk",
    "cat",
    "cut",
    "egrep",
    "fgrep",
    "grep",
    "head",
    "less",
    "more",
    "out-string",
    "rg",
    "sed",
    "select",
    "select-object",
    "select-string",
    "sort",
    "tail",
    "tee",
    "uniq",
];
/// PowerShell's ways to list files for a `Select-String` behind them.
const FILE_LISTERS: [&str; 4] = ["dir", "gci", "get-childitem", "ls"];

/// The searches of files whose results reach the agent, without their output. `folder` is where
/// the agent says that it works.
pub fn search_in(line: &CommandLine, folder: &Path) -> Option<CodeSearch> {
    let mut search = CodeSearch::default();
    for pipeline in line.pipelines() {
        let Some((command, invocation)) = shown_search(pipeline) else {
            continue;
        };
        let is_known = |word: &&str| command.expansion_of(word) != Expansion::Unknown;
        let patterns = invocation.patterns.into_iter().filter(is_known);
        search.patterns.extend(patterns.map(str::to_owned));
        search.ignores_case |= invocation.ignores_case;

        for place in invocation.places.into_iter().filter(is_known) {
            if place.starts_with('~') {
                search.places.extend(command.path_of(place, folder));
            } else {
                search.places.push(place.replace('\\', "/").into());
            }
        }
        for candidate in command.folder(folder).into_iter().chain([folder.into()]) {
            if !search.folders.contains(&candidate) {
                search.folders.push(candidate);
            }
        }
    }
    (!search.folders.is_empty()).then_some(search)
}

/// The last search of files in a pipeline, if only filters stand between it and the agent.
fn shown_search(pipeline: &[SimpleCommand]) -> Option<(&SimpleCommand, Invocation<'_>)> {
    if !pipeline.last()?.is_shown() {
        return None;
    }
    for (index, command) in pipeline.iter().enumerate().rev() {
        if let Some(invocation) = search_of_files(command, pipeline[..index].last()) {
            return Some((command, invocation));
        }
        if !FILTERS.contains(&command.program().to_lowercase().as_str()) {
            return None;
        }
    }
    None
}

/// None for any other command, and for a search of what `feeder` prints.
fn search_of_files<'c>(
    command: &'c SimpleCommand,
    feeder: Option<&'c SimpleCommand>,
) -> Option<Invocation<'c>> {
    let arguments = command.arguments();
    match command.program().to_lowercase().as_str() {
        "git" => match command.git_arguments().split_first() {
            Some((subcommand, rest)) if subcommand == "grep" => grep::parse("git", rest),
            _ => None,
        },
        "find" => started_search(arguments, Some(command)),
        "xargs" => started_search(arguments, feeder),
        "select-string" | "sls" => {
            let invocation = select_string::parse(arguments)?;
            let lists_files = feeder.is_some_and(|feeder| {
                FILE_LISTERS.contains(&feeder.program().to_lowercase().as_str())
            });
            (lists_files || !invocation.places.is_empty()).then_some(invocation)
        }
        program => {
            let invocation = grep::parse(program, arguments)?;
            (feeder.is_none() || !invocation.places.is_empty()).then_some(invocation)
        }
    }
}

/// The search that `xargs` or `find -exec` starts, in the files that `lister` names.
fn started_search<'c>(
    arguments: &'c [String],
    lister: Option<&'c SimpleCommand>,
) -> Option<Invocation<'c>> {
    let start = arguments
        .iter()
        .position(|word| grep::is_searcher(program_name(word)))?;
    let rest = &arguments[start + 1..];
    let end = rest.iter().position(|word| word == ";" || word == "+");
    let program = program_name(&arguments[start]);
    let mut invocation = grep::parse(program, &rest[..end.unwrap_or(rest.len())])?;

    invocation.places.clear();
    if let Some(find) = lister.filter(|lister| lister.program() == "find") {
        let words = find.arguments().iter().map(String::as_str);
        let roots = words.take_while(|word| !word.starts_with(['-', '(', '!']));
        invocation.places.extend(roots);
    }
    Some(invocation)
}

#[cfg(test)]
mod tests {
    use super::*;
    use foreword_shell::parse;

    /// `PATTERNS in PLACES`, with `/i` behind the patterns if case is ignored.
    fn described(line: &str) -> Option<String> {
        let search = search_in(&parse(line), Path::new("/repo"))?;
        let flag = if search.ignores_case { "/i" } else { "" };
        let places = search.places.iter().map(|place| place.to_str().unwrap());
        let places = places.collect::<Vec<_>>().join(" ");
        Some(format!("{}{flag} in {places}", search.patterns.join(",")))
    }

    #[test]
    fn patterns_and_places_are_told_from_options_and_their_values() {
        for (line, expected) in [
            ("grep -rn 'def add' src", "def add in src"),
            ("grep -n add a.py -A 20 | head -5", "add in a.py"),
            ("grep -rniA3 --include '*.py' add .", "add/i in ."),
            ("grep -E -e add -e pay --color a.py", "add,pay in a.py"),
            ("grep -r -- -add src", "-add in src"),
            ("rg -t py -g '!tests' --regexp=add", "add in "),
            ("rg -r new -L add src 2>/dev/null", "add in src"),
            ("git -C shop grep -n -W add -- '*.py'", "add in *.py"),
            ("find src -name '*.py' | xargs -0 grep -l add", "add in src"),
            (r"find . -exec grep -Hn add {} \; | sort", "add in ."),
            ("grep -rl cart . | xargs grep -n add", "add in "),
            ("grep add a.py; grep pay b.py", "add,pay in a.py b.py"),
            ("grep -rn add src | grep -v test", "add in src"),
            ("grep -n \"$name\" a.py", " in a.py"),
            (
                r"Select-String -Path src\a.py -Pattern add",
                "add/i in src/a.py",
            ),
            (
                "Get-ChildItem -Recurse | Select-String add -Context 2",
                "add/i in ",
            ),
        ] {
            assert_eq!(described(line).as_deref(), Some(expected), "{line}");
        }
    }

    #[test]
    fn other_uses_of_grep_are_no_search_of_the_code() {
        for line in [
            "cat a.py | grep add",
            "pytest | grep -n add",
            "git log --grep add",
            "grep -q add a.py",
            "grep -rv add src",
            "grep -rL add src",
            "rg --files src",
            "grep -rn add src > found.txt",
            "grep -rn add src | wc -l",
            "grep -rl add src | xargs sed -i s/add/put/",
            "files=$(grep -rl add src)",
            "echo grep add a.py",
            "grep",
        ] {
            assert_eq!(described(line), None, "{line}");
        }
    }
}
