//! Edits a JSON file as text, so that all else in it stays byte for byte.
//!
//! Adding only inserts, and removing takes out just what adding would have put in. A container is
//! an object or an array, and a path of keys and indices names it.

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{
    CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult, Scanner, ScannerOptions,
    parse_to_ast,
};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::PrettyFormatter;
use std::ops::Range;

/// The parser recurses, so deeper nesting could overflow the stack.
const MAX_DEPTH: usize = 100;
const DEFAULT_INDENT: &str = "  ";

/// JSON, perhaps with comments and trailing commas, whose top level is an object.
pub struct Json {
    text: String,
}

/// Where a container and its members are in the text.
struct Container {
    /// Between its brackets.
    inner: Range<usize>,
    members: Vec<Member>,
    /// The offsets of the commas of the whole file, without those in strings and comments.
    commas: Vec<usize>,
}

struct Member {
    /// Its key, or its index in an array.
    name: String,
    /// From the start of its key to the end of its value.
    span: Range<usize>,
    value_start: usize,
}

impl Json {
    /// The error is the reason why the text cannot be edited.
    pub fn parse(text: &str) -> Result<Self, String> {
        check_depth(text)?;
        let Some(Node::Object(_)) = syntax_tree(text)?.value else {
            return Err("its top level is not an object".into());
        };
        Ok(Self {
            text: text.to_owned(),
        })
    }

