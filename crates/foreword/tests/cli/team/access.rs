use super::{Server, User, on_each_store, turns_of};
use crate::agent::texts;
use crate::shop::{holds, lacks};
use crate::support::Run;
use serde_json::{Value, json};

fn description(user: &User) -> Value {
    serde_json::from_str(&user.request("GET", "/openapi.json", "").1).unwrap()
}

/// Each route of the description with a request that a member could send, and whether it writes.
fn routes(user: &User) -> Vec<(String, String, String, bool)> {
    let mut routes = Vec::new();
    for (path, methods) in description(user)["paths"].as_object().unwrap() {
        for method in methods
            .as_object()
            .unwrap()
            .keys()
            .map(|it| it.to_uppercase())
        {
            let (body, writes) = match path.rsplit('/').next().unwrap() {
                "remember" => (json!({"text": "x"}), true),
                "sync" => (json!({}), true),
                "share" => (json!({"session": "s"}), true),
                "forget" => (json!({"matching": "x"}), true),
                "recall" => (json!({"query": "x"}), false),
                "code" => (json!({"question": "overview"}), false),
                _ => (json!({}), ["PUT", "DELETE"].contains(&&*method)),
            };
            let query = if writes && method != "POST" {
                "?repo=a&commit=1234567"
            } else {
                ""
            };
            routes.push((
                method,
                path.replace("{dataset}", "shop") + query,
                body.to_string(),
                writes,
            ));
        }
    }
    routes
}

#[test]
fn every_route_refuses_no_key_a_revoked_key_and_another_users_key() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let revoked = server.member("ada");
        ada.remember("Invoices are rounded half to even");
        assert_eq!(revoked.recall("invoices").len(), 1);
        Run::of(&mut server.command(&["keys", "revoke", &revoked.id])).ok();
        let other = server.user("eve", &["--write", "own"]);
        let reader = server.user("rex", &["--read", "shop"]);
        let with = |key: &str| User {
            key: key.into(),
            ..ada.clone()
        };
        let mut all = routes(&ada);
        assert!(all.len() > 12);
        all.extend(["/mcp", "/unknown"].map(|it| ("POST".into(), it.into(), "{}".into(), false)));
        for (method, path, body, writes) in all {
            let status = |user: &User| {
                let (status, text) = user.request(&method, &path, body.clone());
                assert!(
                    user.key == reader.key || !text.contains("rounded"),
                    "{path}: {text}"
                );
                status
            };
            for user in [&with(""), &with("fwk_guess"), &revoked] {
                assert_eq!(
                    status(user),
                    if path == "/health" { 200 } else { 401 },
                    "{method} {path}"
                );
            }
            if path.contains("/shop/") {
                assert_eq!(status(&other), 403, "{method} {path}");
                assert_eq!(status(&reader) == 403, writes, "{method} {path}");
            }
        }
        for tool in ["recall", "remember", "forget", "overview"] {
            let fields = json!({"recall": {"query": "invoices"}, "remember": {"text": "x"}, "forget": {"ids": ["x"]}, "overview": {}});
            let mut arguments = fields[tool].clone();
            arguments["dataset"] = "shop".into();
            holds(&other.tool(tool, arguments).1, &["this key may not read"]);
        }
        lacks(&other.request("GET", "/v1/datasets", "").1, &["shop"]);
        lacks(&other.tool("datasets", json!({})).1, &["shop"]);
        lacks(&other.request("GET", "/metrics", "").1, &["shop", "ada"]);
        assert_eq!(ada.export().lines().count(), 1);
        assert!(!server.holds(&ada.key));
        holds(
            &Run::of(&mut server.command(&["keys", "list"])).ok().stdout,
            &["ada, writes shop, revoked"],
        );
    });
}

#[test]
fn a_session_is_private_by_every_route_until_it_is_shared() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.user("bob", &["--write", "*"]);
        bob.remember("Parcels are weighed in grams");
        let score = || bob.post("recall", json!({"query": "parcels", "as_of": "2999-01-01"}));
        let before = score();
        ada.talk(
            "s1",
            &["Why are parcels late?", "The courier strike delays parcels"],
        );
        assert_eq!(score(), before);
        let seen = [
            bob.post("list", json!({})).to_string(),
            bob.post("list", json!({"session": "s1"})).to_string(),
            bob.post("recall", json!({"query": "courier", "end_user": "ada"}))
                .to_string(),
            bob.post("forget", json!({"ids": ["s1-1"], "dry_run": true}))
                .to_string(),
            bob.tool("recall", json!({"query": "courier"})).1,
            bob.export(),
        ];
        lacks(&seen.concat(), &["strike"]);
        holds(
            &bob.request("GET", "/v1/datasets", "").1,
            &["\"memories\":1"],
        );
        assert_eq!(bob.post("share", json!({"session": "s1"}))["shared"], 0);
        assert_eq!(
            bob.post("forget", json!({"matching": "courier"}))["forgotten"],
            0
        );
        assert_eq!(
            bob.talk("s1", &["Other words", "in the same ids"])["stored"],
            2
        );
        assert_eq!(
            server.member("ada").recall("courier")[0],
            "The courier strike delays parcels"
        );

        bob.post("forget", json!({"session": "s1"}));
        assert_eq!(ada.post("share", json!({"session": "s1"}))["shared"], 2);
        assert_eq!(
            bob.post("recall", json!({"query": "courier"}))["results"][0]["user"],
            "ada"
        );
        assert_eq!(ada.export().matches("strike").count(), 1);
        ada.post(
            "sync",
            json!({"memories": turns_of("s2", &["Open from the start"]), "shared": true}),
        );
        assert_eq!(
            texts(&bob.post("list", json!({"session": "s2"}))),
            ["Open from the start"]
        );
    });
}

