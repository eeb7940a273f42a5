//! Java's web frameworks, and the clients that are declared with annotations too.

use crate::framework::{Annotated, Arg, Framework, Names, RouteAction, Verb, arg, key, route};

/// The annotations in which a word with no slash is part of a route.
pub const ROUTE_ANNOTATIONS: [&str; 20] = [
    "RequestMapping",
    "GetMapping",
    "PostMapping",
    "PutMapping",
    "PatchMapping",
    "DeleteMapping",
    "HttpExchange",
    "GetExchange",
    "PostExchange",
    "PutExchange",
    "PatchExchange",
    "DeleteExchange",
    "Path",
    "ApplicationPath",
    "GET",
    "POST",
    "PUT",
    "PATCH",
    "DELETE",
    "HEAD",
];

const PATH: Arg = arg(0, &["value", "path", "url"]);

const CAPITAL_VERBS: Names = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

const fn mapping(names: Names, method: &'static str) -> (Names, RouteAction) {
    (names, route(Verb::Fixed(method), PATH, Arg::NONE))
}

const BY_ARGUMENT: RouteAction = route(Verb::Given(key(&["method"]), "*"), PATH, Arg::NONE);

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "spring",
        packages: &[
            "org.springframework.web.bind",
            "org.springframework.cloud.openfeign",
        ],
        annotated: Some(Annotated::Controllers),
        decorators: &[
            (&["RequestMapping"], BY_ARGUMENT),
            mapping(&["GetMapping"], "GET"),
            mapping(&["PostMapping"], "POST"),
            mapping(&["PutMapping"], "PUT"),
            mapping(&["PatchMapping"], "PATCH"),
            mapping(&["DeleteMapping"], "DELETE"),
            (
                &["FeignClient"],
                RouteAction::Remote {
                    prefix: key(&["path"]),
                },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "jax-rs",
        packages: &[
            "jakarta.ws.rs",
            "javax.ws.rs",
            "org.eclipse.microprofile.rest",
        ],
        annotated: Some(Annotated::Resources),
        decorators: &[
            (CAPITAL_VERBS, route(Verb::Named, Arg::NONE, Arg::NONE)),
            (&["Path"], RouteAction::Branch { prefix: PATH }),
            (
                &["ApplicationPath"],
                RouteAction::Base {
                    prefix: PATH,
                    excluded: Arg::NONE,
                },
            ),
            (
                &["RegisterRestClient"],
                RouteAction::Remote { prefix: Arg::NONE },
            ),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "spring",
        packages: &["org.springframework.web.service"],
        annotated: Some(Annotated::Clients),
        decorators: &[
            (&["HttpExchange"], BY_ARGUMENT),
            mapping(&["GetExchange"], "GET"),
            mapping(&["PostExchange"], "POST"),
            mapping(&["PutExchange"], "PUT"),
            mapping(&["PatchExchange"], "PATCH"),
            mapping(&["DeleteExchange"], "DELETE"),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "retrofit",
        packages: &["retrofit2.http"],
        annotated: Some(Annotated::Clients),
        decorators: &[(CAPITAL_VERBS, route(Verb::Named, PATH, Arg::NONE))],
        ..Framework::PLAIN
    },
];
