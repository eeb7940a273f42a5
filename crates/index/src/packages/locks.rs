//! Lock files, each turned into versions under the keys that its manifest's reader asks for.
//!
//! A key is a package's name; `OWNER NAME` for one owner's copy; the folder under `node_modules`;
//! or Yarn's `NAME@RANGE`.

use super::{Fault, File, python, split};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::BTreeMap;
use yaml_rust2::parser::{Event, Parser};

#[derive(Default)]
pub(super) struct Lock(FxHashMap<String, Vec<String>>);

/// Cargo, uv, Poetry, PDM and PEP 751 share this much.
#[derive(Deserialize)]
struct TomlLock {
    #[serde(default, alias = "packages")]
    package: Vec<TomlPackage>,
}

#[derive(Deserialize)]
struct TomlPackage {
    name: String,
    version: Option<String>,
    dependencies: Option<toml::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NpmLock {
    packages: BTreeMap<String, NpmPackage>,
    /// In the first version of the format.
    dependencies: BTreeMap<String, NpmPackage>,
}

#[derive(Deserialize)]
struct NpmPackage {
    version: Option<String>,
    /// For a link, the key of its target.
    resolved: Option<serde_json::Value>,
}

impl Lock {
    pub fn read(file: File) -> Result<Self, Fault> {
        let mut lock = Self::default();
        match split(file.path).1 {
            "Cargo.lock" => lock.read_toml(file.toml()?, str::to_owned),
            "package-lock.json" | "npm-shrinkwrap.json" => lock.read_npm(file.json()?),
            "pnpm-lock.yaml" => lock.read_pnpm(file.text)?,
            "yarn.lock" => lock.read_yarn(file.text)?,
            "bun.lock" => lock.read_bun(file.text)?,
            _ => lock.read_toml(file.toml()?, python::normal),
        }
        Ok(lock)
    }

    /// The versions that fit under the first key that has any, joined by commas.
    pub fn versions(
        &self,
        keys: impl IntoIterator<Item = String>,
        fits: impl Fn(&&str) -> bool,
    ) -> Option<String> {
        keys.into_iter().find_map(|key| {
            let versions: Vec<_> = self
                .0
                .get(&key)?
                .iter()
                .map(|it| &**it)
                .filter(&fits)
                .collect();
            (!versions.is_empty()).then(|| versions.join(", "))
        })
    }

    fn add(&mut self, key: String, version: &str) {
        let versions = self.0.entry(key).or_default();
        if !versions.iter().any(|known| known == version) {
            versions.push(version.to_owned());
        }
    }

    fn read_toml(&mut self, lock: TomlLock, normal: fn(&str) -> String) {
        for TomlPackage {
            name,
            version,
            dependencies,
        } in lock.package
        {
            // Cargo gives a dependency's version where the lock has several.
            for entry in dependencies
                .iter()
                .filter_map(toml::Value::as_array)
                .flatten()
            {
                let mut words = entry.as_str().unwrap_or_default().split(' ');
                if let (Some(dependency), Some(version)) = (words.next(), words.next()) {
                    self.add(format!("{name} {dependency}"), version);
                }
            }
            version
                .iter()
                .for_each(|version| self.add(normal(&name), version));
        }
    }

    fn read_npm(&mut self, lock: NpmLock) {
        let old = lock
            .dependencies
            .iter()
            .filter(|_| lock.packages.is_empty());
        let old = old.map(|(name, package)| (format!("node_modules/{name}"), package));
        for (key, package) in lock
            .packages
            .iter()
            .map(|(key, it)| (key.clone(), it))
            .chain(old)
        {
            let linked = || {
                lock.packages
                    .get(package.resolved.as_ref()?.as_str()?)?
                    .version
                    .as_ref()
            };
            if let Some(version) = package.version.as_ref().or_else(linked) {
                self.add(key, version);
            }
        }
    }

    /// Follows the parser's events, so that no alias is ever expanded.
    fn read_pnpm(&mut self, text: &str) -> Result<(), Fault> {
        let mut parser = Parser::new_from_str(text);
        // For each open collection: whether it is a mapping, and the key whose value is next.
        let mut open: Vec<(bool, Option<String>)> = Vec::new();
        loop {
            let (event, _) = (parser.next_token())
                .map_err(|error| Fault(Some(error.marker().line()), error.info().to_owned()))?;
            match (event, open.last_mut()) {
                (Event::StreamEnd, _) => return Ok(()),
                (Event::Scalar(text, ..), Some((true, key @ None))) => {
                    *key = Some(text);
                    continue;
                }
                (event @ (Event::MappingStart(..) | Event::SequenceStart(..)), _) => {
                    open.push((matches!(event, Event::MappingStart(..)), None));
                    continue;
                }
                (Event::Scalar(value, ..), _) => {
                    let keys = open
                        .iter()
                        .take(6)
                        .map(|(_, key)| key.as_deref().unwrap_or(""));
                    self.add_pnpm(&keys.collect::<Vec<_>>(), &value);
                }
                (Event::MappingEnd | Event::SequenceEnd, _) => drop(open.pop()),
                _ => {}
            }
            open.last_mut().into_iter().for_each(|(_, key)| *key = None);
        }
    }

    fn add_pnpm(&mut self, keys: &[&str], value: &str) {
        let (folder, keys) = match keys {
            ["importers", ".", rest @ ..] => (String::new(), rest),
            ["importers", folder, rest @ ..] => (format!("{folder}/"), rest),
            _ => (String::new(), keys),
        };
        if let [group, name] | [group, name, "version"] = keys
            && matches!(
                *group,
                "dependencies" | "devDependencies" | "optionalDependencies"
            )
        {
            // The peers that it was resolved with follow the version.
            let ends: &[char] = if value.starts_with(char::is_numeric) {
                &['(', '_']
            } else {
                &['(']
            };
            let version = value.split(ends).next().unwrap_or(value);
            self.add(format!("{folder}node_modules/{name}"), version);
        }
    }

    /// Both versions of the format: the first is not YAML.
    fn read_yarn(&mut self, text: &str) -> Result<(), Fault> {
        let mut ranges = "";
        for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
            if let Some(version) = line
                .strip_prefix("  version")
                .filter(|it| it.starts_with([' ', ':']))
            {
                for range in ranges.split(", ") {
                    self.add(
                        range.trim_matches('"').into(),
                        version.trim_matches([':', ' ', '"']),
                    );
                }
            } else if !line.is_empty() && !line.starts_with([' ', '#']) {
                let fault = || Fault(Some(number), "expected a package and a colon".to_owned());
                ranges = line.strip_suffix(':').ok_or_else(fault)?;
            }
        }
        Ok(())
    }

    fn read_bun(&mut self, text: &str) -> Result<(), Fault> {
        let lock: serde_json::Value = jsonc_parser::parse_to_serde_value(text, &<_>::default())
            .map_err(|error| Fault(Some(error.line_display()), error.kind().to_string()))?;
        for (key, entry) in lock["packages"].as_object().into_iter().flatten() {
            let locked = entry[0]
                .as_str()
                .and_then(|it| it.get(1..)?.split_once('@'));
            let Some((_, version)) = locked else { continue };
            // A copy for one owner is filed under `owner/name`, and either may have a scope.
            let mut slashes = key
                .match_indices('/')
                .skip(usize::from(key.starts_with('@')));
            match slashes.next() {
                Some((end, _)) => self.add(format!("{} {}", &key[..end], &key[end + 1..]), version),
                None => self.add(format!("node_modules/{key}"), version),
            }
        }
        Ok(())
    }
}
