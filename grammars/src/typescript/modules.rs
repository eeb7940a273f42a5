//! Reads module specifiers, and the calls that load a module.

use super::syntax::{Node, NodeKind};
use crate::syntax::Field;

/// The package that a specifier names: `name` for `name/a/b`, and `@scope/name` for
/// `@scope/name/a`.
pub fn package_of(specifier: &str) -> &str {
    let mut slashes = specifier.match_indices('/');
    if specifier.starts_with('@') {
        slashes.next();
    }
    match slashes.next() {
        Some((end, _)) => &specifier[..end],
        None => specifier,
    }
}

/// `require("m")` or `import("m")`.
#[derive(Clone, Copy)]
pub struct ModuleCall<'t> {
    /// The `require` or `import`.
    pub function: Node<'t>,
    /// The string literal.
    pub specifier: Node<'t>,
}

impl<'t> ModuleCall<'t> {
    pub fn of(node: Node<'t>) -> Option<Self> {
        let function = node.field(Field::Function)?;
        if !matches!(function.text(), "require" | "import") {
            return None;
        }
        let specifier = node.children_in(Field::Arguments).next()?;
        if specifier.kind() != NodeKind::String {
            return None;
        }
        Some(Self {
            function,
            specifier,
        })
    }
}
