//! Go's HTTP clients and test clients.

use crate::client::{Client, Request, send};
use crate::framework::{Arg, Names, Verb, arg};

const BY_NAME: Request = send(Verb::Named, Arg::FIRST);

const SHORTHANDS: [(Names, Request); 2] = [
    (&["Get", "Head", "Post"], BY_NAME),
    (&["PostForm"], send(Verb::Fixed("POST"), Arg::FIRST)),
];

pub const CLIENTS: &[Client] = &[
    Client {
        name: "net/http",
        packages: &["net/http"],
        makers: &["Client"],
        attributes: &["DefaultClient"],
        methods: &SHORTHANDS,
        functions: &[
            SHORTHANDS[0],
            SHORTHANDS[1],
            // `httptest` has these two as well.
            (
                &["NewRequest"],
                send(Verb::Given(Arg::FIRST, "*"), Arg::SECOND),
            ),
            (
                &["NewRequestWithContext"],
                send(Verb::Given(Arg::SECOND, "*"), arg(2, &[])),
            ),
        ],
        ..Client::PLAIN
    },
    Client {
        name: "resty",
        packages: &["github.com/go-resty/resty", "resty.dev"],
        makers: &["New", "Client", "Request"],
        methods: &[
            (&["Get", "Post", "Put", "Patch", "Delete", "Head"], BY_NAME),
            (
                &["Execute"],
                send(Verb::Given(Arg::FIRST, "*"), Arg::SECOND),
            ),
        ],
        ..Client::PLAIN
    },
];
