//! What the attributes before an item say about it. They are read as text, and not parsed.

use super::qualifiers::compact;
use super::syntax::Node;

/// The attributes that make a function a test.
const TEST_CASES: [&str; 5] = ["test", "rstest", "test_case", "bench", "wasm_bindgen_test"];

#[derive(Default)]
pub struct Attributes<'t> {
    /// The offset of the first one, where its item is taken to start.
    pub start: Option<usize>,
    list: Vec<Attribute<'t>>,
}

/// `#[path(arguments)]` or `#[path = arguments]`.
#[derive(Clone, Copy)]
pub struct Attribute<'t> {
    pub path: &'t str,
    /// All that follows the path, from the `(` or `=` on.
    pub arguments: &'t str,
}

impl<'t> Attribute<'t> {
    fn parse(text: &'t str) -> Option<Self> {
        let bracketed = text.trim_start_matches(['#', '!', ' ']);
        let content = bracketed.strip_prefix('[')?.strip_suffix(']')?.trim();
        let path_end = content.find(['(', '=']).unwrap_or(content.len());
        let (path, arguments) = content.split_at(path_end);
        Some(Self {
            path: path.trim_end(),
            arguments,
        })
    }

    /// The last segment of its path: `test` for `#[tokio::test]`.
    fn name(&self) -> &'t str {
        self.path.rsplit(':').next().unwrap_or_default()
    }
}

impl<'t> Attributes<'t> {
    pub fn add(&mut self, node: Node<'t>) {
        self.start.get_or_insert(node.start());
        self.list.extend(Attribute::parse(node.text()));
    }

    pub fn all(&self) -> &[Attribute<'t>] {
        &self.list
    }

    /// The arguments of each attribute that has this name.
    fn arguments_of(&self, name: &'static str) -> impl Iterator<Item = &'t str> {
        self.list
            .iter()
            .filter(move |attribute| attribute.name() == name)
            .map(|attribute| attribute.arguments)
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.arguments_of(name).next().is_some()
    }

    pub fn is_test_case(&self) -> bool {
        self.list
            .iter()
            .any(|attribute| TEST_CASES.contains(&attribute.name()))
    }

    /// Whether the item is compiled only for tests.
    pub fn is_test(&self) -> bool {
        self.arguments_of("cfg").any(requires_test) || self.is_test_case()
    }

    /// The first `cfg`, as a qualifier that tells the item from its namesakes: `cfg(unix)`.
    pub fn cfg_qualifier(&self) -> Option<String> {
        let condition = self.arguments_of("cfg").next()?;
        Some(compact(&format!("cfg{condition}")))
    }

    /// The files that `#[path = ".."]` and `#[cfg_attr(.., path = "..")]` name.
    pub fn module_paths(&self) -> impl Iterator<Item = &'t str> {
        let conditional = self.arguments_of("cfg_attr").filter_map(|arguments| {
            let (_, after_path) = arguments.rsplit_once("path")?;
            Some(after_path.trim_start())
        });
        self.arguments_of("path")
            .chain(conditional)
            .filter_map(|assigned| assigned.strip_prefix('=')?.split('"').nth(1))
    }
}

/// Whether the condition of a `cfg` is `(test)`, or `(all(..))` with `test` among its own terms.
fn requires_test(condition: &str) -> bool {
    let condition: String = condition.split_whitespace().collect();
    let terms = condition
        .strip_prefix("(all(")
        .unwrap_or(condition.trim_start_matches('('));

    let mut depth = 0;
    for term in terms.split(',') {
        if depth == 0 && term.trim_end_matches(')') == "test" {
            return true;
        }
        depth += term.matches('(').count() as isize;
        depth -= term.matches(')').count() as isize;
    }
    false
}
