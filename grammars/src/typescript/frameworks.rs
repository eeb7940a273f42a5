//! The web frameworks and HTTP clients of TypeScript and JavaScript.

use crate::framework::{Action::*, Verb::*, *};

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

/// The calls whose last argument, if it is a function, is named after the route.
pub const REGISTERING: Names = "get post put patch delete head options all";

const FIRST: Arg = arg(0, "");
const SECOND: Arg = arg(1, "");
const LAST: Arg = arg(Arg::LAST, "");

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "express",
        packages: &["express"],
        routers: &[
            app("default Express Application"),
            router("Router IRouter", Arg::NONE),
        ],
        methods: &[
            (REGISTERING, route(Named, FIRST, LAST)),
            ("route", Branch { prefix: FIRST }),
            (
                "use",
                Mount {
                    prefix: FIRST,
                    child: LAST,
                },
            ),
            (
                "use",
                Mount {
                    prefix: Arg::NONE,
                    child: FIRST,
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "fastify",
        packages: &["fastify"],
        routers: &[
            app("default fastify Fastify"),
            router(
                "FastifyInstance FastifyPluginAsync FastifyPluginCallback",
                Arg::NONE,
            ),
        ],
        methods: &[
            (REGISTERING, route(Named, FIRST, arg(Arg::LAST, "handler"))),
            (
                "route",
                route(Given(key("method"), "*"), key("url path"), key("handler")),
            ),
            (
                "register",
                Plugin {
                    prefix: key("prefix"),
                    function: FIRST,
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "hono",
        packages: &["hono", "@hono/zod-openapi"],
        routers: &[app("Hono OpenAPIHono")],
        methods: &[
            (REGISTERING, route(Named, FIRST, LAST)),
            ("on", route(Given(FIRST, "*"), SECOND, LAST)),
            (
                "route",
                Mount {
                    prefix: FIRST,
                    child: SECOND,
                },
            ),
            ("basePath", Branch { prefix: FIRST }),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "nestjs",
        packages: &["@nestjs/common", "@nestjs/core"],
        routers: &[app("NestFactory.create INestApplication")],
        methods: &[("setGlobalPrefix", Base { prefix: FIRST })],
        decorators: &[
            (
                "Controller",
                Branch {
                    prefix: arg(0, "path"),
                },
            ),
            (
                "Get Post Put Patch Delete Head Options All",
                route(Named, FIRST, Arg::NONE),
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
            "default fetch",
            route(Given(key("method"), "GET"), FIRST, Arg::NONE),
        )],
        ..Framework::PLAIN
    },
    Framework {
        name: "axios",
        packages: &["axios"],
        is_client: true,
        keeps_slash: true,
        routers: &[router("create AxiosInstance", key("baseURL"))],
        methods: AXIOS,
        functions: AXIOS,
        ..Framework::PLAIN
    },
];

const AXIOS: &[(Names, Action)] = &[
    (VERBS, route(Named, FIRST, Arg::NONE)),
    (
        "default request",
        route(Given(key("method"), "GET"), arg(0, "url"), Arg::NONE),
    ),
];

/// The route of a file in a Next.js project, under the app router or the pages router.
fn next_route(path: &str) -> Option<FileRoute> {
    const PAGE: &[(&str, &str)] = &[("default", "GET")];
    const HANDLERS: &[(&str, &str)] = &[
        ("GET", "GET"),
        ("POST", "POST"),
        ("PUT", "PUT"),
        ("PATCH", "PATCH"),
        ("DELETE", "DELETE"),
        ("HEAD", "HEAD"),
        ("OPTIONS", "OPTIONS"),
    ];
    let (top, rest) = path
        .strip_prefix("src/")
        .unwrap_or(path)
        .rsplit_once('.')?
        .0
        .split_once('/')?;
    let mut parts: Vec<_> = rest.split('/').collect();
    let exports = match (top, *parts.last()?) {
        ("app", _)
            if parts
                .iter()
                .any(|part| part.starts_with(['_', '@']) || part.starts_with("(.")) =>
        {
            return None;
        }
        ("app", "route") => HANDLERS,
        ("app", "page") => PAGE,
        ("pages", _) if matches!(rest, "_app" | "_document" | "_error") => return None,
        ("pages", _) if parts[0] == "api" => &[("default", "*")],
        ("pages", _) => PAGE,
        _ => return None,
    };
    parts.pop_if(|name| top == "app" || *name == "index");
    parts.retain(|part| top != "app" || !part.starts_with('('));
    Some(FileRoute {
        path: format!("/{}", parts.join("/")),
        exports,
    })
}