#[test]
fn end_users_are_kept_apart_and_see_the_teams_notes() {
    on_each_store(&[], |server| {
        let bot = server.member("bot");
        let bob = server.member("bob");
        bot.remember("Refunds take five days");
        bot.post(
            "remember",
            json!({"text": "Wants refunds as vouchers", "end_user": "1"}),
        );
        let found = |user: &User, id: Value| {
            texts(&user.post("recall", json!({"query": "refunds", "end_user": id}))).len()
        };
        assert_eq!(
            [json!("1"), json!("2"), Value::Null].map(|id| found(&bot, id)),
            [2, 1, 1]
        );
        assert_eq!(found(&bob, "1".into()), 1);
        for bad in [
            json!({"text": "x", "end_user": ""}),
            json!({"text": "x", "enduser": "1"}),
        ] {
            assert_eq!(bot.attempt("remember", bad).0, 400);
        }
        assert_eq!(
            bot.post("forget", json!({"all": true, "end_user": "1"}))["forgotten"],
            1
        );
        assert_eq!(found(&bot, "1".into()), 1);
    });
}

#[test]
fn limits_answer_413_and_429() {
    let mut server = Server::new(None);
    server.start(&["--rate", "2", "--snapshot-size", "1"]);
    let ada = server.member("ada");
    let many = turns_of("s", &["x"; 1001]);
    for (status, text) in [
        ada.attempt("remember", json!({"text": "x".repeat((1 << 20) + 1)})),
        ada.request(
            "POST",
            "/v1/datasets/shop/recall",
            vec![b' '; (8 << 20) + 1],
        ),
        ada.attempt("sync", json!({"memories": many})),
        ada.request(
            "PUT",
            "/v1/datasets/shop/snapshots?repo=a&commit=1234567",
            vec![0; (1 << 20) + 1],
        ),
    ] {
        assert_eq!(status, 413, "{text}");
    }
    assert!((0..1000).any(|_| ada.attempt("list", json!({})).0 == 429));
    let bob = server.member("bob");
    holds(
        &bob.request("GET", "/metrics", "").1,
        &["foreword_requests_total{route=\"/v1/datasets/{dataset}/list\",status=\"429\"} 1"],
    );
}

#[test]
fn a_first_start_needs_no_set_up_and_shows_its_key_once() {
    let mut server = Server::embedded();
    let key = server
        .log()
        .split_whitespace()
        .find(|it| it.starts_with("fwk_"))
        .unwrap()
        .to_owned();
    let owner = User {
        url: server.url.clone(),
        id: String::new(),
        key,
    };
    owner.remember("It works at once");
    let published: Value =
        serde_json::from_str(include_str!("../../../../../docs/openapi.json")).unwrap();
    assert!(
        description(&owner) == published,
        "write what /openapi.json answers to docs/openapi.json"
    );
    server.kill();
    server.start(&[]);
    assert_eq!(
        (server.log(), owner.recall("works")),
        (String::new(), vec!["It works at once".into()])
    );
    let taken = ["serve", "--listen", &server.url["http://".len()..]];
    server
        .project
        .run(&taken)
        .fails(2, &["cannot listen", "--listen"]);
    let run = server
        .project
        .run(&["keys", "list", "--database", "postgres://a:hunter2@[/x"]);
    lacks(&run.fails(2, &["malformed"]).stderr, &["hunter2"]);
}

#[cfg(unix)]
#[test]
fn a_request_that_is_under_way_outlasts_a_termination() {
    use std::io::{Read, Write};
    use std::net::TcpStream;
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let body = r#"{"text": "Sent while it stops"}"#;
        let address = &server.url["http://".len()..];
        let mut stream = TcpStream::connect(address).unwrap();
        let head = format!(
            "Host: x\r\nAuthorization: Bearer {}\r\nContent-Length: {}",
            ada.key,
            body.len()
        );
        write!(
            stream,
            "POST /v1/datasets/shop/remember HTTP/1.1\r\n{head}\r\nExpect: 100-continue\r\n\r\n"
        )
        .unwrap();
        stream
            .read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])
            .unwrap();
        let mut child = server.child.take().unwrap();
        Run::of(
            server
                .project
                .isolated("sh")
                .args(["-c", &format!("kill {}", child.id())]),
        )
        .ok();
        crate::agent::eventually(|| TcpStream::connect(address).is_err());
        let mut answer = String::new();
        stream
            .write_all(body.as_bytes())
            .and_then(|()| stream.read_to_string(&mut answer))
            .unwrap();
        holds(&answer, &["200 OK"]);
        assert!(child.wait().unwrap().success(), "{}", server.log());
        server.start(&[]);
        assert_eq!(ada.recall("stops").len(), 1);
    });
}
