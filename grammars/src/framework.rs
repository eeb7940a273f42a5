//! Web frameworks, described as data.
//!
//! Each language lists its own in its `frameworks` module, and the resolver's route tracer applies
//! them. This is enough for `api = Blueprint(..., url_prefix="/v1")` and `@api.get("/carts")`:
//!
//! ```text
//! Framework {
//!     name: "flask",
//!     packages: &["flask"],
//!     routers: &[app(&["Flask"]), router(&["Blueprint"], key(&["url_prefix"]))],
//!     methods: &[(VERBS, route(Verb::Named, arg(0, &["rule"]), Arg::NONE))],
//!     ..Framework::PLAIN
//! }
//! ```

/// A web framework. A *router* is the object that routes are registered on.
pub struct Framework {
    /// The name that users see.
    pub name: &'static str,
    /// The packages that export its names.
    pub packages: &'static [&'static str],
    /// Whether the route `/` under the prefix `/a` is `/a/`, and not `/a`.
    pub keeps_slash: bool,
    /// Whether a route with no path has that of the one before it: `app.get("/a", read).post(add)`.
    pub repeats_paths: bool,
    /// Whether a path that ends in a slash also takes all paths below it.
    pub has_subtrees: bool,
    /// The classes and functions that make a router, and the types that a router is declared with.
    pub routers: &'static [Router],
    /// What a router's methods do. A method with several forms is listed once for each, and the
    /// first that fits the call applies. A method that is not listed returns the router.
    pub methods: &'static [(Names, RouteAction)],
    /// What its free functions do. A server's routes belong to the list that the call stands in, as
    /// in Django's `urlpatterns = [path(...)]`.
    pub functions: &'static [(Names, RouteAction)],
    /// What the decorators do that need no router. One on a class gives its methods a prefix.
    pub decorators: &'static [(Names, RouteAction)],
    /// How its decorators work together, if they are annotations of Java or attributes of C#.
    pub annotated: Option<Annotated>,
    /// The framework's base classes, each with the names of the handlers that it gives a subclass:
    /// HTTP methods, or the actions of a view set.
    pub inherited: &'static [(Names, Names)],
    /// For routing by file names: the route of a file, from its path inside a package that depends
    /// on the framework.
    pub files: Option<fn(&str) -> Option<FileRoute>>,
    /// Where a package sets the prefix of those routes.
    pub base_setting: Option<Setting>,
}

impl Framework {
    /// The defaults, which describe nothing.
    pub const PLAIN: Self = Self {
        name: "",
        packages: &[],
        keeps_slash: false,
        repeats_paths: false,
        has_subtrees: false,
        routers: &[],
        methods: &[],
        functions: &[],
        decorators: &[],
        annotated: None,
        inherited: &[],
        files: None,
        base_setting: None,
    };

    /// Whether the dotted `path` is one of its routers, functions or decorators.
    pub fn has(&self, path: &str) -> bool {
        let actions = self.functions.iter().chain(self.decorators);
        let routers = self.routers.iter().map(|router| router.names);
        let mut all = actions.map(|&(names, _)| names).chain(routers);
        all.any(|names| self.exports(path, names))
    }

    /// Whether `path`, the dotted path of something in a library, is one of `names` in any module
    /// of this framework. So `fastapi.routing.APIRouter` is FastAPI's `APIRouter`.
    pub fn exports(&self, path: &str, names: &[&str]) -> bool {
        is_exported(self.packages, path, names)
    }
}

/// The ways in which annotations declare routes. In each, a path on a class is a prefix.
#[derive(Clone, Copy, PartialEq)]
pub enum Annotated {
    /// Spring's: one annotation has the method and the path.
    Controllers,
    /// JAX-RS's: a method with a path alone leads to another class.
    Resources,
    /// ASP.NET Core's: a path may start at the root, and have tokens such as `[controller]`.
    Actions,
    /// Each method of an interface sends a request.
    Clients,
}

/// Whether the dotted `path` is one of `names` in any module of one of the packages.
pub fn is_exported(packages: &[&str], path: &str, names: &[&str]) -> bool {
    packages.iter().any(|package| {
        let in_package = match path.strip_prefix(package) {
            Some("") => ".default",
            Some(rest) if rest.starts_with(['.', '/']) => rest,
            _ => return false,
        };
        names.iter().any(|name| {
            in_package
                .strip_suffix(name)
                .is_some_and(|module| module.ends_with('.'))
        })
    })
}

/// Names in a framework. One may have dots, and `default` is the package itself.
pub type Names = &'static [&'static str];

/// The HTTP methods, as most frameworks name the functions that register or send them.
pub const VERBS: Names = &[
    "get", "post", "put", "patch", "delete", "head", "options", "trace",
];

/// The attributes of a Django view set that name the parameter in its paths, the stronger first.
pub const LOOKUP_ATTRIBUTES: Names = &["lookup_url_kwarg", "lookup_field"];

/// A way to make a router.
#[derive(Clone, Copy)]
pub struct Router {
    pub names: Names,
    /// Whether it is served as it is. Any other router waits to be mounted.
    pub is_app: bool,
    /// The prefix of its routes.
    pub prefix: Arg,
    /// A list of the routes that it starts with.
    pub routes: Arg,
}

/// A router that is served as it is.
pub(crate) const fn app(names: Names) -> Router {
    Router {
        names,
        is_app: true,
        prefix: Arg::NONE,
        routes: Arg::NONE,
    }
}

