//! Links the servers and clients of gRPC and Connect to the services of `.proto` files.
//!
//! The generated code is seldom in the repository, so this goes by the names that the generators
//! give it. Each method is the route `POST /package.Service/Method`, as on the wire.

use super::chains::calls_before;
use super::steps::{Endpoint, RouterRole, node_of};
use super::tracer::{CallSite, ExprRef, Tracer};
use super::values::Value;
use crate::engine::ty::{DefRef, Hit, Ty};
use foreword_base::paths::shared_folders;
use foreword_grammars::framework::Framework;
use foreword_graph::facts::{DefId, Expr, Name, RefId, Role, Space};
use foreword_graph::links::LinkedEdge;
use foreword_graph::{EdgeKind, FileFlags, Kind};

const GRPC: Framework = Framework {
    name: "grpc",
    ..Framework::PLAIN
};

/// What stands before and after a service's name in a name that is generated for it.
type Affixes = (&'static str, &'static str);

/// The types that a server derives from, or embeds.
const SERVER_BASES: [Affixes; 6] = [
    ("Unimplemented", "Server"),
    ("Unimplemented", "Handler"),
    ("", "ImplBase"),
    ("", "Base"),
    ("", "Servicer"),
    ("", "Server"),
];

/// The functions that are given a server.
const REGISTERING_FUNCTIONS: [Affixes; 2] = [("Register", "Server"), ("New", "Handler")];

/// The types of clients, and what makes one.
const CLIENTS: [Affixes; 7] = [
    ("", "Client"),
    ("New", "Client"),
    ("", "Stub"),
    ("", "BlockingStub"),
    ("", "FutureStub"),
    ("", "PromiseClient"),
    ("", "Grpc"),
];

