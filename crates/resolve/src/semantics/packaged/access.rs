//! Tells whether a file may use a method of Java or C#.
//!
//! It is judged by the file as a whole, and not by the class in it that holds the use.

use super::dialect::Dialect;
use super::names::binding_of;
use super::rules::Rules;
use crate::engine::resolver::Resolver;
use crate::engine::ty::DefRef;
use foreword_graph::facts::{BindingFlags, DefId};
use foreword_graph::{FileId, Kind, Visibility};

/// A file with more definitions is taken to hold a subclass of anything.
const MAX_SEARCHED: usize = 2048;

impl Rules {
    pub(super) fn is_accessible(
        &self,
        resolver: &mut Resolver,
        method: DefRef,
        user: FileId,
    ) -> bool {
        if method.file == user || resolver.is_in_stub(method) {
            return true;
        }
        let def = resolver.def(method);
        let class = method.with(def.parent);
        match def.visibility {
            Visibility::Public => true,
            Visibility::Private => has_part_in(resolver, class, user),
            Visibility::Restricted if resolver.kind(class) == Kind::Interface => true,
            Visibility::Restricted => {
                // A constructor has no binding under its own name.
                let Some(binding) = binding_of(resolver, method) else {
                    return true;
                };
                let is_protected = binding.flags.contains(BindingFlags::PROTECTED);
                let is_near = match self.dialect {
                    Dialect::CSharp => !is_protected || has_part_in(resolver, class, user),
                    Dialect::Java | Dialect::Go => {
                        let own = self.package_at(resolver, DefRef::top_of(method.file));
                        own == self.package_at(resolver, DefRef::top_of(user))
                    }
                };
                is_near || (is_protected && has_subclass_in(resolver, class, user))
            }
        }
    }
}

/// Whether `file` has another part of the class, or of one around it.
fn has_part_in(resolver: &mut Resolver, class: DefRef, file: FileId) -> bool {
    let mut classes = resolver.facts(class.file).scopes_around(class.def);
    classes.any(|around| {
        let mut parts = resolver.parts(class.with(around)).iter();
        parts.any(|part| part.file == file)
    })
}

fn has_subclass_in(resolver: &mut Resolver, class: DefRef, file: FileId) -> bool {
    let defs = resolver.facts(file).defs;
    if defs.len() > MAX_SEARCHED {
        return true;
    }
    let base = resolver.main_declaration(class);
    defs.iter().enumerate().any(|(position, def)| {
        if !def.kind.is_class_like() && def.kind != Kind::Object {
            return false;
        }
        let own = DefRef::new(file, DefId::at(position));
        let own = resolver.main_declaration(own);
        let mut ancestors = resolver.ancestors(own).iter();
        ancestors.any(|ancestor| ancestor.is_instance_of(base))
    })
}
