//! Each rule, with what it must mask and what it must leave.

use super::Redactor;

fn redact(text: &str) -> String {
    Redactor::default().redact(text)
}

/// In each case `§` stands for the secret, so that no scanner takes this file for a leak.
#[test]
fn secrets_are_masked_and_their_surroundings_kept() {
    let secret = "Zq8vT3mK9xW2pL7nR4cY6bH1dF5gJ0sA";
    for (text, masked) in [
        (
            "use postgres://app:§@db/shop now",
            "use [redacted:connection] now",
        ),
        ("'mongodb+srv://a:§@c.example/x'", "'[redacted:connection]'"),
        (
            "https://me:§@example.com/a",
            "https://[redacted:credential]@example.com/a",
        ),
        (
            "https://me:a/§#@example.com/a",
            "https://[redacted:credential]@example.com/a",
        ),
        (
            "https://§@example.com",
            "https://[redacted:credential]@example.com",
        ),
        (
            "/a?access_token=§&page=2",
            "/a?access_token=[redacted:credential]&page=2",
        ),
        (
            "https://hooks.slack.com/services/T0/B0/§",
            "[redacted:vendor-key]",
        ),
        (
            "-H 'Authorization: Bearer §' x",
            "-H 'Authorization: Bearer [redacted:authorization]' x",
        ),
        (
            "authorization: §\nnext",
            "authorization: [redacted:authorization]\nnext",
        ),
        ("send Bearer §.", "send Bearer [redacted:authorization]."),
        ("Cookie: sid=§; a=b", "Cookie: [redacted:authorization]"),
        (
            "export DB_PASSWORD=§ && go",
            "export DB_PASSWORD=[redacted:credential] && go",
        ),
        ("password: swordfish", "password: [redacted:credential]"),
        (
            "password = 'two words'",
            "password = '[redacted:credential]'",
        ),
        (
            "password: str = \"§\"",
            "password: str = \"[redacted:credential]\"",
        ),
        (
            r#"{"apiKey": "§", "a": 1}"#,
            r#"{"apiKey": "[redacted:credential]", "a": 1}"#,
        ),
        (
            r#"{\"secret\":\"§\"}"#,
            r#"{\"secret\":\"[redacted:credential]\"}"#,
        ),
        (
            "env['API_TOKEN'] = '§'",
            "env['API_TOKEN'] = '[redacted:credential]'",
        ),
        (
            "<password>§</password>",
            "<password>[redacted:credential]</password>",
        ),
        (
            "the password is hunter2, ok",
            "the password is [redacted:credential], ok",
        ),
        (
            "login --token § -v",
            "login --token [redacted:credential] -v",
        ),
        ("curl -u me:§ x", "curl -u me:[redacted:credential] x"),
        (
            "mysql -uroot -p§ shop",
            "mysql -uroot -p[redacted:credential] shop",
        ),
        ("STRIPE_KEY=§", "STRIPE_KEY=[redacted:credential]"),
        ("TOKEN=ghp_§", "TOKEN=[redacted:vendor-key]"),
        ("a\\nsk-ant-api03-§ b", "a\\n[redacted:vendor-key] b"),
        ("\u{1b}[1;32mghp_§\u{1b}[0m", "[redacted:vendor-key]"),
        ("-xoxb-12-§", "-[redacted:vendor-key]"),
        ("id AKIAIOSFODNN7EXAMPLE.", "id [redacted:aws-key-id]."),
        ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§.", "[redacted:jwt]."),
        ("$2b$12$§abcdefghijklmnopqrstu x", "[redacted:bcrypt] x"),
        (
            "a -----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY----- b",
            "a [redacted:private-key] b",
        ),
        (
            "a -----BEGIN PRIVATE KEY-----\n§",
            "a [redacted:private-key]",
        ),
        (
            "out: §\n§\n-----END PRIVATE KEY-----",
            "out: [redacted:private-key]",
        ),
        (
            "a <private>b <PRIVATE>§</private> c</private> d",
            "a [private] d",
        ),
        ("a <private>§", "a [private]"),
    ] {
        assert_eq!(redact(&text.replace('§', secret)), masked, "{text}");
        assert_eq!(redact(masked), masked, "masking twice changes nothing");
    }
}

