//! Rust's web frameworks and HTTP clients.

use crate::framework::{Action::*, Verb::*, *};

const FIRST: Arg = arg(0, "");
const SECOND: Arg = arg(1, "");
const ATTRIBUTES: &[(Names, Action)] = &[
    (VERBS, route(Named, FIRST, Arg::NONE)),
    ("route", route(Given(SECOND, "*"), FIRST, Arg::NONE)),
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "axum",
        packages: &["axum"],
        routers: &[app("Router.new Router.default Router")],
        methods: &[
            (
                "route",
                Chain {
                    path: FIRST,
                    chain: SECOND,
                },
            ),
            (
                "nest nest_service",
                Mount {
                    prefix: FIRST,
                    child: SECOND,
                },
            ),
            (
                "merge",
                Mount {
                    prefix: Arg::NONE,
                    child: FIRST,
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "actix-web",
        packages: &["actix_web"],
        keeps_slash: true,
        routers: &[
            app("App.new App"),
            router(
                "scope resource Scope.new Resource.new Scope ServiceConfig",
                FIRST,
            ),
        ],
        methods: &[
            (
                "route",
                Chain {
                    path: FIRST,
                    chain: SECOND,
                },
            ),
            (
                "route",
                Chain {
                    path: Arg::NONE,
                    chain: FIRST,
                },
            ),
            (
                "get post put patch delete head to",
                route(Named, Arg::NONE, FIRST),
            ),
            (
                "service",
                Mount {
                    prefix: Arg::NONE,
                    child: FIRST,
                },
            ),
            (
                "configure",
                Plugin {
                    prefix: Arg::NONE,
                    function: FIRST,
                },
            ),
        ],
        decorators: ATTRIBUTES,
        ..Framework::PLAIN
    },
    Framework {
        name: "rocket",
        packages: &["rocket"],
        routers: &[app("build custom ignite Rocket.build Rocket")],
        methods: &[(
            "mount",
            Mount {
                prefix: FIRST,
                child: SECOND,
            },
        )],
        decorators: ATTRIBUTES,
        ..Framework::PLAIN
    },
    Framework {
        name: "reqwest",
        packages: &["reqwest"],
        is_client: true,
        routers: &[app("Client.new Client.builder ClientBuilder.new Client")],
        methods: &[
            (VERBS, route(Named, FIRST, Arg::NONE)),
            ("request", route(Given(FIRST, "*"), SECOND, Arg::NONE)),
        ],
        functions: &[("get", route(Named, FIRST, Arg::NONE))],
        ..Framework::PLAIN
    },
];
