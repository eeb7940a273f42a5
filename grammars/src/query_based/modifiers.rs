//! Reads visibility, `static` and test annotations from the text before a definition's name.
//! The languages spell these alike, so the queries need no patterns for them.

use super::captures::{Match, Part};
use super::extract::{Extractor, Opened};
use foreword_graph::facts::Def;
use foreword_graph::{DefFlags, Kind, Visibility};

/// Annotations that make a function a test, in any of the usual frameworks.
const TEST_ANNOTATIONS: [&str; 9] = [
    "Fact",
    "ParameterizedTest",
    "RepeatedTest",
    "Test",
    "TestCase",
    "TestCaseSource",
    "TestFactory",
    "TestMethod",
    "Theory",
];

/// The text of a definition before its name, such as `@Test public static void `.
#[derive(Clone, Copy)]
struct Modifiers<'s>(&'s str);

impl Modifiers<'_> {
    fn has_any(self, keywords: &[&str]) -> bool {
        // A C# attribute needs no space after it: `[Fact]public`.
        self.0
            .split(|letter: char| letter.is_whitespace() || letter == ']')
            .any(|word| keywords.contains(&word))
    }

    fn has_test_annotation(self) -> bool {
        self.0.split(['@', '[']).skip(1).any(|annotation| {
            let mut words = annotation.split(|letter: char| !letter.is_alphanumeric());
            TEST_ANNOTATIONS.contains(&words.next().unwrap_or_default())
        })
    }
}

impl Extractor<'_> {
    pub fn apply_modifiers(&self, def: &mut Def, matched: &Match, name: &str, is_member: bool) {
        let before_name = matched.node.start_byte()..matched.name().start_byte();
        let modifiers = Modifiers(self.out.source.get(before_name).unwrap_or_default());
        def.visibility = self.visibility(modifiers, matched, name, is_member);

        let is_static = is_member && modifiers.has_any(&["static"])
            || matches!(self.innermost(), Some(Opened::Statics))
            || matched.part(Part::Static).is_some();
        def.flags.set(DefFlags::STATIC, is_static);

        if def.kind.is_function() && modifiers.has_test_annotation() {
            def.flags |= DefFlags::TEST | DefFlags::TEST_CASE;
        }
    }

    fn visibility(
        &self,
        modifiers: Modifiers,
        matched: &Match,
        name: &str,
        is_member: bool,
    ) -> Visibility {
        if modifiers.has_any(&["protected", "internal"]) {
            return Visibility::Restricted;
        }
        // Kotlin's `private open fun` is private.
        if modifiers.has_any(&["public", "open"]) && !modifiers.has_any(&["private"]) {
            return Visibility::Public;
        }

        let is_file_static =
            self.language.static_is_private && !is_member && modifiers.has_any(&["static"]);
        let around = self.out.def(self.out.scope);
        let is_in_private_extension = self.language.hides_private_methods
            && around.kind == Kind::Impl
            && around.visibility == Visibility::Private
            && matched.part(Part::Owner).is_none();
        let is_private = modifiers.has_any(&["private", "fileprivate", "local"])
            || matched.part(Part::Private).is_some()
            || is_file_static
            || is_in_private_extension
            || self.out.in_function();
        if is_private {
            return Visibility::Private;
        }

        // The members of an interface are as visible as the interface.
        if self.out.scope_kind() == Kind::Interface {
            return self.out.def(self.out.scope).visibility;
        }
        (self.language.visibility)(name, is_member)
    }
}
