//! Reads the places that settings come from, and picks the strongest for each.

use super::{Declared, Scope, TABLE};
use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use std::path::Path;
use toml::{Table, Value};

/// The files that hold settings, strongest first, each with its name.
pub(super) struct Layers {
    files: Vec<(String, Table)>,
    /// Whether the first is the repository's.
    has_repository: bool,
}

pub struct Chosen {
    pub key: &'static str,
    pub value: Value,
    /// A variable's name, a file's path, or `default`.
    pub origin: String,
}

impl Layers {
    pub(super) fn read(user: &Path, repository: Option<(&str, &[u8])>) -> Result<Self> {
        let mut files = Vec::new();
        if let Some((name, bytes)) = repository {
            files.push((name.to_owned(), parse(name, bytes, true)?));
        }
        use std::io::ErrorKind::{NotADirectory, NotFound};
        let name = user.display().to_string();
        match std::fs::read(user) {
            Ok(bytes) => files.push((name.clone(), parse(&name, &bytes, false)?)),
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {}
            Err(error) => return Err(error).context(format!("cannot read {name}")),
        }
        Ok(Self {
            files,
            has_repository: repository.is_some(),
        })
    }

    pub(super) fn choose(&self, declared: &Declared) -> Result<Chosen> {
        let narrows = declared.scope == Scope::Narrowing && self.has_repository;
        let (repository, files) = self.files.split_at(usize::from(narrows));
        let mut chosen = Self::strongest(files, declared)?;
        for (name, value) in repository
            .iter()
            .filter_map(|(name, it)| Some((name, it.get(declared.key)?)))
        {
            chosen.value = match (chosen.value, value) {
                (Value::Boolean(false), _) => false.into(),
                (Value::Boolean(true), value) => value.clone(),
                (list, more) => vec![list, more.clone()].into(),
            };
            chosen.origin = format!("{} and {name}", chosen.origin);
        }
        Ok(chosen)
    }

    fn strongest(
        files: &[(String, Table)],
        &Declared {
            key,
            default,
            scope,
            ..
        }: &Declared,
    ) -> Result<Chosen> {
        let default: Value = default.parse().expect("defaults are TOML");
        let variable = |prefix: &str| -> Result<Option<Chosen>> {
            let origin = format!("{prefix}_{}", key.to_uppercase());
            let Some(text) = std::env::var_os(&origin).filter(|text| !text.is_empty()) else {
                return Ok(None);
            };
            let text = text
                .to_str()
                .with_context(|| format!("{origin} is not UTF-8"))?;
            let value = read_like(&default, text.trim())
                .map_err(|wanted| anyhow!("{origin} is {text:?}, but must be {wanted}"))?;
            Ok(Some(Chosen { key, value, origin }))
        };
        if let Some(chosen) = variable("FOREWORD")? {
            return Ok(chosen);
        }
        for (name, table) in files {
            if let Some(value) = table.get(key) {
                return Ok(Chosen {
                    key,
                    value: value.clone(),
                    origin: name.clone(),
                });
            }
        }
        let fallback = if matches!(scope, Scope::UserOrCognee | Scope::Narrowing) {
            variable("COGNEE")?
        } else {
            None
        };
        Ok(fallback.unwrap_or(Chosen {
            key,
            value: default,
            origin: "default".to_owned(),
        }))
    }
}

impl Chosen {
    pub(super) fn hide_if_secret(&mut self) {
        if matches!(self.key, "api_key" | "database_url") && self.value != "".into() {
            self.value = "[hidden]".into();
        }
    }

    pub(super) fn read<T: DeserializeOwned>(&self) -> Result<T> {
        self.value
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| {
                let cause = error.to_string().trim().replace('\n', " ");
                anyhow!(
                    "the setting `{}` in {} is malformed: {cause}",
                    self.key,
                    self.origin
                )
            })
    }
}

fn parse(name: &str, bytes: &[u8], is_repository: bool) -> Result<Table> {
    let table: Table = foreword_grammars::text_of(bytes)
        .parse()
        .with_context(|| format!("cannot parse {name}"))?;
    let allowed = |declared: &&Declared| {
        !is_repository || matches!(declared.scope, Scope::Repository | Scope::Narrowing)
    };
    for key in table.keys() {
        match TABLE.iter().find(|declared| declared.key == key) {
            Some(declared) if allowed(&declared) => {}
            Some(_) => bail!(
                "{name}: a repository may not set `{key}`; move it to your own config.toml, \
                 or set FOREWORD_{}",
                key.to_uppercase()
            ),
            None => {
                let known: Vec<_> = TABLE.iter().filter(allowed).map(|it| it.key).collect();
                bail!(
                    "{name}: unknown setting {key:?}; this file takes {}",
                    known.join(", ")
                );
            }
        }
    }
    Ok(table)
}

/// Reads a variable's text as a value of the same type as `default`, or says what was wanted.
pub(super) fn read_like(default: &Value, text: &str) -> Result<Value, &'static str> {
    match default {
        Value::String(_) => Ok(text.into()),
        Value::Boolean(_) => match text.to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Ok(true.into()),
            "false" | "0" | "no" | "off" => Ok(false.into()),
            _ => Err("true or false"),
        },
        Value::Integer(_) => text.parse().map(Value::Integer).or(Err("a whole number")),
        Value::Float(_) => text.parse().map(Value::Float).or(Err("a number")),
        Value::Array(_) if !text.starts_with('[') => {
            let items = text
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty());
            Ok(items.collect::<Vec<_>>().into())
        }
        Value::Array(_) => text.parse().or(Err("a list, as `a,b` or `[\"a\", \"b\"]`")),
        _ => text.parse().or(Err("a TOML value")),
    }
}