impl<'s> Tracer<'_, 's> {
    pub fn trace_services(&mut self) {
        let world = self.resolver.world;
        if self.links.flags.contains(FileFlags::GENERATED)
            || !world.services().exist(world.recorder)
        {
            return;
        }
        let file = self.resolver.file;
        let facts = self.resolver.facts(file);

        self.reference = RefId::NONE;
        for (id, def) in facts.symbols() {
            if def.kind.is_class_like() || def.kind == Kind::Impl {
                self.source = id;
                self.for_each_outcome(|tracer| tracer.trace_server_type(DefRef::new(file, id)));
            }
        }
        for (index, reference) in facts.refs.iter().enumerate() {
            if reference.role == Role::Call
                && let Some(call) = self.call_at(ExprRef::new(file, reference.expr))
            {
                self.source = reference.owner;
                self.reference = RefId::at(index);
                self.for_each_outcome(|tracer| tracer.trace_registration(call));
                self.for_each_outcome(|tracer| tracer.trace_client_call(call));
            }
        }
    }

    fn trace_server_type(&mut self, class: DefRef) -> Option<()> {
        let service = self.service_of_bases(class)?;
        let ty = self.resolver.self_type(class);
        self.serve(service, ty);
        Some(())
    }

    fn service_of_bases(&mut self, class: DefRef) -> Option<DefRef> {
        let facts = self.resolver.facts(class.file);
        let def = facts.def(class.def);
        // Rust's tonic names the trait as the service is named.
        let affixes: &[Affixes] = match def.kind {
            Kind::Impl => &[("", "")],
            Kind::Interface => &[],
            _ => &SERVER_BASES,
        };
        let mut bases = facts.list(def.bases).iter();
        bases.find_map(|&base| self.service_named(facts.text(facts.last_name(base)), affixes))
    }

    /// `RegisterCartsServer(server, carts)` or `router.service(Carts, { .. })`.
    fn trace_registration(&mut self, call: CallSite<'s>) -> Option<()> {
        let facts = self.resolver.facts(call.expr.file);
        let (service, server) = match call.name.text {
            "service" | "addService" => {
                let name = facts.text(facts.last_name(call.arg(0)?.id));
                let service = self.service_named(name, &[("", ""), ("", "Service")])?;
                (service, call.arg(1)?)
            }
            name => {
                let service = self.service_named(name, &REGISTERING_FUNCTIONS)?;
                let position = if name.starts_with("New") { 0 } else { 1 };
                (service, call.arg(position)?)
            }
        };
        // A type that names its service has its routes already.
        match self.type_of(server) {
            Ty::Instance(class, _) if self.service_of_bases(class).is_none() => {
                self.serve(service, Ty::Instance(class, &[]));
                Some(())
            }
            _ => None,
        }
    }

    /// Whether a handler is the one that Connect generates for a service. Its methods have their
    /// own routes.
    pub fn serves_service(&mut self, handler: Value<'s>) -> bool {
        self.function(handler).is_some_and(|function| {
            let source = self.resolver.world.source(function.file);
            source.path.ends_with(".connect.go")
        })
    }

    /// Records a route for each method of a service that `server` implements.
    fn serve(&mut self, service: DefRef, server: Ty<'s>) {
        let file = self.resolver.file;
        let outer_source = self.source;
        let facts = self.resolver.facts(service.file);
        let methods = facts.symbols().filter(|(_, def)| def.parent == service.def);
        for (id, def) in methods {
            self.resolver.start_reference();
            let Some(handler) = self.implementation(server, facts.text(def.name)) else {
                continue;
            };
            if handler.file == file && self.reference == RefId::NONE {
                self.source = handler.def;
            }
            let router = node_of(DefRef::top_of(file));
            let endpoint = Endpoint {
                method: "POST".to_owned(),
                handler: Some(node_of(handler)),
            };
            let path = self.link_method(service.with(id));
            self.record_router(&GRPC, router, "", RouterRole::App);
            self.record_route(&GRPC, router, &path, &endpoint);
            self.source = outer_source;
        }
    }

    /// The method that is written for `name`, in any language's spelling of it.
    fn implementation(&mut self, server: Ty<'s>, name: &str) -> Option<DefRef> {
        let mut snake_case = String::new();
        for letter in name.chars() {
            if letter.is_uppercase() && !snake_case.is_empty() {
                snake_case.push('_');
            }
            snake_case.extend(letter.to_lowercase());
        }
        let (first, rest) = name.split_at_checked(1)?;
        let camel_case = first.to_lowercase() + rest;

        [name, &camel_case, &snake_case]
            .into_iter()
            .find_map(|spelling| {
                let spelling = Name::new(self.resolver.arena.alloc_str(spelling));
                let space = Space::VALUE | Space::METHOD;
                let hits = self
                    .resolver
                    .member(self.resolver.file, server, spelling, space);
                let method = hits.iter().find_map(Hit::definition)?;
                if self.resolver.is_in_stub(method) {
                    return None;
                }
                // The generated base has a stand-in for each method.
                let source = self.resolver.world.source(method.file);
                let flags = foreword_grammars::file_flags(source.path, source.language);
                (!flags.contains(FileFlags::GENERATED)).then_some(method)
            })
    }

    fn trace_client_call(&mut self, call: CallSite<'s>) -> Option<()> {
        call.receiver.id.get()?;
        let world = self.resolver.world;
        let methods = world
            .services()
            .methods_named(call.name.text, world.recorder);
        if methods.is_empty() {
            return None;
        }
        let service = self.service_of_client(call.receiver)?;
        let is_of_service = |method: &&DefRef| {
            method.file == service.file
                && world.facts(method.file).def(method.def).parent == service.def
        };
        let path = self.link_method(*methods.iter().find(is_of_service)?);
        self.record_request(&GRPC, "POST", "", &path);
        Some(())
    }

    /// Tells a client by its type, or else by the calls that make it.
    fn service_of_client(&mut self, client: ExprRef) -> Option<DefRef> {
        let type_name = match self.type_of(client) {
            Ty::Library(library) => library.last_name(),
            Ty::Instance(class, _) => self.name_of(class),
            _ => "",
        };
        if let Some(service) = self.service_named(type_name, &CLIENTS) {
            return Some(service);
        }

        let made = match self.value(client) {
            Value::Expr(made) => made,
            Value::Declared(ty) => return self.service_of_connect_type(ty),
            _ => return None,
        };
        let facts = self.resolver.facts(made.file);
        if let Expr::Parameter { function, index } = facts.expr(made.id) {
            let param = facts.params(facts.def(function)).get(index as usize)?;
            return self.service_of_connect_type(made.with(param.ty));
        }
        let first = calls_before(facts, made.id).last().unwrap_or(made.id);
        let maker = self.call_at(made.with(first))?;
        let name_of = |expr: ExprRef| facts.text(facts.last_name(expr.id));
        if matches!(
            maker.name.text,
            "createClient" | "createPromiseClient" | "createCallbackClient"
        ) {
            return self.service_named(name_of(maker.arg(0)?), &[("", "")]);
        }
        self.service_named(maker.name.text, &CLIENTS)
            .or_else(|| self.service_named(name_of(maker.receiver), &CLIENTS))
            // As in `stub.withDeadline(..)`.
            .or_else(|| {
                self.spend()?;
                maker
                    .name
                    .text
                    .starts_with("with")
                    .then(|| self.service_of_client(maker.receiver))?
            })
    }

    /// The service in `Client<typeof Carts>`.
    fn service_of_connect_type(&mut self, ty: ExprRef) -> Option<DefRef> {
        let facts = self.resolver.facts(ty.file);
        if let Expr::Apply { base, args } = facts.expr(ty.id)
            && facts.text(facts.last_name(base)).ends_with("Client")
            && let [only] = *facts.list(args)
            && let Expr::TypeOf(service) = facts.expr(only)
        {
            return self.service_named(facts.text(facts.last_name(service)), &[("", "")]);
        }
        None
    }

    /// The service that `name` is generated for. Of several, the one whose folder this file imports,
    /// or else the one that is declared nearest.
    fn service_named(&mut self, name: &str, affixes: &[Affixes]) -> Option<DefRef> {
        let world = self.resolver.world;
        let own_path = world.source(self.resolver.file).path;
        let facts = self.resolver.facts(self.resolver.file);
        let rank = |service: &&DefRef| {
            let path = world.source(service.file).path;
            let (folder, _) = path.rsplit_once('/').unwrap_or_default();
            let mut imports = facts.imports.iter();
            let is_imported = imports.any(|import| facts.text(import.specifier).ends_with(folder));
            (
                if is_imported { folder.len() } else { 0 },
                shared_folders(path, own_path),
            )
        };
        affixes.iter().find_map(|(before, after)| {
            let service = name.strip_prefix(before)?.strip_suffix(after)?;
            let declared = world.services().named(service, world.recorder).iter().rev();
            declared.max_by_key(rank).copied()
        })
    }

    /// Records that the current symbol uses a service's method, and gives that method's path.
    fn link_method(&mut self, method: DefRef) -> String {
        let edge = LinkedEdge {
            source: self.source,
            reference: self.reference,
            kind: EdgeKind::Uses,
            file: method.file,
            target: method.def,
        };
        if self.links.edges.last() != Some(&edge) {
            self.links.edges.push(edge);
        }

        let facts = self.resolver.facts(method.file);
        let package = facts.text(facts.def(DefId::FILE).qualifier);
        let dot = if package.is_empty() { "" } else { "." };
        let service = self.name_of(method.with(facts.def(method.def).parent));
        format!("/{package}{dot}{service}/{}", self.name_of(method))
    }
}