/// A router that waits to be mounted.
pub(crate) const fn router(names: Names, prefix: Arg) -> Router {
    Router {
        names,
        is_app: false,
        prefix,
        routes: Arg::NONE,
    }
}

/// What a call or a decorator does to the routes.
#[derive(Clone, Copy)]
pub enum RouteAction {
    /// Registers one endpoint: `app.get("/carts", list)`. With no handler
    /// among the arguments, it decorates its handler.
    Route { verb: Verb, path: Arg, handler: Arg },
    /// Registers endpoints whose methods and handlers are a chain: `get(list).post(add)`.
    Chain { path: Arg, chain: Arg },
    /// Puts a router, or a list of routes, under a prefix: `app.use("/v1", api)`.
    Mount { prefix: Arg, child: Arg },
    /// As `Mount`, but a prefix that is given replaces the child's own.
    Remount { prefix: Arg, child: Arg },
    /// Calls a function with a router that stands under a prefix: `app.register(api, { prefix })`.
    /// The prefix does not count for a function that a package in `unscoped_by` has wrapped.
    Plugin {
        prefix: Arg,
        function: Arg,
        unscoped_by: Names,
    },
    /// Returns a new router under a prefix, on which a route needs no path:
    /// `app.route("/carts").get(list)`.
    Branch { prefix: Arg },
    /// Go's `Handle`, which registers a handler or mounts a router.
    Handle { path: Arg, handler: Arg },
    /// gorilla/mux's `Subrouter`, which is a branch under the prefix that its chain gives.
    Subrouter,
    /// The annotation that makes an interface a client of the routes that it declares.
    Remote { prefix: Arg },
    /// Sets the prefix of the framework's routes in this file's folder and below, but for those
    /// that are listed as `excluded`.
    Base { prefix: Arg, excluded: Arg },
    /// NestJS's `enableVersioning`, which may put a version into the paths of those routes.
    Versioning,
    /// The decorator that gives one route its versions.
    Version,
    /// The decorator of a NestJS module, which lists its controllers.
    Module,
    /// NestJS's `RouterModule.register`, which puts modules under prefixes.
    ModulePaths,
    /// Django's `i18n_patterns`, which puts its arguments under the code of a language.
    LanguagePrefix,
    /// A Django URL pattern, which leads to a view or includes other patterns.
    Pattern { is_regex: bool },
    /// Registers a view set of Django REST framework: its standard routes and its extra actions.
    ViewSet,
}

pub(crate) const fn route(verb: Verb, path: Arg, handler: Arg) -> RouteAction {
    RouteAction::Route {
        verb,
        path,
        handler,
    }
}

pub(crate) const fn chain(path: Arg, chain: Arg) -> RouteAction {
    RouteAction::Chain { path, chain }
}

pub(crate) const fn mount(prefix: Arg, child: Arg) -> RouteAction {
    RouteAction::Mount { prefix, child }
}

/// Where a route's HTTP method comes from. The method `*` stands for all.
#[derive(Clone, Copy)]
pub enum Verb {
    /// The name that is called, such as `get`. `all`, `any` and `to` stand for every method.
    Named,
    Fixed(&'static str),
    /// An argument that holds one method or a list, and the method if that argument is absent.
    Given(Arg, &'static str),
    /// The name of another call in its chain, as in `client.get().uri(url)`, or else this method.
    Chained(&'static str),
}

/// An argument, found by keyword or else by position. A keyword may also be a key of an object.
#[derive(Clone, Copy)]
pub struct Arg {
    pub position: Position,
    pub keywords: Names,
}

impl Arg {
    /// An argument that no call has.
    pub const NONE: Self = key(&[]);
    pub const EACH: Self = Self {
        position: Position::Each,
        keywords: &[],
    };
    pub(crate) const FIRST: Self = arg(0, &[]);
    pub(crate) const SECOND: Self = arg(1, &[]);
}

/// Where an argument stands when it is given without a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// Counts from 0.
    At(usize),
    /// The last argument, if another stands before it.
    Last,
    /// The first argument, if another stands after it.
    FirstOfSeveral,
    /// The last argument, even if it is the only one.
    LastOrOnly,
    /// Each argument, of which any may be a router or a middleware. It counts as the last one where
    /// a single value is wanted.
    Each,
    /// Nowhere: it needs its keyword.
    KeywordOnly,
}

/// An argument that is given by position or by keyword.
pub const fn arg(index: usize, keywords: Names) -> Arg {
    Arg {
        position: Position::At(index),
        keywords,
    }
}

/// An argument that is given last or by keyword.
pub(crate) const fn last(keywords: Names) -> Arg {
    Arg {
        position: Position::Last,
        keywords,
    }
}

/// An argument that is given only by keyword.
pub const fn key(keywords: Names) -> Arg {
    Arg {
        position: Position::KeywordOnly,
        keywords,
    }
}

/// The route that a file has because of where it lies.
pub struct FileRoute {
    pub path: String,
    /// The exports that may handle it, each with its HTTP method.
    pub exports: &'static [(&'static str, &'static str)],
}

/// A key in a file of settings that is written as code.
#[derive(Clone, Copy)]
pub struct Setting {
    /// The file's path in its package, without its extension.
    pub file: &'static str,
    pub key: &'static str,
}
