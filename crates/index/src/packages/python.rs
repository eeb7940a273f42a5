//! `pyproject.toml` (PEP 621, PEP 735, Poetry, PDM and uv) and requirements files.

use super::{Fault, File, Reader, beside, split};
use foreword_graph::survey::{Declared, Ecosystem};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::{Spanned, Table, Value};

const LOCKS: [&str; 4] = ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"];

/// Each line has a distribution, and the modules that it installs under another name.
const MODULES: &str = include_str!("python_modules.txt");

/// A table among them includes another group, which is listed by itself.
type Requirements = Vec<Spanned<Value>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Manifest {
    project: Project,
    dependency_groups: BTreeMap<String, Requirements>,
    build_system: BuildSystem,
    tool: Tools,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Project {
    name: String,
    dependencies: Requirements,
    optional_dependencies: BTreeMap<String, Requirements>,
    scripts: Table,
    gui_scripts: Table,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct BuildSystem {
    requires: Requirements,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tools {
    poetry: Poetry,
    pdm: Development<BTreeMap<String, Requirements>>,
    uv: Development<Requirements>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Development<T: Default> {
    dev_dependencies: T,
}

/// Also the shape of one of its groups.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Poetry {
    dependencies: Table,
    dev_dependencies: Table,
    group: BTreeMap<String, Poetry>,
    scripts: Table,
}

pub(super) fn read_project(reader: &mut Reader, file: File) -> Result<(), Fault> {
    let Manifest {
        project,
        dependency_groups,
        build_system,
        tool,
    } = file.toml()?;
    let named = [
        &project.optional_dependencies,
        &dependency_groups,
        &tool.pdm.dev_dependencies,
    ];
    let lists = [("", &project.dependencies)]
        .into_iter()
        .chain(
            named
                .into_iter()
                .flatten()
                .map(|(group, list)| (group.as_str(), list)),
        )
        .chain([
            ("dev", &tool.uv.dev_dependencies),
            ("build", &build_system.requires),
        ]);
    for (group, list) in lists {
        for entry in list.iter().filter(|entry| !entry.get_ref().is_table()) {
            match entry.get_ref().as_str().ok_or(()).and_then(requirement) {
                // An extra may name the project itself, to include another extra.
                Ok(Some((name, _))) if normal(name) == normal(&project.name) => {}
                Ok(Some((name, constraint))) => declare(reader, file, name, constraint, group),
                Ok(None) => {}
                Err(()) => reader.report(file.path, malformed(file.line_at(entry.span().start))),
            }
        }
    }
    let poetry = &tool.poetry;
    let groups = poetry
        .group
        .iter()
        .map(|(name, group)| (name.as_str(), &group.dependencies));
    let tables = [
        ("", &poetry.dependencies),
        ("dev", &poetry.dev_dependencies),
    ];
    for (group, table) in tables.into_iter().chain(groups) {
        for (name, value) in table.iter().filter(|(name, _)| *name != "python") {
            let is_optional = value.get("optional").and_then(Value::as_bool) == Some(true);
            let group = if is_optional && group.is_empty() {
                "optional"
            } else {
                group
            };
            declare(reader, file, name, poetry_constraint(value), group);
        }
    }
    for (name, target) in project
        .scripts
        .iter()
        .chain(&project.gui_scripts)
        .chain(&poetry.scripts)
    {
        if let Some(target) = target.as_str() {
            reader.launch("command", name, target.to_owned());
        }
    }
    Ok(())
}

fn poetry_constraint(value: &Value) -> String {
    match value.as_array() {
        Some(choices) => choices
            .iter()
            .map(poetry_constraint)
            .collect::<Vec<_>>()
            .join(" || "),
        None => {
            let field = ["version", "git", "url", "path"]
                .iter()
                .find_map(|key| value.get(key));
            field
                .unwrap_or(value)
                .as_str()
                .unwrap_or_default()
                .to_owned()
        }
    }
}

pub(super) fn is_requirements(path: &str) -> bool {
    let (folder, name) = split(path);
    name.strip_suffix(".txt").is_some_and(|stem| {
        stem.starts_with("requirements")
            || stem.ends_with("requirements")
            || split(folder.trim_end_matches('/')).1 == "requirements"
    })
}

pub(super) fn read_requirements(reader: &mut Reader, file: File) -> Result<(), Fault> {
    /// A chain of includes is followed by recursion.
    const MAX_FILES: usize = 2000;
    let stem = split(file.path)
        .1
        .trim_end_matches(".txt")
        .replace("requirements", "");
    let group = stem.trim_matches(['-', '_', '.']);
    let mut lines = (1..).zip(file.text.lines());
    let mut included = Vec::new();
    while let Some((number, first)) = lines.next() {
        let mut line = uncommented(first).to_owned();
        while line.ends_with('\\') {
            line.pop();
            line += lines.next().map_or("", |(_, next)| uncommented(next));
        }
        let line = line.trim();
        match ["--requirement", "-r"]
            .iter()
            .find_map(|flag| line.strip_prefix(flag))
        {
            Some(other) => included.push(beside(file.path, other.trim_start_matches(['=', ' ']))),
            None => match requirement(line) {
                Ok(Some((name, constraint))) => declare(reader, file, name, constraint, group),
                Ok(None) => {}
                Err(()) => reader.report(file.path, malformed(number)),
            },
        }
    }
    for path in included {
        if reader.has(&path) && reader.visited.len() < MAX_FILES {
            reader.visit(&path, read_requirements);
        }
    }
    Ok(())
}

/// A comment starts with `#` at the start of a line or after a space.
fn uncommented(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(place, _)| &line[..place]);
    let before = marks.find(|before| before.is_empty() || before.ends_with(char::is_whitespace));
    before.unwrap_or(line).trim_end()
}

fn malformed(line: usize) -> Fault {
    Fault(
        Some(line),
        "not a requirement such as `name>=1.0`".to_owned(),
    )
}

/// The name and constraint of a PEP 508 requirement. None for an option or a place with no name.
fn requirement(text: &str) -> Result<Option<(&str, String)>, ()> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_.".contains(letter);
    let name_end = |text: &str| {
        text.find(|letter| !is_in_name(letter))
            .unwrap_or(text.len())
    };
    let text = text.trim();
    let text = ["--editable", "-e"]
        .iter()
        .find_map(|flag| text.strip_prefix(flag))
        .unwrap_or(text);
    let text = text.trim_start_matches(['=', ' ']);
    let (name, rest) = text.split_at(name_end(text));
    let rest = rest.trim_start();
    let rest = if rest.starts_with('[') {
        rest.split_once(']').ok_or(())?.1
    } else {
        rest
    };
    let rest = rest.split(" --").next().unwrap_or(rest).trim();
    if text.is_empty() || text.starts_with('-') {
        return Ok(None);
    }
    if let Some(url) = rest.strip_prefix('@') {
        let url = url.split_whitespace().next().ok_or(())?;
        return Ok(Some((name, url.trim_end_matches(';').to_owned())));
    }
    if let Some((place, egg)) = text.split_once("#egg=") {
        return Ok(Some((&egg[..name_end(egg)], place.to_owned())));
    }
    let is_archive = [".whl", ".zip", ".tar.gz"]
        .iter()
        .any(|end| text.ends_with(end));
    let first_word = text.split([' ', ';']).next().unwrap_or(text);
    if text.starts_with('.') || first_word.contains(['/', '\\']) || is_archive {
        return Ok(None);
    }
    let versions = rest
        .split(';')
        .next()
        .unwrap_or(rest)
        .replace(['(', ')', ' ', '\t'], "");
    let is_clause = |clause: &str| {
        let operators = ["===", "==", "~=", "!=", "<=", ">=", "<", ">"];
        let version = operators
            .iter()
            .find_map(|operator| clause.strip_prefix(operator));
        version.is_some_and(|it| it.starts_with(|first: char| first.is_ascii_alphanumeric()))
    };
    let is_valid = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && versions.split_terminator(',').all(is_clause);
    is_valid.then_some(Some((name, versions))).ok_or(())
}

/// The name as PEP 503 compares it.
pub(super) fn normal(name: &str) -> String {
    let parts: Vec<_> = name
        .split(['-', '_', '.'])
        .filter(|part| !part.is_empty())
        .collect();
    parts.join("-").to_lowercase()
}

fn declare(reader: &mut Reader, file: File, name: &str, constraint: String, group: &str) {
    let (name, (lock, _)) = (normal(name), reader.lock(file.path, &LOCKS));
    let pin = constraint
        .strip_prefix("==")
        .filter(|version| !version.contains(['*', ',']));
    let pin = pin.map(|version| version.trim_start_matches('=').to_owned());
    reader.declare(Declared {
        modules: modules(&name),
        locked: pin.or_else(|| lock.versions([name.clone()], |_| true)),
        constraint: if constraint.is_empty() {
            "*".to_owned()
        } else {
            constraint
        },
        ..file.declaration(Ecosystem::Python, &name, group)
    });
}

/// What a distribution may be imported as, the surest first. Nothing is installed to tell.
fn modules(name: &str) -> Vec<String> {
    let known = MODULES
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    if let Some(modules) = known {
        return modules.split(' ').map(str::to_owned).collect();
    }
    let starts = ["python-", "py-", "py", "django-"].map(|start| name.strip_prefix(start));
    let ends = ["-python", "-py", "-binary"].map(|end| name.strip_suffix(end));
    let shorter = starts.into_iter().chain(ends).flatten().map(str::to_owned);
    let spellings = [
        name.to_owned(),
        name.replace('-', "."),
        name.replace('-', ""),
    ];
    spellings.into_iter().chain(shorter).collect()
}

#[cfg(test)]
mod tests {
    use super::requirement;

    #[test]
    fn requirements_give_their_name_and_constraint() {
        for (text, name, constraint) in [
            ("Flask", "Flask", ""),
            (
                "a.b_c [x, y] (>= 1.0, <2) ; os_name == 'a/b'",
                "a.b_c",
                ">=1.0,<2",
            ),
            ("a==1.0 --hash=sha256:00", "a", "==1.0"),
            (
                "a @ https://host/a.zip ; os_name == 'nt'",
                "a",
                "https://host/a.zip",
            ),
            (
                "-e git+ssh://git@host/a.git@v1#egg=a[x]",
                "a",
                "git+ssh://git@host/a.git@v1",
            ),
        ] {
            assert_eq!(
                requirement(text),
                Ok(Some((name, constraint.to_owned()))),
                "{text}"
            );
        }
        for text in [
            "",
            "-e .",
            "--index-url https://host",
            "./a",
            "a-1.whl",
            "https://host/a",
        ] {
            assert_eq!(requirement(text), Ok(None), "{text}");
        }
        for text in ["a=1", "a b", "a[x", "a>=", "<<<<<<< HEAD", "é"] {
            assert_eq!(requirement(text), Err(()), "{text}");
        }
    }
}
