//! .NET's HTTP client, which ASP.NET Core's test server hands out too.

use super::frameworks::PACKAGES;
use crate::client::{Client, Request, send};
use crate::framework::{Arg, Names, Verb, arg};

const fn fixed(names: Names, method: &'static str) -> (Names, Request) {
    (names, send(Verb::Fixed(method), arg(0, &["requestUri"])))
}

pub const CLIENTS: &[Client] = &[Client {
    name: "HttpClient",
    packages: PACKAGES,
    makers: &[
        "HttpClient",
        "CreateClient",
        "CreateDefaultClient",
        "GetTestClient",
    ],
    // The base address is a property, which is mostly set where the services are registered.
    follows_links: true,
    methods: &[
        fixed(
            &[
                "GetAsync",
                "GetStringAsync",
                "GetStreamAsync",
                "GetByteArrayAsync",
                "GetFromJsonAsync",
                "GetFromJsonAsAsyncEnumerable",
            ],
            "GET",
        ),
        fixed(&["PostAsync", "PostAsJsonAsync"], "POST"),
        fixed(&["PutAsync", "PutAsJsonAsync"], "PUT"),
        fixed(&["PatchAsync", "PatchAsJsonAsync"], "PATCH"),
        fixed(&["DeleteAsync", "DeleteFromJsonAsync"], "DELETE"),
    ],
    functions: &[(
        &["HttpRequestMessage"],
        send(Verb::Given(Arg::FIRST, "*"), Arg::SECOND),
    )],
    ..Client::PLAIN
}];
