//! Java's HTTP clients and test clients.

use crate::client::{Client, Request, send};
use crate::framework::{Arg, Names, VERBS, Verb};

/// The calls whose first argument is a path, even with no slash at its start.
pub const URL_CALLS: [&str; 5] = [
    "getForObject",
    "getForEntity",
    "postForObject",
    "postForEntity",
    "uri",
];

const BY_NAME: Request = send(Verb::Named, Arg::FIRST);

/// A builder is given its method by another call: `client.get().uri("/carts")`.
const CHAINED: Request = send(Verb::Chained("GET"), Arg::FIRST);

const fn fixed(names: Names, method: &'static str) -> (Names, Request) {
    (names, send(Verb::Fixed(method), Arg::FIRST))
}

pub const CLIENTS: &[Client] = &[
    Client {
        name: "java.net.http",
        packages: &["java.net.http"],
        makers: &["HttpRequest.newBuilder", "HttpRequest.Builder"],
        methods: &[(&["uri"], CHAINED)],
        functions: &[(&["HttpRequest.newBuilder"], CHAINED)],
        ..Client::PLAIN
    },
    Client {
        name: "RestTemplate",
        packages: &["org.springframework.web.client", "org.springframework.boot"],
        makers: &["RestTemplate", "RestOperations", "TestRestTemplate"],
        methods: &[
            fixed(&["getForObject", "getForEntity"], "GET"),
            fixed(
                &["postForObject", "postForEntity", "postForLocation"],
                "POST",
            ),
            fixed(&["patchForObject"], "PATCH"),
            (&["put", "delete"], BY_NAME),
            (
                &["exchange", "execute"],
                send(Verb::Given(Arg::SECOND, "*"), Arg::FIRST),
            ),
        ],
        ..Client::PLAIN
    },
    Client {
        name: "WebClient",
        packages: &["org.springframework.web", "org.springframework.test.web"],
        makers: &[
            "WebClient",
            "WebClient.create",
            "WebClient.builder",
            "WebClient.Builder",
            "RestClient",
            "RestClient.create",
            "RestClient.builder",
            "RestClient.Builder",
            "WebTestClient",
            "baseUrl",
        ],
        base: Arg::FIRST,
        methods: &[(&["uri"], CHAINED)],
        ..Client::PLAIN
    },
    Client {
        name: "MockMvc",
        packages: &["org.springframework.test.web.servlet.request"],
        functions: &[(
            &[
                "MockMvcRequestBuilders.get",
                "MockMvcRequestBuilders.post",
                "MockMvcRequestBuilders.put",
                "MockMvcRequestBuilders.patch",
                "MockMvcRequestBuilders.delete",
                "MockMvcRequestBuilders.head",
                "MockMvcRequestBuilders.options",
            ],
            BY_NAME,
        )],
        ..Client::PLAIN
    },
    Client {
        name: "okhttp",
        packages: &["okhttp3"],
        makers: &["Request.Builder"],
        methods: &[(&["url"], CHAINED)],
        ..Client::PLAIN
    },
    Client {
        name: "rest-assured",
        packages: &["io.restassured"],
        makers: &[
            "RestAssured.given",
            "RestAssured.when",
            "RequestSpecification",
        ],
        methods: &[(VERBS, BY_NAME)],
        ..Client::PLAIN
    },
];
