use super::{Database, Server, User, on_each_store, turns_of};
use crate::agent::texts;
use crate::shop::{holds, lacks};
use serde_json::{Value, json};

#[test]
fn notes_are_found_filtered_replaced_and_listed() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.member("bob");
        let old = json!({"id": "old", "text": "Deploy on Fridays", "tags": ["ops"], "pinned": true, "time": "2020-01-01"});
        let lapsed = json!({"id": "b", "text": "Deploy freeze", "expires": "2021-01-01", "time": "2020-06-01"});
        ada.post("sync", json!({"memories": [old, lapsed]}));
        ada.talk("s", &["How do we deploy?", "With the blue script"]);
        let new = bob.post(
            "remember",
            json!({"text": "Never deploy on Fridays", "replaces": "old"}),
        );
        assert_eq!(
            (&new["pinned"], &new["tags"], &new["user"]),
            (&json!(true), &json!(["ops"]), &json!("bob"))
        );
        assert_eq!(ada.post("sync", json!({"memories": [old]}))["stored"], 0);

        let found = |mut asked: Value| {
            asked["query"] = "deploy".into();
            texts(&ada.post("recall", asked))
        };
        assert_eq!(
            found(json!({})),
            [
                "Never deploy on Fridays",
                "With the blue script",
                "How do we deploy?"
            ]
        );
        assert_eq!(found(json!({"as_of": "2020-02-02"})), ["Deploy on Fridays"]);
        assert_eq!(found(json!({"kinds": ["prompt"]})), ["How do we deploy?"]);
        for asked in [
            json!({"tags": ["ops"]}),
            json!({"skip_session": "s"}),
            json!({"limit": 1}),
        ] {
            assert_eq!(found(asked), ["Never deploy on Fridays"]);
        }
        let listed = |asked| texts(&ada.post("list", asked));
        for asked in [
            json!({"pinned": true}),
            json!({"tags": ["ops"]}),
            json!({"kinds": ["note"]}),
        ] {
            assert_eq!(listed(asked), ["Never deploy on Fridays"]);
        }
        assert_eq!(
            listed(json!({"session": "s"})),
            ["With the blue script", "How do we deploy?"]
        );
        assert_eq!(
            listed(json!({"session": "s", "limit": 1})),
            ["With the blue script"]
        );
        assert_eq!(
            bob.attempt("remember", json!({"text": "x", "replaces": "none"}))
                .0,
            404
        );
        holds(
            &bob.tool("recall", json!({"query": "deploy"})).1,
            &["note by bob\n  Never deploy"],
        );
    });
}

#[test]
fn a_batch_is_stored_once_redacted_and_whole_or_not_at_all() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let secret = "Zq8vT3mK9xW2pL7nR4cY";
        let turns = [
            "use password=Zq8vT3mK9xW2pL7nR4cY",
            "a\0b '); DROP TABLE memories; -- 数据库",
            &ada.key,
        ];
        let stored: u64 = std::thread::scope(|scope| {
            let copies: Vec<_> = (0..8)
                .map(|_| scope.spawn(|| ada.talk("s", &turns)))
                .collect();
            copies
                .into_iter()
                .map(|it| it.join().unwrap()["stored"].as_u64().unwrap())
                .sum()
        });
        assert_eq!(stored, 3);
        assert!(!server.holds(secret) && !server.holds(&ada.key) && server.holds("DROP TABLE"));
        let bad = json!([{"id": "good", "text": "fine"}, {"id": "bad", "text": " "}]);
        assert_eq!(ada.attempt("sync", json!({"memories": bad})).0, 400);
        assert_eq!(
            ada.attempt(
                "sync",
                json!({"memories": [{"id": "s-0", "kind": "answer", "text": "x"}]})
            )
            .0,
            400
        );
        assert_eq!(
            ada.post("sync", json!({"changes": [{"id": "gone", "text": "x"}]}))["stored"],
            0
        );
        server.kill();
        server.start(&[]);
        assert_eq!(ada.export().lines().count(), 3);
        assert_eq!(ada.recall("数据库").len(), 3);
    });
}

#[test]
fn forgetting_takes_quotes_and_leaves_no_bytes() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        let bob = server.member("bob");
        let id = bob.remember("The zanzibar warehouse opens at dawn every single day");
        bob.remember("Host quokka is for staging");
        ada.remember("Ada prefers tabs");
        ada.talk(
            "s",
            &[
                "When?",
                "As noted, the zanzibar warehouse opens at dawn every single day.",
            ],
        );
        let filler =
            (0..40).map(|it| json!({"id": format!("f{it}"), "text": format!("filler {it}")}));
        ada.post("sync", json!({"memories": Vec::from_iter(filler)}));

        let shown = ada.post("forget", json!({"ids": [id], "dry_run": true}));
        assert_eq!(
            (&shown["related"], ada.recall("zanzibar").is_empty()),
            (&json!(1), false)
        );
        assert_eq!(
            ada.post("forget", json!({"ids": [id]})),
            json!({"forgotten": 1, "related": 1, "memories": []})
        );
        ada.post("forget", json!({"matching": "QUOKKA", "mask": true}));
        assert_eq!(ada.recall("zanzibar quokka"), [""; 0]);
        assert!(!server.holds("zanzibar") && !server.holds("quokka"));

        for asked in [
            json!({}),
            json!({"ids": []}),
            json!({"session": ""}),
            json!({"all": true, "tag": "x"}),
        ] {
            assert_eq!(ada.attempt("forget", asked).0, 400);
        }
        assert_eq!(ada.post("forget", json!({"all": true}))["forgotten"], 42);
        assert_eq!(
            ada.recall("staging tabs filler"),
            ["Host [forgotten] is for staging"]
        );
        bob.post("forget", json!({"all": true}));
        assert!(server.database.iter().all(|it| it.count("postings") == 0));
    });
}

