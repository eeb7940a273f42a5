//! The packages in the repository, and the source files that their entry points lead to.
//!
//! Entry points mostly name built files, which are not in the repository. So each is also tried
//! with its output folder replaced by `src`.

use super::config::best_match;
use foreword_base::paths;
use rustc_hash::FxHashMap;
use serde_json::Value;

const OUTPUT_FOLDERS: [&str; 9] = [
    "dist", "lib", "build", "out", "esm", "cjs", "es", "types", "dts",
];

#[derive(Clone, Copy)]
pub struct Package<'a> {
    pub folder: &'a str,
    manifest: &'a Value,
}

pub struct Packages<'a> {
    pub files: &'a FxHashMap<&'a str, Value>,
    pub folders_by_name: &'a FxHashMap<String, Vec<&'a str>>,
}

impl<'a> Packages<'a> {
    pub fn at(&self, folder: &str) -> Option<Package<'a>> {
        let (path, manifest) = self
            .files
            .get_key_value(paths::join(folder, "package.json")?.as_str())?;
        Some(Package {
            folder: paths::folder(path),
            manifest,
        })
    }

    pub fn around(&self, path: &str) -> Option<Package<'a>> {
        paths::upwards(paths::folder(path)).find_map(|folder| self.at(folder))
    }

    /// The package of that name which lies nearest to `from`. Samples count only among themselves.
    pub fn named(&self, name: &str, from: &str) -> Option<Package<'a>> {
        let shared = |folder: &str| {
            folder
                .split('/')
                .zip(from.split('/'))
                .take_while(|(a, b)| a == b)
                .count()
        };
        let is_sample = |part: &str| {
            matches!(
                part,
                "fixtures"
                    | "__fixtures__"
                    | "examples"
                    | "templates"
                    | "node_modules"
                    | "test"
                    | "tests"
            )
        };
        let seen = self
            .folders_by_name
            .get(name)?
            .iter()
            .filter(|folder| !folder.split('/').skip(shared(folder)).any(is_sample));
        self.at(seen.max_by_key(|folder| shared(folder))?)
    }
}

impl Package<'_> {
    pub fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"]
            .iter()
            .any(|kind| self.manifest[kind].get(name).is_some())
    }

    /// The paths to try for a framework's own alias. Its `tsconfig.json` is generated, and ignored by git.
    pub fn aliased(&self, specifier: &str) -> Option<Vec<String>> {
        let (alias, rest) = specifier.split_once('/').unwrap_or((specifier, ""));
        let folders: &[&str] = match alias {
            "$lib" if self.depends_on("@sveltejs/kit") => &["src/lib"],
            "~" | "@" if self.depends_on("nuxt") => &["app", "."],
            "~~" | "@@" if self.depends_on("nuxt") => &["."],
            _ => return None,
        };
        Some(
            folders
                .iter()
                .filter_map(|it| paths::join(self.folder, &format!("{it}/{rest}")))
                .collect(),
        )
    }

    /// The paths to try for the package itself, or for `/subpath` in it.
    pub fn exported(&self, subpath: &str) -> Vec<String> {
        let exports = &self.manifest["exports"];
        let mut targets = Vec::new();
        match exports
            .as_object()
            .filter(|map| map.keys().any(|key| key.starts_with('.')))
        {
            Some(_) => mapped(exports, &format!(".{subpath}"), &mut targets),
            None if subpath.is_empty() => leaves(exports, "", &mut targets),
            None => {}
        }
        if subpath.is_empty() {
            ["source", "module", "main", "types", "typings"]
                .iter()
                .for_each(|key| leaves(&self.manifest[key], "", &mut targets));
        }
        targets.extend([format!("src{subpath}"), format!(".{subpath}/")]);
        self.sources(&targets)
    }

    /// The paths to try for `#name`.
    pub fn imported(&self, specifier: &str) -> Vec<String> {
        let mut targets = Vec::new();
        mapped(&self.manifest["imports"], specifier, &mut targets);
        self.sources(&targets)
    }

    fn sources(&self, targets: &[String]) -> Vec<String> {
        let in_source = targets.iter().filter_map(|target| {
            let parts = target.trim_start_matches("./").split('/');
            let rest: Vec<_> = parts
                .clone()
                .skip_while(|part| OUTPUT_FOLDERS.contains(part))
                .skip_while(|part| *part == "src")
                .collect();
            let stem = rest.join("/").replace(".d.", ".");
            (rest.len() < parts.count()).then(|| {
                format!(
                    "src/{}",
                    stem.rsplit_once('.').map_or(&*stem, |(stem, _)| stem)
                )
            })
        });
        in_source
            .chain(targets.iter().cloned())
            .filter_map(|target| paths::join(self.folder, &target))
            .collect()
    }
}

fn mapped(map: &Value, specifier: &str, targets: &mut Vec<String>) {
    let entries = map
        .as_object()
        .into_iter()
        .flatten()
        .map(|(pattern, entry)| (pattern.as_str(), entry));
    if let Some((wildcard, entry)) = best_match(entries, specifier) {
        leaves(entry, wildcard, targets);
    }
}

/// Every target under any condition, with declaration files last.
fn leaves(entry: &Value, wildcard: &str, targets: &mut Vec<String>) {
    match entry {
        Value::String(target) => targets.push(target.replace('*', wildcard)),
        Value::Array(options) => options
            .iter()
            .for_each(|option| leaves(option, wildcard, targets)),
        Value::Object(conditions) => {
            let mut conditions: Vec<_> = conditions.iter().collect();
            conditions.sort_by_key(|(name, _)| {
                [
                    "source", "import", "node", "default", "require", "browser", "types",
                ]
                .iter()
                .position(|known| known == name)
            });
            conditions
                .into_iter()
                .for_each(|(_, option)| leaves(option, wildcard, targets));
        }
        _ => {}
    }
}
