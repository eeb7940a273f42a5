//! HTTP clients and the test clients of web frameworks, described as data.
//!
//! Each language lists its own in its `clients` module, and the resolver follows calls through the
//! repository's wrappers until it reaches one of them. This is enough for
//! `httpx.Client(base_url="/v1").get("/carts")`:
//!
//! ```text
//! Client {
//!     name: "httpx",
//!     packages: &["httpx"],
//!     makers: &["Client"],
//!     base: key(&["base_url"]),
//!     methods: &[(VERBS, send(Verb::Named, arg(0, &["url"])))],
//!     ..Client::PLAIN
//! }
//! ```

use crate::framework::{Arg, Names, Verb, is_exported};

/// A library that sends requests.
pub struct Client {
    /// The name that users see.
    pub name: &'static str,
    /// The packages that export its names.
    pub packages: Names,
    /// The classes and functions that make a client, and the types that one is declared with.
    pub makers: Names,
    /// The attributes of its classes that hold a client, such as `TestCase.client`.
    pub attributes: Names,
    /// The names that stand for one of its exports wherever the repository does not define them,
    /// such as Nuxt's `$fetch`.
    pub ambient: Names,
    /// The pytest fixtures in which a plugin gives a client.
    pub fixtures: Names,
    /// The argument of a maker that is the base URL.
    pub base: Arg,
    /// Whether it reads a URL as a link on the page at its base, which may be set anywhere. Then
    /// only a path with no slash at its start continues that of the base.
    pub follows_links: bool,
    /// The methods of a client that send a request. `default` is the client itself, when it is
    /// called. Any other method returns the client.
    pub methods: &'static [(Names, Request)],
    /// The free functions that send a request.
    pub functions: &'static [(Names, Request)],
}

impl Client {
    /// The defaults, which describe nothing.
    pub const PLAIN: Self = Self {
        name: "",
        packages: &[],
        makers: &[],
        attributes: &[],
        ambient: &[],
        fixtures: &[],
        base: Arg::NONE,
        follows_links: false,
        methods: &[],
        functions: &[],
    };

    /// Whether the dotted `path` is one of its makers or functions.
    pub fn has(&self, path: &str) -> bool {
        let mut functions = self.functions.iter();
        self.exports(path, self.makers) || functions.any(|(names, _)| self.exports(path, names))
    }

    /// Whether the dotted `path` is one of `names` in any module of this library.
    pub fn exports(&self, path: &str, names: &[&str]) -> bool {
        is_exported(self.packages, path, names)
    }
}

/// Where a call that sends a request has its method and its URL.
#[derive(Clone, Copy)]
pub struct Request {
    pub verb: Verb,
    pub url: Arg,
}

pub const fn send(verb: Verb, url: Arg) -> Request {
    Request { verb, url }
}
