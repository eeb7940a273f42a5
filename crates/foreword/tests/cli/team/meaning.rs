//! Recall by meaning. With the feature `meaning`, these tests use the embedding model that
//! `FOREWORD_TEST_MODEL` names.

#[cfg(not(feature = "meaning"))]
#[test]
fn a_build_without_the_model_says_how_to_get_it() {
    let run =
        crate::support::Project::plain(&[]).run(&["serve", "--listen=127.0.0.1:0", "--model=a/b"]);
    run.fails(2, &["--features meaning"]);
}

#[cfg(feature = "meaning")]
mod with_model {
    use crate::agent::{eventually, files};
    use crate::shop::{holds, lacks, shop};
    use crate::support::Project;
    use crate::team::on_each_store;
    use serde_json::json;
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    use std::sync::LazyLock;

    const NOTES: [&str; 2] = [
        "The automobile needs new tyres before winter",
        "Invoices are rounded half to even",
    ];

    /// The bytes that one memory's vector takes in a `vectors` file.
    const VECTOR_SIZE: u64 = 400;

    /// The model's folder, which is kept between runs.
    static MODEL: LazyLock<String> = LazyLock::new(|| {
        let name = std::env::var("FOREWORD_TEST_MODEL");
        let name = name.unwrap_or("sentence-transformers/all-MiniLM-L6-v2".into());
        let cache = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("models");
        foreword_index::prepare_tls();
        foreword_meaning::Encoder::load(&name, &cache).unwrap();
        cache.join(name).to_str().unwrap().to_owned()
    });

    fn vector_bytes(project: &Project) -> u64 {
        let files = files(&project.home)
            .into_iter()
            .filter(|file| file.ends_with("vectors"));
        files.map(|file| file.metadata().unwrap().len()).sum()
    }

    #[test]
    fn the_server_finds_other_words_and_forgets_the_vector_with_its_text() {
        on_each_store(&[], |server| {
            let ada = server.member("ada");
            let bob = server.member("bob");
            let id = ada.remember(NOTES[0]);
            assert_eq!(bob.recall("car wheels"), [""; 0]);
            server.kill();
            server.start(&["--model", &MODEL]);
            eventually(|| bob.recall("car wheels") == [NOTES[0]]);
            ada.remember(NOTES[1]);
            ada.talk("s", &["My doctor prescribed antibiotics"]);
            assert_eq!(bob.recall("billing arithmetic"), [NOTES[1]]);
            assert_eq!(
                [&ada, &bob].map(|user| user.recall("medicine").len()),
                [1, 0]
            );

            let vectors = || match &server.database {
                Some(database) => database.count("vectors") as u64,
                None => vector_bytes(&server.project) / VECTOR_SIZE,
            };
            assert_eq!(vectors(), 3);
            ada.post("forget", json!({"ids": [id]}));
            ada.post(
                "forget",
                json!({"matching": "doctor prescribed antibiotics", "mask": true}),
            );
            assert_eq!(vectors(), 2);
            assert_eq!(ada.recall("car wheels medicine"), [""; 0]);
        });
    }

    #[test]
    fn mcp_finds_other_words_and_no_hook_or_command_loads_the_model() {
        let project = shop();
        std::fs::write(
            project.home.join("config.toml"),
            "embedding_model = \"/nowhere\"",
        )
        .unwrap();
        let id = project.remember(NOTES[0], &[]);
        project.remember(NOTES[1], &[]);
        holds(
            &project.agent("a").prompt("How are invoices rounded?"),
            &["half to even"],
        );

        let recall = |model: &str| {
            let mut command = project.command(&["mcp"]);
            command
                .env("FOREWORD_EMBEDDING_MODEL", model)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped());
            let mut child = command.spawn().unwrap();
            let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
            for message in [
                json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
                json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
                json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "recall", "arguments": {"query": "car wheels"}}}),
            ] {
                writeln!(child.stdin.as_mut().unwrap(), "{message}").unwrap();
            }
            let answer = BufReader::new(child.stdout.take().unwrap()).lines().nth(1);
            child.wait().unwrap();
            answer.unwrap().unwrap()
        };

        holds(
            &recall("/nowhere"),
            &["by words alone", "cannot load the model"],
        );
        let found = recall(&MODEL);
        holds(&found, &["automobile"]);
        lacks(&found, &["Invoices"]);

        let before = vector_bytes(&project);
        project.says(&format!("forget --yes {id}"));
        assert_eq!(before - vector_bytes(&project), VECTOR_SIZE);
        project.says("forget --yes --all");
        assert_eq!(vector_bytes(&project), 0);
    }
}
