//! The further questions that the engine asks of a language whose files declare into packages, as
//! those of Go, Java and C# do.

use super::resolver::Resolver;
use super::ty::{DefRef, Env, Hits, Slot, Ty, type_argument};
use foreword_graph::facts::{DefId, Import, Name, Space};
use foreword_graph::links::LocatedImport;
use foreword_graph::{EdgeKind, FileId};

pub trait Packaged {
    /// What a name means that no scope of its file binds.
    fn unbound_name<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s>;

    /// What `package.name` means in `file`.
    fn member_of_package<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        file: FileId,
        package: &'s str,
        name: Name<'s>,
        space: Space,
    ) -> Hits<'s>;

    /// What an import of `file` names.
    fn imported<'s>(&self, resolver: &mut Resolver<'s>, file: FileId, import: &Import) -> Hits<'s>;

    /// Where an import of the resolver's own file leads.
    fn locate_import(&self, resolver: &mut Resolver, import: &Import) -> LocatedImport;

    /// All declarations of a type that has several, the main one first. Any other has none.
    fn parts<'s>(&self, resolver: &mut Resolver<'s>, class: DefRef) -> &'s [DefRef];

    /// The edges by which a method of the resolver's file overrides or implements others.
    fn inheritance(&self, resolver: &mut Resolver, method: DefRef) -> Vec<Inheritance>;

    /// The result of arithmetic on operands of these types.
    fn arithmetic<'s>(&self, resolver: &mut Resolver<'s>, left: Ty<'s>, right: Ty<'s>) -> Ty<'s>;

    /// The type that `instance`, which has just been given its arguments, stands for.
    fn applied<'s>(&self, resolver: &mut Resolver<'s>, instance: Ty<'s>) -> Ty<'s>;
}

/// An edge from a method, or from the block around it.
pub struct Inheritance {
    pub source: DefId,
    pub kind: EdgeKind,
    pub target: DefRef,
}

impl<'s> Resolver<'s> {
    /// The main one of a type's parts, or the type itself if it has none.
    pub fn main_declaration(&mut self, class: DefRef) -> DefRef {
        self.parts(class).first().copied().unwrap_or(class)
    }

    /// See [`Packaged::parts`].
    pub fn parts(&mut self, class: DefRef) -> &'s [DefRef] {
        match self.packaged {
            Some(packaged) => packaged.parts(self, class),
            None => &[],
        }
    }

    /// The type arguments `env` of one part of a type, as those of another. Each part declares the
    /// type's parameters anew.
    pub fn env_of_part(&mut self, from: DefRef, env: Env<'s>, to: DefRef) -> Env<'s> {
        if from == to {
            return env;
        }
        let mut given = self.list();
        for (position, &param) in self.type_params(from).iter().enumerate() {
            if let Ty::Param(param) = param
                && let Some(argument) = type_argument(env, Slot::Param(param))
            {
                given.push((Slot::Position(position), argument));
            }
        }
        self.bind_type_params(to, &given)
    }

    /// The type of `this` in one part of a class. The main part stands for the whole type.
    pub fn instance_in_part(&mut self, part: DefRef) -> Ty<'s> {
        let own = self.generic_instance(part);
        match (own, self.parts(part).first()) {
            (Ty::Instance(_, env), Some(&main)) => {
                Ty::Instance(main, self.env_of_part(part, env, main))
            }
            _ => own,
        }
    }
}
