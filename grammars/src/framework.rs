//! Web frameworks and HTTP clients, described as data. Each language lists its own.

pub struct Framework {
    pub name: &'static str,
    /// The packages that export its names.
    pub packages: &'static [&'static str],
    /// Whether it sends requests instead of serving them.
    pub is_client: bool,
    /// Whether the route `/` under the prefix `/a` is `/a/`, and not `/a`.
    pub keeps_slash: bool,
    /// The classes and functions that make a router or a client, and the types of one.
    pub routers: &'static [Router],
    /// What the methods of those do. Any other method gives the router back.
    pub methods: &'static [(Names, Action)],
    /// What its free functions do. A server's register with the list that they stand in.
    pub functions: &'static [(Names, Action)],
    /// What decorators do that need no router. Those of a class give its methods a prefix.
    pub decorators: &'static [(Names, Action)],
    /// The HTTP methods, or actions, that classes of the framework give their subclasses.
    pub inherited: &'static [(Names, &'static str)],
    /// The routes that the files of a package give by their paths, if it depends on the framework.
    pub files: Option<fn(&str) -> Option<FileRoute>>,
}

/// Names, separated by spaces. One may have dots, and `default` is the package itself.
pub type Names = &'static str;

#[derive(Clone, Copy)]
pub struct Router {
    pub names: Names,
    /// Whether it is served as it is. Any other router waits to be mounted.
    pub is_app: bool,
    pub prefix: Arg,
    /// A list of the routes that it starts with.
    pub routes: Arg,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// One endpoint. With no handler among the arguments, it decorates its handler.
    Route { verb: Verb, path: Arg, handler: Arg },
    /// Endpoints whose methods and handlers are a chain, such as `get(list).post(add)`.
    Chain { path: Arg, chain: Arg },
    /// Puts a router, or a list of routes, under a prefix.
    Mount { prefix: Arg, child: Arg },
    /// The same, but a prefix that is given replaces the child's own.
    Remount { prefix: Arg, child: Arg },
    /// Calls a function with a router that stands under a prefix.
    Plugin { prefix: Arg, function: Arg },
    /// Gives a new router under a prefix. A route on it needs no path.
    Branch { prefix: Arg },
    /// Sets the prefix of all the framework's routes in this file's folder and below.
    Base { prefix: Arg },
    /// A Django pattern, which leads to a view or includes other patterns.
    Pattern { is_regex: bool },
    /// The standard routes of a REST framework view set, and its extra actions.
    ViewSet,
}

#[derive(Clone, Copy)]
pub enum Verb {
    /// The name that is called, such as `get`. `all`, `any` and `to` stand for every method.
    Named,
    Fixed(&'static str),
    /// One or a list in an argument, or else the default.
    Given(Arg, &'static str),
}

/// An argument, by keyword or else by position. A keyword may also be a key of an object.
#[derive(Clone, Copy)]
pub struct Arg {
    pub position: usize,
    pub keywords: Names,
}

impl Arg {
    pub const NONE: Self = key("");
    /// The position of the last argument, if another stands before it.
    pub const LAST: usize = usize::MAX - 1;
}

pub const fn arg(position: usize, keywords: Names) -> Arg {
    Arg { position, keywords }
}

pub const fn key(keywords: Names) -> Arg {
    arg(usize::MAX, keywords)
}

pub const fn app(names: Names) -> Router {
    Router {
        names,
        is_app: true,
        prefix: Arg::NONE,
        routes: Arg::NONE,
    }
}

pub const fn router(names: Names, prefix: Arg) -> Router {
    Router {
        names,
        is_app: false,
        prefix,
        routes: Arg::NONE,
    }
}

pub const fn route(verb: Verb, path: Arg, handler: Arg) -> Action {
    Action::Route {
        verb,
        path,
        handler,
    }
}

pub struct FileRoute {
    pub path: String,
    /// The exports that handle it, each with its HTTP method.
    pub exports: &'static [(&'static str, &'static str)],
}

pub const VERBS: Names = "get post put patch delete head options trace";

impl Framework {
    pub const PLAIN: Self = Self {
        name: "",
        packages: &[],
        is_client: false,
        keeps_slash: false,
        routers: &[],
        methods: &[],
        functions: &[],
        decorators: &[],
        inherited: &[],
        files: None,
    };

    /// Whether a library's dotted path is that of one of `names` in this framework.
    pub fn exports(&self, path: &str, names: Names) -> bool {
        let inner = self
            .packages
            .iter()
            .filter_map(|package| path.strip_prefix(package));
        inner
            .filter(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
            .any(|rest| {
                let rest = if rest.is_empty() { ".default" } else { rest };
                names.split(' ').any(|name| {
                    rest.strip_suffix(name)
                        .is_some_and(|module| module.ends_with('.'))
                })
            })
    }
}
