//! Reads `baseUrl` and `paths` from `tsconfig.json`, through `extends` and `references`.

use super::packages::Packages;
use foreword_base::paths;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// How many files deep `extends` and `references` are followed. This ends cycles.
const MAX_DEPTH: u32 = 8;

/// How many files are read for one configuration.
const MAX_FILES: u32 = 64;

#[derive(Default)]
pub struct Config {
    pub base_url: Option<String>,
    /// The folder of the file that gave the patterns, and each pattern with its replacements.
    paths: Option<(String, Patterns)>,
}

type Patterns = Vec<(String, Vec<String>)>;

pub struct Reader<'r> {
    pub files: &'r FxHashMap<&'r str, Value>,
    pub packages: &'r Packages<'r>,
}

impl Reader<'_> {
    /// A project that only lists others, as bundlers' templates do, takes the paths of those.
    pub fn read(&self, path: &str) -> Config {
        let own = self.inherited(path, MAX_DEPTH, &mut { MAX_FILES });
        if own.paths.is_some() || own.base_url.is_some() {
            return own;
        }
        let references = self
            .files
            .get(path)
            .and_then(|file| file["references"].as_array())
            .into_iter()
            .flatten();
        let beside = references
            .filter_map(|entry| self.find(path, entry["path"].as_str()?))
            .filter(|other| paths::folder(other) == paths::folder(path));
        beside
            .map(|other| self.inherited(&other, MAX_DEPTH, &mut { MAX_FILES }))
            .find(|config| config.paths.is_some())
            .unwrap_or(own)
    }

    fn inherited(&self, path: &str, depth: u32, files_left: &mut u32) -> Config {
        let Some(file) = self
            .files
            .get(path)
            .filter(|_| depth > 0 && *files_left > 0)
        else {
            return Config::default();
        };
        *files_left -= 1;
        let (folder, options) = (paths::folder(path), &file["compilerOptions"]);
        let patterns = options["paths"].as_object().map(|patterns| {
            let entry = |(pattern, targets): (&String, &Value)| {
                (
                    pattern.clone(),
                    strings(targets).map(str::to_owned).collect(),
                )
            };
            (folder.to_owned(), patterns.iter().map(entry).collect())
        });
        let mut config = Config {
            base_url: options["baseUrl"]
                .as_str()
                .and_then(|url| paths::join(folder, url)),
            paths: patterns,
        };
        for base in strings(&file["extends"])
            .rev()
            .filter_map(|base| self.find(path, base))
        {
            let base = self.inherited(&base, depth - 1, files_left);
            config = Config {
                base_url: config.base_url.or(base.base_url),
                paths: config.paths.or(base.paths),
            };
        }
        config
    }

    fn find(&self, from: &str, specifier: &str) -> Option<String> {
        let name = super::modules::package_of(specifier);
        let stem = match self.packages.named(name, from) {
            Some(package) => paths::join(package.folder, &specifier[name.len()..])?,
            None => paths::join(paths::folder(from), specifier)?,
        };
        let candidates = [
            Some(stem.clone()),
            Some(format!("{stem}.json")),
            paths::join(&stem, "tsconfig.json"),
        ];
        candidates
            .into_iter()
            .flatten()
            .find(|path| self.files.contains_key(path.as_str()))
    }
}

impl Config {
    /// The paths that the pattern with the longest matching prefix gives, if a pattern matches.
    pub fn mapped(&self, specifier: &str) -> Option<impl Iterator<Item = String>> {
        let (folder, patterns) = self.paths.as_ref()?;
        let (wildcard, targets) = best_match(
            patterns
                .iter()
                .map(|(pattern, targets)| (pattern.as_str(), targets)),
            specifier,
        )?;
        let base = self.base_url.as_ref().unwrap_or(folder);
        Some(
            targets
                .iter()
                .filter_map(move |target| paths::join(base, &target.replace('*', wildcard))),
        )
    }
}

/// The entry whose pattern matches best, with what its `*` stands for.
pub fn best_match<'p, 's, T>(
    entries: impl Iterator<Item = (&'p str, T)>,
    specifier: &'s str,
) -> Option<(&'s str, T)> {
    let matches = entries.filter_map(|(pattern, entry)| match pattern.split_once('*') {
        None => (pattern == specifier).then_some((usize::MAX, "", entry)),
        Some((prefix, suffix)) => Some((
            prefix.len(),
            specifier.strip_prefix(prefix)?.strip_suffix(suffix)?,
            entry,
        )),
    });
    matches
        .max_by_key(|found| found.0)
        .map(|(_, wildcard, entry)| (wildcard, entry))
}

/// A string, or the strings of an array.
fn strings(value: &Value) -> impl DoubleEndedIterator<Item = &str> {
    value
        .as_array()
        .into_iter()
        .flatten()
        .chain([value])
        .filter_map(Value::as_str)
}
