//! The OpenAPI description: what the routes say of themselves, and what they all share.

use super::handlers;
use utoipa::openapi::path::Operation;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, ResponseBuilder};

/// The name of the security scheme.
const KEY: &str = "key";

/// What any route that needs a key may answer.
const FAILURES: [(&str, &str); 8] = [
    ("400", "The request is malformed"),
    ("401", "The key is missing, unknown or revoked"),
    (
        "403",
        "The key does not grant this, whether or not the dataset exists",
    ),
    ("404", "The note, snapshot or symbol does not exist"),
    ("408", "The request took more than five minutes"),
    ("413", "The request is too large"),
    ("429", "The key sends too many requests; see `Retry-After`"),
    (
        "503",
        "The database cannot be reached; sending the same again is safe",
    ),
];

pub fn openapi() -> OpenApi {
    let mut api = handlers::guarded().into_openapi();
    for path in api.paths.paths.values_mut() {
        let operations = [
            &mut path.get,
            &mut path.post,
            &mut path.put,
            &mut path.delete,
        ];
        for operation in operations.into_iter().flatten() {
            describe_guard(operation);
        }
    }
    api.merge(handlers::unguarded().into_openapi());

    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    let components = api.components.get_or_insert_default();
    components.add_security_scheme(KEY, bearer);

    api.info = Info::new("foreword", "1");
    api.info.description = Some(
        "One memory for a team, and the code graph that its CI built. MCP is at `/mcp`.".into(),
    );
    api
}

/// Says that the operation needs a key, and adds the failures that come with that.
fn describe_guard(operation: &mut Operation) {
    let no_scopes: [&str; 0] = [];
    operation.security = Some(vec![SecurityRequirement::new(KEY, no_scopes)]);

    for (status, meaning) in FAILURES {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let response = ResponseBuilder::new()
            .description(meaning)
            .content("application/json", problem);
        let responses = &mut operation.responses.responses;
        responses.insert(status.to_owned(), response.into());
    }
}