/// Here `§` marks both ends of the secret.
#[test]
fn secrets_are_found_in_settings_files_and_commands() {
    for text in [
        "Server=x;User=sa;Password=§SuperSecret§;",
        "Password=§SuperSecret§;",
        "password: §my.secret.word§",
        "password: §correct horse battery§ # old\nuser: me",
        "SECRET_KEY_PROD=§swordfish§",
        "DB_PASSWORD_2=§swordfish§",
        "DB_PASSWORD_REPLICA=§swordfish§",
        "dbPasswordReplica: '§Hunter22x§'",
        "API_KEYS=§swordfish§",
        "DBPASS=§swordfish§",
        "  pass: §swordfish§",
        r#"{"auth": "§dXNlcjpIdW50ZXIyMng=§"}"#,
        "a:\n  secret: |\n    §one\n    two§\n  user: me",
        "- name: DB_PASSWORD\n  value: §swordfish§\n- name: HOST\n  value: db",
        r#"{"name": "API_TOKEN", "value": "§swordfish§"}"#,
        "aws configure set aws_secret_access_key §swordfish§ --profile a",
        "redis-cli -h db -a §swordfish§ ping",
    ] {
        let parts: Vec<_> = text.split('§').collect();
        let masked = format!("{}[redacted:credential]{}", parts[0], parts[2]);
        assert_eq!(redact(&parts.concat()), masked);
        assert_eq!(redact(&masked), masked, "masking twice changes nothing");
    }
}

#[test]
fn hashes_ids_and_code_stay_readable() {
    for text in [
        "commit 3fce3b5bb0236da2df6d99672afb8a719642eca7",
        "id = 550e8400-e29b-41d4-a716-446655440000",
        "token = lexer.next_token()",
        "let token = tokens[0];",
        "def login(user: str, password: str) -> Token:",
        "password = request.form['password']",
        "self.password = password",
        "connect(password=new_password, api_key=settings.api_key)",
        "api_key: Option<String>,",
        "if password == other {",
        "max_tokens = 4096",
        "primary_key=True, sort_key = 'name'",
        "API_KEY=$API_KEY TOKEN=${TOKEN}",
        "the password is wrong and the token is expired",
        "Basic authentication needs a Bearer token",
        "npm_config_registry_for_the_private_scope and task-runner-configuration-2",
        "http://localhost:8080/users/@me ssh://git@example.com/a.git",
        "PWD=/home/me mkdir -p src",
        "Token::Secret => 1",
        "--- PASS: TestTotal2 (0.00s)",
        "all tests pass: cargo test",
        "PASSWORD_FILE=run/db PASSWORD_MIN_LENGTH=12 MAX_TOKENS=4096",
        "password_label = 'Your password'",
        "password: user.password",
        "password: form.value,",
        "auth: required\nsecrets: inherit",
        "auth = HTTPBasicAuth(user, word)",
        "ls -a src",
        "list(NextToken=next_token)",
    ] {
        assert_eq!(redact(text), text);
    }
}

#[test]
fn the_users_patterns_apply_and_a_bad_one_is_not_quoted() {
    let redactor = Redactor::new(&["ACME-\\d+".into(), "x*".into()]).unwrap();
    assert_eq!(redactor.redact("see ACME-42."), "see [redacted:custom].");

    let error = Redactor::new(&["a".into(), "hunter2(".into()])
        .err()
        .unwrap()
        .to_string();
    assert!(error.contains("pattern 2") && !error.contains("hunter2"));
}

#[test]
fn no_mix_of_fragments_panics() {
    let fragments = "password|token|-p|-u|curl |mysql |Bearer |Cookie|=|:| |\"|'|\\|n|é|語|://|@|\
                     <|>|</|<private>|BEGIN |END |PRIVATE KEY|-----|\n|eyJ|.|sk-|SG.|$|2b|\
                     abc12345|_2| is |value|name|pass";
    let fragments: Vec<_> = fragments.split('|').collect();

    // A linear congruential generator, so that each run tries the same texts.
    let mut seed = 7u64;
    for _ in 0..20_000 {
        let mut next_fragment = || {
            seed = seed
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            fragments[(seed >> 33) as usize % fragments.len()]
        };
        let text: String = (0..12).map(|_| next_fragment()).collect();
        assert!(!redact(&text).contains("<private>"), "{text}");
    }
}
