//! The members that Lombok's common annotations make.
//!
//! They are no symbols. They give calls their types, and a call of an accessor counts as a read or
//! a write of its field.

use super::classes::{declares_method, parameter_of_type};
use super::extractor::Extractor;
use super::members::DeclaredField;
use super::modifiers::Modifiers;
use super::syntax::Node;
use crate::syntax::Field;
use foreword_graph::Kind;
use foreword_graph::facts::{DefId, Expr, ExprId, Space};

/// Each gives a class the field `log`.
const LOGGERS: [&str; 5] = ["Slf4j", "Log4j2", "Log4j", "Log", "CommonsLog"];

impl Extractor<'_> {
    /// Adds them to the current type, which `class` declares.
    pub(super) fn lombok_members(
        &mut self,
        class: Node,
        members: &[Node],
        fields: &[DeclaredField],
    ) {
        let modifiers = Modifiers::of(class);
        let has = |name| modifiers.annotation(name).is_some();
        for field in fields {
            self.accessors(modifiers, members, field);
        }

        let is_own = |field: &&DeclaredField| !Modifiers::of(field.declaration).has("static");
        let is_final = |field: &DeclaredField| Modifiers::of(field.declaration).has("final");
        let own = || fields.iter().filter(is_own);
        if has("NoArgsConstructor") {
            self.generate_constructor([].iter());
        }
        if has("AllArgsConstructor") {
            self.generate_constructor(own().filter(|field| !(is_final(field) && field.has_value)));
        }
        if has("RequiredArgsConstructor") {
            self.generate_constructor(own().filter(|field| is_final(field) && !field.has_value));
        }

        let is_built = |member: &Node| Modifiers::of(*member).annotation("Builder").is_some();
        if has("Builder") || has("SuperBuilder") || members.iter().any(is_built) {
            self.builder(own());
        }
        if LOGGERS.into_iter().any(has) {
            let logger = self.out.builtin("AnyLibrary");
            let holder = self.out.scope;
            self.out.bind_member(holder, "log", Space::VALUE).ty = logger;
        }
    }

    fn accessors(&mut self, of_class: Modifiers, members: &[Node], field: &DeclaredField) {
        let of_field = Modifiers::of(field.declaration);
        // An annotation of the class leaves its static fields alone.
        let annotation = |name: &str| {
            let inherited = of_class
                .annotation(name)
                .filter(|_| !of_field.has("static"));
            let found = of_field.annotation(name).or(inherited)?;
            (!found.text().contains("NONE")).then_some(found)
        };
        let has_any = |names: &[&str]| names.iter().any(|name| annotation(name).is_some());
        let has_option = |option: &str| {
            let options = annotation("Accessors").into_iter();
            let mut pairs = options.flat_map(|node| node.children_in(Field::Arguments));
            pairs.any(|pair| {
                pair.field_text(Field::Key) == option && pair.field_text(Field::Value) == "true"
            })
        };

        let is_flag = field.declaration.field_text(Field::Type) == "boolean";
        let property = property_name(field.name, is_flag);
        let named = |prefix: &str| {
            if has_option("fluent") {
                return field.name.to_owned();
            }
            format!("{prefix}{property}")
        };

        if has_any(&["Getter", "Data", "Value"]) {
            let name = named(if is_flag { "is" } else { "get" });
            if !declares_method(members, &name, 0) {
                self.out
                    .declare_generated(&name, Space::METHOD, &[], field.ty, field.id);
            }
        }
        if has_any(&["Setter", "Data"]) && !declares_method(members, &named("set"), 1) {
            let result = if has_option("chain") || has_option("fluent") {
                self.own_type()
            } else {
                self.out.add(Expr::Null)
            };
            self.setter(&named("set"), field, result);
        }
        if has_any(&["With"]) {
            let result = self.own_type();
            self.setter(&format!("with{property}"), field, result);
        }
    }

    fn setter(&mut self, name: &str, field: &DeclaredField, result: ExprId) {
        let params = [parameter_of_type(field.ty)];
        self.out
            .declare_generated(name, Space::METHOD, &params, result, field.id);
    }

    /// `builder()` gives an object with a method for each field, and with `build()`.
    fn builder<'f, 't: 'f>(&mut self, fields: impl Iterator<Item = &'f DeclaredField<'t>>) {
        let built = self.own_type();
        let object = self.out.define_hidden(Kind::Object);
        let builder = self.out.add(Expr::Def(object));
        for name in ["builder", "toBuilder"] {
            self.out
                .declare_generated(name, Space::METHOD, &[], builder, DefId::NONE);
        }

        let outside = self.out.enter(object);
        for field in fields {
            self.setter(field.name, field, builder);
        }
        self.out
            .declare_generated("build", Space::METHOD, &[], built, DefId::NONE);
        self.out.leave(outside);
    }
}

/// `Total` for `total`, and `Open` for the flag `isOpen`.
fn property_name(field: &str, is_flag: bool) -> String {
    let after_is = field.strip_prefix("is");
    if let Some(rest) = after_is.filter(|rest| is_flag && rest.starts_with(char::is_uppercase)) {
        return rest.to_owned();
    }
    let mut letters = field.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}
