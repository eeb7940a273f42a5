//! The web frameworks and HTTP clients of TypeScript and JavaScript.

use crate::framework::{
    Arg, FileRoute, Framework, Names, RouteAction, VERBS, Verb, app, arg, key, last, mount, route,
    router,
};

/// The calls in which a word with no slash is part of a route.
pub const ROUTE_CALLS: [&str; 10] = [
    "Controller",
    "Get",
    "Post",
    "Put",
    "Patch",
    "Delete",
    "Head",
    "Options",
    "All",
    "setGlobalPrefix",
];

/// The methods that register a route whose handler is their last argument.
pub const ROUTE_METHODS: Names = &[
    "get", "post", "put", "patch", "delete", "head", "options", "all",
];

const LAST: Arg = last(&[]);

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "express",
        packages: &["express"],
        routers: &[
            app(&["default", "Express", "Application"]),
            router(&["Router", "IRouter"], Arg::NONE),
        ],
        methods: &[
            (ROUTE_METHODS, route(Verb::Named, Arg::FIRST, LAST)),
            (&["route"], RouteAction::Branch { prefix: Arg::FIRST }),
            (&["use"], mount(Arg::FIRST, LAST)),
            (&["use"], mount(Arg::NONE, Arg::FIRST)),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "fastify",
        packages: &["fastify"],
        routers: &[
            app(&["default", "fastify", "Fastify"]),
            router(
                &[
                    "FastifyInstance",
                    "FastifyPluginAsync",
                    "FastifyPluginCallback",
                ],
                Arg::NONE,
            ),
        ],
        methods: &[
            (
                ROUTE_METHODS,
                route(Verb::Named, Arg::FIRST, last(&["handler"])),
            ),
            (
                &["route"],
                route(
                    Verb::Given(key(&["method"]), "*"),
                    key(&["url", "path"]),
                    key(&["handler"]),
                ),
            ),
            (
                &["register"],
                RouteAction::Plugin {
                    prefix: key(&["prefix"]),
                    function: Arg::FIRST,
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "hono",
        packages: &["hono", "@hono/zod-openapi"],
        routers: &[app(&["Hono", "OpenAPIHono"])],
        methods: &[
            (ROUTE_METHODS, route(Verb::Named, Arg::FIRST, LAST)),
            (
                &["on"],
                route(Verb::Given(Arg::FIRST, "*"), Arg::SECOND, LAST),
            ),
            (&["route"], mount(Arg::FIRST, Arg::SECOND)),
            (&["basePath"], RouteAction::Branch { prefix: Arg::FIRST }),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "nestjs",
        packages: &["@nestjs/common", "@nestjs/core"],
        routers: &[app(&["NestFactory.create", "INestApplication"])],
        methods: &[(
            &["setGlobalPrefix"],
            RouteAction::Base { prefix: Arg::FIRST },
        )],
        decorators: &[
            (
                &["Controller"],
                RouteAction::Branch {
                    prefix: arg(0, &["path"]),
                },
            ),
            (
                &[
                    "Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All",
                ],
                route(Verb::Named, Arg::FIRST, Arg::NONE),
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "nextjs",
        packages: &["next"],
        files: Some(next_route),
        ..Framework::PLAIN
    },
    Framework {
        name: "fetch",
        packages: &[
            "fetch",
            "node-fetch",
            "cross-fetch",
            "undici",
            "window",
            "globalThis",
        ],
        is_client: true,
        functions: &[(
            &["default", "fetch"],
            route(Verb::Given(key(&["method"]), "GET"), Arg::FIRST, Arg::NONE),
        )],
        ..Framework::PLAIN
    },
    Framework {
        name: "axios",
        packages: &["axios"],
        is_client: true,
        keeps_slash: true,
        routers: &[router(&["create", "AxiosInstance"], key(&["baseURL"]))],
        methods: AXIOS,
        functions: AXIOS,
        ..Framework::PLAIN
    },
];

/// The methods of an Axios instance, which the package also has.
const AXIOS: &[(Names, RouteAction)] = &[
    (VERBS, route(Verb::Named, Arg::FIRST, Arg::NONE)),
    (
        &["default", "request"],
        route(
            Verb::Given(key(&["method"]), "GET"),
            arg(0, &["url"]),
            Arg::NONE,
        ),
    ),
];

/// A Next.js page is its file's default export.
const NEXT_PAGE: &[(&str, &str)] = &[("default", "GET")];

/// The route of a file in a Next.js project.
fn next_route(path: &str) -> Option<FileRoute> {
    let path = path.strip_prefix("src/").unwrap_or(path);
    let (without_extension, _) = path.rsplit_once('.')?;
    match without_extension.split_once('/')? {
        ("app", inside) => app_router_route(inside),
        ("pages", inside) => pages_router_route(inside),
        _ => None,
    }
}

/// In Next.js's `app` folder, `(shop)/carts/page` serves `/carts`.
fn app_router_route(path: &str) -> Option<FileRoute> {
    const HANDLERS: &[(&str, &str)] = &[
        ("GET", "GET"),
        ("POST", "POST"),
        ("PUT", "PUT"),
        ("PATCH", "PATCH"),
        ("DELETE", "DELETE"),
        ("HEAD", "HEAD"),
        ("OPTIONS", "OPTIONS"),
    ];

    let mut segments: Vec<_> = path.split('/').collect();
    let exports = match segments.pop()? {
        "route" => HANDLERS,
        "page" => NEXT_PAGE,
        _ => return None,
    };

    // `_private` folders, `@slot`s and `(.)intercepting` routes have no URL of their own.
    let has_no_url = |folder: &&str| folder.starts_with(['_', '@']) || folder.starts_with("(.");
    if segments.iter().any(has_no_url) {
        return None;
    }
    // A `(group)` is no part of the URL.
    segments.retain(|folder| !folder.starts_with('('));

    let path = format!("/{}", segments.join("/"));
    Some(FileRoute { path, exports })
}

/// In Next.js's `pages` folder, `carts/index` and `carts` both serve `/carts`.
fn pages_router_route(path: &str) -> Option<FileRoute> {
    if matches!(path, "_app" | "_document" | "_error") {
        return None;
    }

    let mut segments: Vec<_> = path.split('/').collect();
    let exports = if segments[0] == "api" {
        &[("default", "*")]
    } else {
        NEXT_PAGE
    };
    segments.pop_if(|name| *name == "index");

    let path = format!("/{}", segments.join("/"));
    Some(FileRoute { path, exports })
}
