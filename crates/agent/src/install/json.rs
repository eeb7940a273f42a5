//! Edits a JSON file as text, so that all else in it stays byte for byte.
//!
//! Adding only inserts, and removing takes out just what adding would have put in.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, Scanner, ScannerOptions, parse_to_ast,
};
use serde::Serialize;
use serde_json::Value;
use std::ops::Range;

const MAX_DEPTH: usize = 100;

/// JSON, perhaps with comments and trailing commas, whose top level is an object.
pub struct Json {
    pub text: String,
}

/// An object or an array. A path of keys and indices names it.
struct Container {
    /// Between its brackets.
    inner: Range<usize>,
    /// Each member's key or index, its whole text, and where its value starts.
    members: Vec<(String, Range<usize>, usize)>,
    /// Of the whole file.
    commas: Vec<usize>,
}

impl Json {
    pub fn new(text: &str) -> Result<Self, String> {
        let mut scanner = Scanner::new(text, &ScannerOptions::default());
        let mut depth = 0usize;
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => {
                    return Err(format!("it is nested more than {MAX_DEPTH} deep"));
                }
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        let json = Self {
            text: text.to_owned(),
        };
        match json.parse()?.value {
            Some(Node::Object(_)) => Ok(json),
            _ => Err("its top level is not an object".into()),
        }
    }

    pub fn value(&self) -> Value {
        self.parse()
            .ok()
            .and_then(|it| it.value)
            .map(Value::from)
            .unwrap_or_default()
    }

    /// What stands between the brackets at `path`.
    pub fn inner(&self, path: &[&str]) -> Option<&str> {
        Some(&self.text[self.container(path)?.inner])
    }

    /// Appends to the array at `path`, or with a key to the object, in the file's own style.
    pub fn push(&mut self, path: &[&str], key: Option<&str>, value: &Value) {
        let Some(container) = self.container(path) else {
            return;
        };
        let key = key
            .map(|key| format!("{}: ", Value::from(key)))
            .unwrap_or_default();
        let Some((_, last, _)) = container.members.last() else {
            let outer = self.line_start(container.inner.start);
            let lead = format!("{outer}{}", self.indent());
            let member = format!("{lead}{key}{}", self.print(value, &lead));
            match self.text[container.inner.clone()].trim().is_empty() {
                true => self.text.replace_range(container.inner, &(member + &outer)),
                false => self.text.insert_str(
                    container.inner.start + self.text[container.inner].trim_end().len(),
                    &member,
                ),
            }
            return;
        };
        let gap = &self.text[self.text[..last.start].trim_end().len()..last.start];
        let lead = if gap.contains('\n') {
            self.line_start(last.start)
        } else {
            gap.to_owned()
        };
        let comma = container.comma_in(last.end..container.inner.end);
        // After the comments that follow the last member, which belong to it.
        let mut end = last.end + self.text[last.end..container.inner.end].trim_end().len();
        if !lead.contains('\n') {
            end = comma.map_or(last.end, |comma| comma + 1);
        }
        let member = format!(
            "{lead}{key}{}{}",
            self.print(value, &lead),
            if comma.is_some() { "," } else { "" }
        );
        self.text.insert_str(end, &member);
        if comma.is_none() {
            self.text.insert(last.end, ',');
        }
    }

    /// Gives a member of the container at `path` another value.
    pub fn replace(&mut self, path: &[&str], name: &str, value: &Value) {
        let member = self
            .container(path)
            .and_then(|it| it.members.into_iter().rfind(|it| it.0 == name));
        if let Some((_, whole, start)) = member {
            let text = self.print(value, &self.line_start(whole.start));
            self.text.replace_range(start..whole.end, &text);
        }
    }

    /// Removes a member. If only space is left in the container, that becomes `blank`.
    pub fn remove(&mut self, path: &[&str], name: &str, blank: &str) {
        let Some(container) = self.container(path) else {
            return;
        };
        let Some(place) = container.members.iter().rposition(|it| it.0 == name) else {
            return;
        };
        let member = container.members[place].1.clone();
        let next = container
            .members
            .get(place + 1)
            .map_or(container.inner.end, |it| it.1.start);
        let before = place
            .checked_sub(1)
            .map_or(container.inner.start, |it| container.members[it].1.end);
        let mut start = self.text[..member.start].trim_end().len();
        // What follows on the member's last line must not end up in a comment before it.
        let is_followed = !self.text[member.end..]
            .trim_start_matches([',', ' ', '\t'])
            .starts_with(['\r', '\n']);
        if is_followed && self.text[before..start].contains("//") {
            start = member.start;
        }
        let comma = container
            .comma_in(member.end..next)
            .or_else(|| container.comma_in(before..member.start));
        let mut cuts: Vec<_> = std::iter::once(start..member.end)
            .chain(comma.map(|at| at..at + 1))
            .collect();
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
        cuts.into_iter()
            .for_each(|cut| self.text.replace_range(cut, ""));
        if let Some(left) = self
            .container(path)
            .filter(|it| self.text[it.inner.clone()].trim().is_empty())
        {
            self.text.replace_range(left.inner, blank);
        }
    }

    fn parse(&self) -> Result<jsonc_parser::ParseResult<'_>, String> {
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::Off,
            tokens: true,
        };
        parse_to_ast(&self.text, &collect, &options).map_err(|error| error.to_string())
    }

    fn container(&self, path: &[&str]) -> Option<Container> {
        let parsed = self.parse().ok()?;
        let node = path
            .iter()
            .try_fold(parsed.value.as_ref()?, |node, step| match node {
                Node::Object(object) => Some(
                    &object
                        .properties
                        .iter()
                        .rfind(|it| it.name.as_str() == *step)?
                        .value,
                ),
                Node::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
                _ => None,
            })?;
        let members = match node {
            Node::Object(object) => object
                .properties
                .iter()
                .map(|it| {
                    (
                        it.name.as_str().to_owned(),
                        it.start()..it.end(),
                        it.value.start(),
                    )
                })
                .collect(),
            Node::Array(array) => (0..)
                .zip(&array.elements)
                .map(|(at, it)| (at.to_string(), it.start()..it.end(), it.start()))
                .collect(),
            _ => return None,
        };
        let commas = parsed
            .tokens
            .iter()
            .flatten()
            .filter(|it| it.token == Token::Comma)
            .map(|it| it.range.start)
            .collect();
        Some(Container {
            inner: node.start() + 1..node.end() - 1,
            members,
            commas,
        })
    }

    /// A line end, and the indentation of the line that holds `at`.
    fn line_start(&self, at: usize) -> String {
        let line = self.text[..at].rsplit('\n').next().unwrap_or_default();
        let end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        format!("{end}{}", &line[..line.len() - line.trim_start().len()])
    }

    fn indent(&self) -> &str {
        let first = self
            .text
            .lines()
            .find(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('"'));
        first.map_or("  ", |line| &line[..line.len() - line.trim_start().len()])
    }

    /// On one line, unless `lead` starts a line.
    fn print(&self, value: &Value, lead: &str) -> String {
        if !lead.contains('\n') {
            return value.to_string();
        }
        let (mut bytes, style) = (
            Vec::new(),
            serde_json::ser::PrettyFormatter::with_indent(self.indent().as_bytes()),
        );
        value
            .serialize(&mut serde_json::Serializer::with_formatter(
                &mut bytes, style,
            ))
            .expect("it writes to memory");
        String::from_utf8_lossy(&bytes).replace('\n', lead)
    }
}

impl Container {
    fn comma_in(&self, range: Range<usize>) -> Option<usize> {
        self.commas.iter().copied().find(|at| range.contains(at))
    }
}
