//! Finds the C# extension methods that a call may run.

use super::dialect::Dialect;
use super::index::packages_around;
use super::names::{binding_of, opened_by};
use super::overloads::Choice;
use super::rules::Rules;
use crate::engine::calls::Arguments;
use crate::engine::resolver::{MemoKey, Resolver};
use crate::engine::ty::{Access, DefRef, Hit, Hits, Library, LibraryKind, Ty};
use foreword_graph::facts::{BindingFlags, DefId, Expr, ExprId};
use foreword_graph::{FileId, Kind};

/// How many extension methods of one name are looked at.
const MAX_NAMESAKES: usize = 256;

/// How well an extension method must be known to fit.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// Nothing else is there to be called.
    Plausible,
    /// A library has one of that name as well.
    Certain,
}

impl Rules {
    /// The best of those that are in scope and fit, if `callee` is `receiver.Name`.
    pub(super) fn extension_methods<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        callee: ExprId,
        args: Arguments<'s>,
        fit: Fit,
    ) -> Hits<'s> {
        let facts = resolver.facts(args.file);
        let (Expr::Member { base, name, .. }, Dialect::CSharp) = (facts.expr(callee), self.dialect)
        else {
            return &[];
        };
        let name = facts.name(name).key;
        let index = self.index();
        let recorder = resolver.world.recorder;
        let declarations = index.extensions.get(name, recorder);
        if declarations.is_empty() {
            return &[];
        }

        let written = resolver.eval(args.file, base);
        let receiver = match written {
            Ty::Package(_) => return &[],
            instance @ Ty::Library(Library {
                kind: LibraryKind::Instance,
                ..
            }) => instance,
            // What reads as a type may be a property that a library's base class has.
            Ty::Meta(_) | Ty::Library(_) => Ty::Unknown,
            ty => ty,
        };
        let unit = resolver.world.unit(args.file);
        if declarations.len() > MAX_NAMESAKES {
            resolver.cut_short();
            return &[];
        }
        let mut hits = resolver.list();
        for declaration in declarations {
            let method = declaration.def;
            if declaration.is_seen_from(&unit)
                && self.is_in_scope(resolver, args.file, method)
                && let Some(binding) = binding_of(resolver, method)
            {
                hits.push(Hit::Bound {
                    file: method.file,
                    binding,
                    env: resolver.with_receiver(receiver, &[]),
                    access: Access::Instance,
                });
            }
        }

        let choice = self.nearest_choice(resolver, hits.into_bump_slice(), args, receiver);
        // Where the receiver's type is in doubt, the name alone must tell that an extension is meant.
        let may_be_own_type = !written.is_known();
        let is_common_name = index.stub_member_names.contains(name, recorder)
            || (may_be_own_type && index.method_names.contains(name, recorder));
        let is_in_doubt = (is_common_name && !choice.has_certain_receiver)
            || (fit == Fit::Certain && !choice.is_certain);
        if !choice.fits() || is_in_doubt {
            return &[];
        }
        choice.hits()
    }

    /// One that fits in a namespace around the call hides those further out, and all that a `using`
    /// brings in.
    fn nearest_choice<'s>(
        &self,
        resolver: &mut Resolver<'s>,
        methods: Hits<'s>,
        args: Arguments<'s>,
        receiver: Ty<'s>,
    ) -> Choice<'s> {
        if methods.len() > 1 {
            let own = self.namespace_of_file(resolver, args.file);
            for namespace in packages_around(own).filter(|namespace| !namespace.is_empty()) {
                let mut near = resolver.list();
                near.extend(methods.iter().copied().filter(|method| {
                    let class = method.definition().and_then(|def| resolver.parent(def));
                    class.is_some_and(|class| self.package_at(resolver, class) == namespace)
                }));
                let near = near.into_bump_slice();
                let choice = self.best_overloads(resolver, near, args, Some(receiver));
                match (choice.fits(), choice.is_certain) {
                    (true, true) => return choice,
                    (true, false) => break,
                    (false, _) => {}
                }
            }
        }
        self.best_overloads(resolver, methods, args, Some(receiver))
    }

    /// The namespace of a file's first type.
    fn namespace_of_file<'s>(&self, resolver: &mut Resolver<'s>, file: FileId) -> &'s str {
        let mut defs = resolver.facts(file).defs.iter();
        let first = defs.find(|def| def.kind.is_class_like());
        let scope = first.map_or(DefId::FILE, |class| class.parent);
        self.package_at(resolver, DefRef::new(file, scope))
    }

    fn is_in_scope(&self, resolver: &mut Resolver, file: FileId, method: DefRef) -> bool {
        let Some(class) = resolver.parent(method) else {
            return false;
        };
        let namespace = self.package_at(resolver, class);
        let class = resolver.main_declaration(class);
        self.open_in_file(resolver, file)
            .iter()
            .any(|&holder| match holder {
                Ty::Package(open) => open == namespace,
                Ty::Meta(opened) => opened.is_instance_of(class),
                _ => false,
            })
    }

    /// The namespaces that any code of a file stands in, and all that its `using`s open.
    fn open_in_file<'s>(&self, resolver: &mut Resolver<'s>, file: FileId) -> &'s [Ty<'s>] {
        resolver.memoize_list(MemoKey::ImportedTypes(file), |resolver| {
            let mut open = resolver.list();
            for (position, def) in resolver.facts(file).defs.iter().enumerate() {
                if let Kind::File | Kind::Module = def.kind {
                    let scope = DefRef::new(file, DefId::at(position));
                    let package = self.package_at(resolver, scope);
                    open.extend(packages_around(package).map(Ty::Package));
                    open.extend_from_slice(opened_by(resolver, scope, BindingFlags::empty()));
                }
            }
            open.extend_from_slice(self.opened_by_project(resolver, file));
            open.into_bump_slice()
        })
    }
}
