//! Go's web frameworks.

use crate::framework::{
    Arg, Framework, Names, RouteAction, Verb, app, arg, last, mount, route, router,
};

/// The calls in which a word with no slash is part of a route.
pub const ROUTE_CALLS: [&str; 11] = [
    "GET",
    "POST",
    "PUT",
    "PATCH",
    "DELETE",
    "HEAD",
    "OPTIONS",
    "Any",
    "Group",
    "Handle",
    "HandleFunc",
];

const CAPITAL_VERBS: Names = &[
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", "Any",
];

const THIRD: Arg = arg(2, &[]);

const HANDLE: (Names, RouteAction) = (
    &["Handle", "HandleFunc"],
    RouteAction::Handle {
        path: Arg::FIRST,
        handler: Arg::SECOND,
    },
);

const GROUP: (Names, RouteAction) = (&["Group"], RouteAction::Branch { prefix: Arg::FIRST });

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "net/http",
        packages: &["net/http"],
        keeps_slash: true,
        has_subtrees: true,
        routers: &[app(&["NewServeMux", "ServeMux"])],
        methods: &[HANDLE],
        functions: &[HANDLE],
        ..Framework::PLAIN
    },
    Framework {
        name: "gin",
        packages: &["github.com/gin-gonic/gin"],
        keeps_slash: true,
        routers: &[
            app(&["New", "Default", "Engine"]),
            router(&["RouterGroup", "IRouter", "IRoutes"], Arg::NONE),
        ],
        methods: &[
            (CAPITAL_VERBS, route(Verb::Named, Arg::FIRST, last(&[]))),
            (
                &["Handle", "Match"],
                route(Verb::Given(Arg::FIRST, "*"), Arg::SECOND, last(&[])),
            ),
            GROUP,
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "echo",
        packages: &["github.com/labstack/echo"],
        keeps_slash: true,
        routers: &[app(&["New", "Echo"]), router(&["Group"], Arg::NONE)],
        methods: &[
            (CAPITAL_VERBS, route(Verb::Named, Arg::FIRST, Arg::SECOND)),
            (
                &["Add", "Match"],
                route(Verb::Given(Arg::FIRST, "*"), Arg::SECOND, THIRD),
            ),
            GROUP,
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "chi",
        packages: &["github.com/go-chi/chi"],
        routers: &[
            app(&["NewRouter", "NewMux", "Mux"]),
            router(&["Router"], Arg::NONE),
        ],
        methods: &[
            (
                &[
                    "Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Trace",
                ],
                route(Verb::Named, Arg::FIRST, Arg::SECOND),
            ),
            (
                &["Method", "MethodFunc"],
                route(Verb::Given(Arg::FIRST, "*"), Arg::SECOND, THIRD),
            ),
            HANDLE,
            (&["Mount"], mount(Arg::FIRST, Arg::SECOND)),
            (&["Route"], with_router(Arg::FIRST, Arg::SECOND)),
            (&["Group"], with_router(Arg::NONE, Arg::FIRST)),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "gorilla/mux",
        packages: &["github.com/gorilla/mux"],
        keeps_slash: true,
        routers: &[app(&["NewRouter", "Router"])],
        methods: &[
            HANDLE,
            (
                &["Handler", "HandlerFunc"],
                RouteAction::Handle {
                    path: Arg::NONE,
                    handler: Arg::FIRST,
                },
            ),
            (&["Subrouter"], RouteAction::Subrouter),
        ],
        ..Framework::PLAIN
    },
];

const fn with_router(prefix: Arg, function: Arg) -> RouteAction {
    RouteAction::Plugin {
        prefix,
        function,
        unscoped_by: &[],
    }
}