/// Through enough writes for segments to merge, with changes and removals among them.
#[test]
fn postgresql_ranks_as_the_embedded_store_does() {
    let Some(database) = Database::new() else {
        return;
    };
    let mut servers = [Server::new(None), Server::new(Some(database))];
    servers
        .iter_mut()
        .for_each(|server| server.start(&["--rate", "0"]));
    let users = servers.each_ref().map(|server| server.member("ada"));
    let mut random = fastrand::Rng::with_seed(8);
    let mut words = |count: usize| {
        let word = |_| format!("w{}", (random.f32().powi(2) * 600.0) as u32);
        (0..count).map(word).collect::<Vec<_>>().join(" ")
    };
    for round in 0..24 {
        let turns: Vec<_> = (0..4 + round * 7 % 40)
            .map(|at| words(4 + at % 9))
            .collect();
        let mut memories = turns_of(
            &format!("s{round}"),
            &Vec::from_iter(turns.iter().map(String::as_str)),
        );
        memories.push(json!({"id": format!("s{}-1", round / 2), "session": format!("s{}", round / 2), "kind": "answer", "text": words(6)}));
        memories.push(json!({"id": format!("n{round}"), "text": words(6), "anchors": [{"path": format!("f{}.py", round % 5)}]}));
        memories
            .iter_mut()
            .for_each(|it| it["time"] = "2026-01-01".into());
        let forget = json!({"matching": format!("w{} ", 100 + round)});
        let [embedded, postgres] = users.each_ref().map(|user| {
            let stored = user.post("sync", json!({"memories": memories}));
            (
                stored,
                (round % 4 == 3).then(|| user.post("forget", forget.clone())),
            )
        });
        assert_eq!(embedded, postgres);
    }
    let mut same = 0;
    for _ in 0..40 {
        let asked = json!({"query": words(2), "limit": 3});
        let [embedded, postgres] = users
            .each_ref()
            .map(|user| texts(&user.post("recall", asked.clone())));
        same += usize::from(!embedded.is_empty() && embedded == postgres);
    }
    // Ties, and neighbours at the edge of the candidates, may fall differently.
    assert!(same >= 36, "{same} of 40");
    assert!(
        servers[1]
            .database
            .as_ref()
            .unwrap()
            .count("shelves WHERE segments[2] > 256")
            > 0
    );
}

const SKOS: &str = include_str!("../../../../../fixtures/vocabularies/skos.ttl");

fn finds_by_vocabulary(recall: impl Fn(&str) -> Vec<String>) {
    assert_eq!(recall("k8s"), ["Kubernetes runs in two zones"]);
    assert_eq!(recall("which Message Queues?"), ["Kafka keeps a week"]);
    assert_eq!(recall("kafka"), ["Kafka keeps a week"]);
}

#[test]
fn a_vocabulary_finds_synonyms_and_narrower_terms_here_and_on_the_server() {
    let teach = |user: Option<&User>| {
        let project = crate::support::Project::new(&[("terms.ttl", SKOS)]);
        if let Some(user) = user {
            user.sign_in(&project, "");
            project.says("connect shop");
        }
        project.remember("Kubernetes runs in two zones", &[]);
        project.remember("Kafka keeps a week", &[]);
        assert_eq!(project.recall(&["k8s"]), [""; 0]);
        holds(
            &project.says("memory vocabulary terms.ttl"),
            &["4 terms; 4 changed"],
        );
        project
    };
    let project = teach(None);
    finds_by_vocabulary(|query| project.recall(&[query]));
    holds(
        &project.agent("a").prompt("is k8s spread over zones"),
        &["two zones"],
    );
    on_each_store(&[], |server| {
        let project = teach(Some(&server.member("ada")));
        let bob = server.member("bob");
        finds_by_vocabulary(|query| bob.recall(query));
        lacks(&bob.post("list", json!({})).to_string(), &["k8s"]);
        project.write("terms.ttl", SKOS.replace("<#k> a", "#"));
        holds(
            &project.says("memory vocabulary terms.ttl"),
            &["3 terms; 1 changed"],
        );
        assert_eq!(bob.recall("k8s"), [""; 0]);
    });
}

#[test]
fn a_list_goes_by_time_and_repeats_take_no_room() {
    on_each_store(&[], |server| {
        let ada = server.member("ada");
        ada.remember("The first");
        let repeats = (0..30).map(|it| json!({"id": format!("r{it}"), "text": "Again"}));
        let old = json!({"id": "old", "text": "Imported", "time": "2020-01-01"});
        ada.post(
            "sync",
            json!({"memories": repeats.chain([old]).collect::<Vec<_>>()}),
        );
        let mut listed = texts(&ada.post("list", json!({"limit": 2})));
        listed.sort();
        assert_eq!(listed, ["Again", "The first"]);
    });
}

#[test]
fn the_newest_memory_is_found_behind_more_than_a_page_of_large_ones() {
    let Some(database) = Database::new() else {
        return;
    };
    let mut server = Server::new(Some(database));
    server.start(&[]);
    let ada = server.member("ada");
    ada.remember("A first note");
    ada.remember("A second note");
    // Storing that much through the server takes long, and JSON may end in any white space.
    let mut client = server.database.as_ref().unwrap().client();
    client
        .batch_execute("UPDATE foreword.memories SET entry = entry || repeat(' ', 17 << 20)")
        .unwrap();
    ada.remember("Quokkas are shy");
    assert_eq!(ada.recall("quokkas"), ["Quokkas are shy"]);
}
