//! Python's web frameworks and HTTP clients.

use crate::framework::{Action::*, Verb::*, *};

/// The calls in which a word with no slash is part of a route.
pub const ROUTE_CALLS: [&str; 7] = [
    "path",
    "re_path",
    "url",
    "register",
    "action",
    "DefaultRouter",
    "SimpleRouter",
];

const PATH: Arg = arg(0, "path rule");
const ENDPOINT: Arg = arg(1, "endpoint route");
const METHODS: Verb = Given(key("methods"), "GET");

const REQUESTS: &[(Names, Action)] = &[
    (VERBS, route(Named, arg(0, "url"), Arg::NONE)),
    (
        "request stream",
        route(Given(arg(0, "method"), "*"), arg(1, "url"), Arg::NONE),
    ),
];

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "fastapi",
        routers: &[
            Router {
                routes: key("routes"),
                ..app("FastAPI")
            },
            Router {
                routes: key("routes"),
                ..router("APIRouter", key("prefix"))
            },
        ],
        packages: &["fastapi"],
        functions: &[],
        ..STARLETTE
    },
    STARLETTE,
    Framework {
        name: "flask",
        packages: &["flask", "quart"],
        keeps_slash: true,
        routers: &[app("Flask Quart"), router("Blueprint", key("url_prefix"))],
        methods: &[
            (VERBS, route(Named, PATH, Arg::NONE)),
            ("route", route(METHODS, PATH, Arg::NONE)),
            ("add_url_rule", route(METHODS, PATH, arg(2, "view_func"))),
            (
                "register_blueprint",
                Remount {
                    prefix: key("url_prefix"),
                    child: arg(0, "blueprint"),
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "django",
        packages: &["django", "rest_framework"],
        keeps_slash: true,
        routers: &[router("DefaultRouter SimpleRouter", Arg::NONE)],
        methods: &[("register", ViewSet)],
        functions: &[
            ("urls.path", Pattern { is_regex: false }),
            ("urls.re_path urls.url", Pattern { is_regex: true }),
        ],
        inherited: &[
            (
                "TemplateView ListView DetailView ListAPIView RetrieveAPIView",
                "get",
            ),
            ("FormView CreateView UpdateView", "get post put"),
            ("DeleteView", "get post delete"),
            ("CreateAPIView", "post"),
            ("UpdateAPIView", "put patch"),
            ("DestroyAPIView", "delete"),
            ("ListCreateAPIView", "get post"),
            ("RetrieveUpdateAPIView", "get put patch"),
            ("RetrieveDestroyAPIView", "get delete"),
            ("RetrieveUpdateDestroyAPIView", "get put patch delete"),
            ("ListModelMixin", "list"),
            ("CreateModelMixin", "create"),
            ("RetrieveModelMixin", "retrieve"),
            ("UpdateModelMixin", "update partial_update"),
            ("DestroyModelMixin", "destroy"),
            ("ReadOnlyModelViewSet", "list retrieve"),
            (
                "ModelViewSet",
                "list create retrieve update partial_update destroy",
            ),
            // These are decorators of a view function.
            ("require_GET", "get"),
            ("require_POST", "post"),
            ("require_safe", "get head"),
            ("api_view", "get"),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "requests",
        packages: &["requests"],
        routers: &[app("Session session")],
        ..CLIENT
    },
    Framework {
        name: "httpx",
        packages: &["httpx"],
        routers: &[router("Client AsyncClient", key("base_url"))],
        ..CLIENT
    },
];

const CLIENT: Framework = Framework {
    is_client: true,
    keeps_slash: true,
    methods: REQUESTS,
    functions: REQUESTS,
    ..Framework::PLAIN
};

const STARLETTE: Framework = Framework {
    name: "starlette",
    packages: &["starlette"],
    keeps_slash: true,
    routers: &[
        Router {
            routes: arg(1, "routes"),
            ..app("Starlette")
        },
        Router {
            routes: arg(0, "routes"),
            ..router("Router", Arg::NONE)
        },
    ],
    methods: &[
        (VERBS, route(Named, PATH, Arg::NONE)),
        (
            "route api_route add_route add_api_route",
            route(METHODS, PATH, ENDPOINT),
        ),
        (
            "websocket websocket_route add_websocket_route add_api_websocket_route",
            route(Fixed("WS"), PATH, ENDPOINT),
        ),
        (
            "include_router",
            Mount {
                prefix: key("prefix"),
                child: arg(0, "router"),
            },
        ),
        (
            "mount",
            Mount {
                prefix: PATH,
                child: arg(1, "app"),
            },
        ),
    ],
    functions: &[
        ("Route", route(METHODS, PATH, ENDPOINT)),
        ("WebSocketRoute", route(Fixed("WS"), PATH, ENDPOINT)),
        (
            "Mount",
            Mount {
                prefix: PATH,
                child: arg(1, "app routes"),
            },
        ),
    ],
    ..Framework::PLAIN
};
