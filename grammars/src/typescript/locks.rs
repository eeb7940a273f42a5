//! Parses the lock files of npm, pnpm, Yarn and Bun.

use crate::manifest::inventory::LockFormat;
use crate::manifest::json;
use crate::manifest::kind::LockKind;
use crate::manifest::lock::{Lock, LockKey};
use crate::manifest::parsing::Malformed;
use foreword_base::paths;
use serde::Deserialize;
use std::collections::BTreeMap;
use yaml_rust2::parser::{Event, Parser};

/// In the order in which they are sought.
pub const FORMATS: [LockFormat; 5] = [
    (LockKind::Pnpm, parse_pnpm),
    (LockKind::Yarn, parse_yarn),
    (LockKind::Bun, parse_bun),
    (LockKind::NpmShrinkwrap, parse_npm),
    (LockKind::Npm, parse_npm),
];

/// The key of a package in the `node_modules` of `folder`, a path from the lock file's folder.
pub fn installed_in(folder: &str, package: &str) -> LockKey {
    let mut path = folder.to_owned();
    paths::push(&mut path, "node_modules");
    paths::push(&mut path, package);
    LockKey::InstalledAt(path)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NpmLock {
    /// By the path at which each is installed.
    packages: BTreeMap<String, NpmPackage>,
    /// By name. The first version of the format has only these.
    dependencies: BTreeMap<String, NpmPackage>,
}

#[derive(Deserialize)]
struct NpmPackage {
    version: Option<String>,
    /// For a link, the path of its target.
    resolved: Option<serde_json::Value>,
}

impl NpmLock {
    /// A link has the version of its target.
    fn version_of<'a>(&'a self, package: &'a NpmPackage) -> Option<&'a str> {
        if let Some(version) = &package.version {
            return Some(version);
        }
        let target = package.resolved.as_ref()?.as_str()?;
        self.packages.get(target)?.version.as_deref()
    }
}

fn parse_npm(text: &str) -> Result<Lock, Malformed> {
    let parsed: NpmLock = json::deserialize(text)?;
    let mut lock = Lock::default();
    for (path, package) in &parsed.packages {
        if let Some(version) = parsed.version_of(package) {
            lock.add(LockKey::InstalledAt(path.clone()), version);
        }
    }
    if parsed.packages.is_empty() {
        for (name, package) in &parsed.dependencies {
            if let Some(version) = &package.version {
                lock.add(installed_in("", name), version);
            }
        }
    }
    Ok(lock)
}

/// A version in pnpm's lock stands under at most these keys:
/// `importers`, a folder, a group, a name and `version`.
const MAX_PNPM_DEPTH: usize = 5;

const PNPM_GROUPS: [&str; 3] = ["dependencies", "devDependencies", "optionalDependencies"];

/// A YAML collection whose end the parser has not reached.
enum OpenCollection {
    Sequence,
    /// A mapping in which a key comes next.
    BeforeKey,
    /// A mapping in which the value of this key is being read.
    UnderKey(String),
}

/// Follows the parser's events, so that no alias is ever expanded.
fn parse_pnpm(text: &str) -> Result<Lock, Malformed> {
    let mut lock = Lock::default();
    let mut parser = Parser::new_from_str(text);
    let mut open = Vec::new();
    loop {
        let (event, _position) = parser
            .next_token()
            .map_err(|error| Malformed::at_line(error.marker().line(), error.info()))?;
        match event {
            Event::StreamEnd => return Ok(lock),
            Event::MappingStart(..) => open.push(OpenCollection::BeforeKey),
            Event::SequenceStart(..) => open.push(OpenCollection::Sequence),
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                end_value(&mut open);
            }
            Event::Scalar(scalar, ..) => {
                if let Some(mapping @ OpenCollection::BeforeKey) = open.last_mut() {
                    *mapping = OpenCollection::UnderKey(scalar);
                } else {
                    add_pnpm_value(&mut lock, &open, &scalar);
                    end_value(&mut open);
                }
            }
            _ => end_value(&mut open),
        }
    }
}

/// After a value, the mapping around it expects a key again.
fn end_value(open: &mut [OpenCollection]) {
    if let Some(mapping @ OpenCollection::UnderKey(_)) = open.last_mut() {
        *mapping = OpenCollection::BeforeKey;
    }
}

/// Records `value` if the keys above it make it the version of a direct dependency.
fn add_pnpm_value(lock: &mut Lock, open: &[OpenCollection], value: &str) {
    if open.len() > MAX_PNPM_DEPTH {
        return;
    }
    let mut keys = Vec::new();
    for collection in open {
        let OpenCollection::UnderKey(key) = collection else {
            return;
        };
        keys.push(key.as_str());
    }

    // The lock of a single package may have no `importers`.
    let (folder, keys) = match &keys[..] {
        ["importers", ".", rest @ ..] => ("", rest),
        ["importers", folder, rest @ ..] => (*folder, rest),
        all => ("", all),
    };
    if let [group, name] | [group, name, "version"] = keys
        && PNPM_GROUPS.contains(group)
    {
        lock.add(installed_in(folder, name), without_peers(value));
    }
}

/// pnpm appends the peers that a package was resolved with: `1.0.0(react@19)` or `1.0.0_react@19`.
fn without_peers(version: &str) -> &str {
    // Anything but a number is a link or a URL, in which `_` is an ordinary letter.
    let end = if version.starts_with(char::is_numeric) {
        version.find(['(', '_'])
    } else {
        version.find('(')
    };
    &version[..end.unwrap_or(version.len())]
}

/// Reads both versions of the format line by line, since the first is not YAML.
fn parse_yarn(text: &str) -> Result<Lock, Malformed> {
    let mut lock = Lock::default();
    // The heading of the current entry, such as `"a@^1", "a@^1.2"`.
    let mut requests = "";
    for (index, line) in text.lines().map(str::trim_end).enumerate() {
        if let Some(rest) = line.strip_prefix("  version")
            && rest.starts_with([' ', ':'])
        {
            let version = rest.trim_matches([':', ' ', '"']);
            for request in requests.split(", ") {
                let request = request.trim_matches('"').to_owned();
                lock.add(LockKey::Request(request), version);
            }
        } else if !line.is_empty() && !line.starts_with([' ', '#']) {
            requests = line
                .strip_suffix(':')
                .ok_or_else(|| Malformed::at_line(index + 1, "expected a package and a colon"))?;
        }
    }
    Ok(lock)
}

fn parse_bun(text: &str) -> Result<Lock, Malformed> {
    let parsed = json::parse_with_comments(text)?;
    let mut lock = Lock::default();
    for (key, entry) in parsed["packages"].as_object().into_iter().flatten() {
        if let Some(version) = entry[0].as_str().and_then(bun_version) {
            lock.add(bun_key(key), version);
        }
    }
    Ok(lock)
}

/// The version in `NAME@VERSION`. The name may itself start with `@`.
fn bun_version(package: &str) -> Option<&str> {
    let (_name, version) = package.get(1..)?.split_once('@')?;
    Some(version)
}

/// Bun files a package under its name, and a copy for one owner under `OWNER/NAME`.
fn bun_key(key: &str) -> LockKey {
    let mut slashes = key.match_indices('/');
    // The first slash in `@scope/name` is part of the name.
    if key.starts_with('@') {
        slashes.next();
    }
    match slashes.next() {
        Some((slash, _)) => LockKey::copy_for(&key[..slash], &key[slash + 1..]),
        None => installed_in("", key),
    }
}
