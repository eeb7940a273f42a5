//! ASP.NET Core, and the client that is declared with attributes too.

use crate::family::UNKNOWN_PACKAGE;
use crate::framework::{
    Annotated, Arg, Framework, Names, RouteAction, Verb, app, arg, key, route, router,
};

/// The attributes and calls whose first argument is a path, even with no slash at its start.
pub const ROUTE_CALLS: [&str; 25] = [
    "Route",
    "Area",
    "HttpGet",
    "HttpPost",
    "HttpPut",
    "HttpPatch",
    "HttpDelete",
    "HttpHead",
    "HttpOptions",
    "MapGet",
    "MapPost",
    "MapPut",
    "MapPatch",
    "MapDelete",
    "MapMethods",
    "MapGroup",
    "GetFromJsonAsync",
    "GetStringAsync",
    "PostAsJsonAsync",
    "PutAsJsonAsync",
    "PatchAsJsonAsync",
    "DeleteFromJsonAsync",
    "PostAsync",
    "PutAsync",
    "PatchAsync",
];

/// The calls that caches share with `HttpClient`. A first argument with a slash is a path, even
/// with capitals.
pub const SHARED_CALLS: [&str; 2] = ["GetAsync", "DeleteAsync"];

/// A `using` does not tell which names it brings, so most have no known package.
pub const PACKAGES: Names = &[UNKNOWN_PACKAGE, "Microsoft", "System"];

const TEMPLATE: Arg = arg(0, &["template", "pattern", "prefix"]);

const fn map(names: Names, method: &'static str) -> (Names, RouteAction) {
    (
        names,
        route(Verb::Fixed(method), TEMPLATE, arg(1, &["handler"])),
    )
}

pub const FRAMEWORKS: &[Framework] = &[
    Framework {
        name: "asp.net",
        packages: PACKAGES,
        annotated: Some(Annotated::Actions),
        routers: &[
            app(&[
                "WebApplication",
                "WebApplication.Create",
                "WebApplication.CreateBuilder",
                "WebApplication.CreateSlimBuilder",
                "WebApplicationBuilder",
                "IApplicationBuilder",
            ]),
            router(&["IEndpointRouteBuilder", "RouteGroupBuilder"], Arg::NONE),
        ],
        methods: &[
            map(&["MapGet"], "GET"),
            map(&["MapPost"], "POST"),
            map(&["MapPut"], "PUT"),
            map(&["MapPatch"], "PATCH"),
            map(&["MapDelete"], "DELETE"),
            (
                &["MapMethods"],
                route(
                    Verb::Given(Arg::SECOND, "*"),
                    TEMPLATE,
                    arg(2, &["handler"]),
                ),
            ),
            (&["MapGroup"], RouteAction::Branch { prefix: TEMPLATE }),
            (
                &["UseEndpoints"],
                RouteAction::Plugin {
                    prefix: Arg::NONE,
                    function: Arg::FIRST,
                    unscoped_by: &[],
                },
            ),
        ],
        decorators: &[
            map(&["HttpGet"], "GET"),
            map(&["HttpPost"], "POST"),
            map(&["HttpPut"], "PUT"),
            map(&["HttpPatch"], "PATCH"),
            map(&["HttpDelete"], "DELETE"),
            map(&["HttpHead"], "HEAD"),
            map(&["HttpOptions"], "OPTIONS"),
            (
                &["AcceptVerbs"],
                route(Verb::Given(Arg::EACH, "*"), key(&["Route"]), Arg::NONE),
            ),
            (&["Route"], RouteAction::Branch { prefix: TEMPLATE }),
        ],
        ..Framework::PLAIN
    },
    Framework {
        name: "refit",
        packages: PACKAGES,
        annotated: Some(Annotated::Clients),
        decorators: &[(
            &["Get", "Post", "Put", "Patch", "Delete", "Head"],
            route(Verb::Named, Arg::FIRST, Arg::NONE),
        )],
        ..Framework::PLAIN
    },
];