    /// The text of a new file.
    pub fn empty() -> Self {
        Self {
            text: "{}\n".to_owned(),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the text is `{}`, with at most white space around it.
    pub fn is_bare(&self) -> bool {
        self.text.trim() == "{}"
    }

    pub fn value(&self) -> Value {
        let root = syntax_tree(&self.text).ok().and_then(|tree| tree.value);
        root.map(Value::from).unwrap_or_default()
    }

    /// What stands between the brackets at `path`, if that is at most white space.
    pub fn space_inside(&self, path: &[&str]) -> Option<&str> {
        let inner = &self.text[self.container(path)?.inner];
        if !inner.trim().is_empty() {
            return None;
        }
        Some(inner)
    }

    /// Appends to the array at `path`, or with a key to the object, in the file's own style.
    pub fn push(&mut self, path: &[&str], key: Option<&str>, value: &Value) {
        let Some(container) = self.container(path) else {
            return;
        };
        let label = match key {
            Some(key) => format!("{}: ", Value::from(key)),
            None => String::new(),
        };
        match container.members.last() {
            Some(last) => self.push_after(&container, &last.span, &label, value),
            None => self.push_first(container.inner, &label, value),
        }
    }

    fn push_first(&mut self, inner: Range<usize>, label: &str, value: &Value) {
        let before_bracket = self.new_line_like(inner.start);
        let lead = format!("{before_bracket}{}", self.indent());
        let member = format!("{lead}{label}{}", self.render(value, &lead));

        let comments = self.text[inner.clone()].trim_end();
        if comments.is_empty() {
            self.text.replace_range(inner, &(member + &before_bracket));
        } else {
            self.text.insert_str(inner.start + comments.len(), &member);
        }
    }

    fn push_after(
        &mut self,
        container: &Container,
        last: &Range<usize>,
        label: &str,
        value: &Value,
    ) {
        let tail = last.end..container.inner.end;
        let trailing_comma = container.comma_in(tail.clone());

        // The new member gets the same white space before it as the last one.
        let gap = &self.text[self.text[..last.start].trim_end().len()..last.start];
        let has_own_line = gap.contains('\n');
        let lead = if has_own_line {
            self.new_line_like(last.start)
        } else {
            gap.to_owned()
        };
        let offset = if has_own_line {
            // After the comments that follow the last member, which belong to it.
            last.end + self.text[tail].trim_end().len()
        } else {
            trailing_comma.map_or(last.end, |comma| comma + 1)
        };

        let member = format!("{lead}{label}{}", self.render(value, &lead));
        if trailing_comma.is_some() {
            self.text.insert_str(offset, &(member + ","));
        } else {
            self.text.insert_str(offset, &member);
            self.text.insert(last.end, ',');
        }
    }

    /// Gives a member of the container at `path` another value.
    pub fn replace(&mut self, path: &[&str], name: &str, value: &Value) {
        let Some(container) = self.container(path) else {
            return;
        };
        let Some(index) = container.index_of(name) else {
            return;
        };
        let member = &container.members[index];
        let text = self.render(value, &self.new_line_like(member.span.start));
        self.text
            .replace_range(member.value_start..member.span.end, &text);
    }

    /// Removes a member. If only white space is left in the container, that becomes `space`.
    pub fn remove(&mut self, path: &[&str], name: &str, space: &str) {
        let Some(container) = self.container(path) else {
            return;
        };
        let Some(index) = container.index_of(name) else {
            return;
        };
        let member = &container.members[index].span;
        let gap_before = container.gap_before(index);
        let gap_after = container.gap_before(index + 1);

        // The white space before the member goes with it. But if a `//` comment ends there, what
        // follows on the member's last line would become part of that comment.
        let mut start = self.text[..member.start].trim_end().len();
        let ends_its_line = self.text[member.end..]
            .trim_start_matches([',', ' ', '\t'])
            .starts_with(['\r', '\n']);
        if !ends_its_line && self.text[gap_before.start..start].contains("//") {
            start = member.start;
        }

        // The later text goes first, so that the earlier offset still holds.
        let comma_after = container.comma_in(gap_after);
        if let Some(comma) = comma_after {
            self.text.remove(comma);
        }
        self.text.replace_range(start..member.end, "");
        if comma_after.is_none()
            && let Some(comma) = container.comma_in(gap_before)
        {
            self.text.remove(comma);
        }

        if let Some(left) = self.container(path)
            && self.text[left.inner.clone()].trim().is_empty()
        {
            self.text.replace_range(left.inner, space);
        }
    }

    fn container(&self, path: &[&str]) -> Option<Container> {
        let tree = syntax_tree(&self.text).ok()?;
        let mut node = tree.value.as_ref()?;
        for name in path {
            node = child(node, name)?;
        }

        let tokens = tree.tokens.iter().flatten();
        let commas = tokens.filter(|token| token.token == Token::Comma);
        Some(Container {
            members: members_of(node)?,
            inner: node.start() + 1..node.end() - 1,
            commas: commas.map(|comma| comma.range.start).collect(),
        })
    }

    /// A line end, and the indentation of the line that holds `offset`.
    fn new_line_like(&self, offset: usize) -> String {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        format!("{}{}", line_end(&self.text), indentation(line))
    }

    /// One level of indentation, as the first indented key has it.
    fn indent(&self) -> &str {
        let is_indented_key =
            |line: &&str| line.starts_with([' ', '\t']) && line.trim_start().starts_with('"');
        let first = self.text.lines().find(is_indented_key);
        first.map_or(DEFAULT_INDENT, indentation)
    }

    /// The text of a value that comes after the white space `lead`. It takes several lines only if
    /// `lead` starts a line.
    fn render(&self, value: &Value, lead: &str) -> String {
        if !lead.contains('\n') {
            return value.to_string();
        }
        let mut bytes = Vec::new();
        let style = PrettyFormatter::with_indent(self.indent().as_bytes());
        let mut writer = serde_json::Serializer::with_formatter(&mut bytes, style);
        value.serialize(&mut writer).expect("it writes to memory");
        String::from_utf8_lossy(&bytes).replace('\n', lead)
    }
}

impl Container {
    /// Of two members with one key, the last counts.
    fn index_of(&self, name: &str) -> Option<usize> {
        self.members.iter().rposition(|member| member.name == name)
    }

    /// The text between the member at `index` and the one before it. A bracket stands in for a
    /// member that is not there.
    fn gap_before(&self, index: usize) -> Range<usize> {
        let previous = self.members[..index].last();
        let start = previous.map_or(self.inner.start, |member| member.span.end);
        let next = self.members.get(index);
        let end = next.map_or(self.inner.end, |member| member.span.start);
        start..end
    }

    fn comma_in(&self, range: Range<usize>) -> Option<usize> {
        let mut commas = self.commas.iter().copied();
        commas.find(|offset| range.contains(offset))
    }
}

fn check_depth(text: &str) -> Result<(), String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut depth: usize = 0;
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
    }
    Ok(())
}

fn syntax_tree(text: &str) -> Result<ParseResult<'_>, String> {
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
    parse_to_ast(text, &collect, &options).map_err(|error| error.to_string())
}

/// The value under a key or an index.
fn child<'a, 'text>(node: &'a Node<'text>, name: &str) -> Option<&'a Node<'text>> {
    match node {
        Node::Object(object) => {
            let mut properties = object.properties.iter();
            let property = properties.rfind(|property| property.name.as_str() == name)?;
            Some(&property.value)
        }
        Node::Array(array) => array.elements.get(name.parse::<usize>().ok()?),
        _ => None,
    }
}

/// None if the node is no container.
fn members_of(node: &Node) -> Option<Vec<Member>> {
    let mut members = Vec::new();
    match node {
        Node::Object(object) => {
            for property in &object.properties {
                members.push(Member {
                    name: property.name.as_str().to_owned(),
                    span: property.start()..property.end(),
                    value_start: property.value.start(),
                });
            }
        }
        Node::Array(array) => {
            for (index, element) in array.elements.iter().enumerate() {
                members.push(Member {
                    name: index.to_string(),
                    span: element.start()..element.end(),
                    value_start: element.start(),
                });
            }
        }
        _ => return None,
    }
    Some(members)
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The line end that a text uses.
pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
