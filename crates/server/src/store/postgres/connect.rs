//! Connections, and bringing the schema up to date.

use crate::failure::{Failure, Result};
use foreword_base::text::causes;
use postgres::{Client, Config};
use r2d2_postgres::PostgresConnectionManager;
use rustls_platform_verifier::BuilderVerifierExt;
use std::sync::Arc;
use std::time::Duration;
use tokio_postgres_rustls::MakeRustlsConnect;

pub type Pool = r2d2::Pool<PostgresConnectionManager<MakeRustlsConnect>>;

/// A released migration is never changed. The vectors have their own, since they need pgvector.
pub const CORE: (&str, &[&str]) = (
    "core",
    &[
        include_str!("../../../migrations/1-start.sql"),
        include_str!("../../../migrations/2-time.sql"),
    ],
);
pub const VECTORS: (&str, &[&str]) = (
    "vectors",
    &[include_str!("../../../migrations/vectors-1-start.sql")],
);

const CONNECTIONS: u32 = 12;
const WAIT: Duration = Duration::from_secs(5);
/// Any number that no other program locks.
const MIGRATING: i64 = 0x666f_7265_776f_7264;

/// Every statement is written for an index, and a copy that hangs must not keep a shelf locked.
const SETTINGS: &str = "SET enable_seqscan = off; SET jit = off; SET statement_timeout = '120s'; \
                        SET idle_in_transaction_session_timeout = '60s'";

#[derive(Debug)]
struct Settings;

impl r2d2::CustomizeConnection<Client, postgres::Error> for Settings {
    fn on_acquire(&self, client: &mut Client) -> Result<(), postgres::Error> {
        client.batch_execute(SETTINGS)
    }
}

pub fn pool(url: &str) -> Result<Pool> {
    // The parser's message may quote the password.
    let mut config: Config = url.parse().or(Err(Failure::invalid(
        "the database URL is malformed; write it as postgres://USER:PASSWORD@HOST/NAME, with no \
         `sslmode` but disable, prefer or require",
    )))?;
    config.connect_timeout(WAIT).application_name("foreword");
    config.keepalives_idle(6 * WAIT).tcp_user_timeout(6 * WAIT);
    let provider = Arc::new(crate::cryptography());
    let tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(BuilderVerifierExt::with_platform_verifier)
        .map_err(Failure::internal)?;
    let tls = MakeRustlsConnect::new(tls.with_no_client_auth());
    // The pool would only say that it timed out.
    let mut client = config.connect(tls.clone()).map_err(|error| {
        let cause = causes(&error);
        let advice = match cause.contains("certificate") {
            true => "name its authority in SSL_CERT_FILE, or add `?sslmode=disable` to the URL",
            false => "check the URL, and that PostgreSQL is running",
        };
        Failure::Unavailable(format!("{cause}; {advice}"))
    })?;
    let encoding: String = client.query_one("SHOW server_encoding", &[])?.get(0);
    if !["UTF8", "SQL_ASCII"].contains(&&*encoding) {
        return Err(Failure::Unavailable(format!(
            "its encoding is {encoding}; make one in UTF8"
        )));
    }
    let builder = Pool::builder()
        .max_size(CONNECTIONS)
        .min_idle(Some(1))
        .connection_timeout(WAIT);
    let builder = builder.connection_customizer(Box::new(Settings));
    Ok(builder.build_unchecked(PostgresConnectionManager::new(config, tls)))
}

/// Copies that start together take turns, and a step that fails leaves nothing behind.
pub fn migrate(client: &mut Client, (part, steps): (&str, &[&str])) -> Result<()> {
    let mut transaction = client.transaction()?;
    transaction.batch_execute("SET LOCAL statement_timeout = 0")?;
    transaction.execute("SELECT pg_advisory_xact_lock($1)", &[&MIGRATING])?;
    if transaction
        .query_one("SELECT to_regnamespace('foreword') IS NULL", &[])?
        .get(0)
    {
        transaction.batch_execute("CREATE SCHEMA foreword")?;
    }
    transaction.batch_execute(
        "CREATE TABLE IF NOT EXISTS foreword.migrations (part text, step integer, PRIMARY KEY (part, step))",
    )?;
    let sql = "SELECT count(*) FROM foreword.migrations WHERE part = $1";
    let done = transaction.query_one(sql, &[&part])?.get::<_, i64>(0) as usize;
    let Some(left) = steps.get(done..) else {
        return Err(Failure::Unavailable(
            "a newer foreword has changed it; upgrade".into(),
        ));
    };
    for (step, sql) in (done as i32 + 1..).zip(left) {
        transaction.batch_execute(sql)?;
        transaction.execute(
            "INSERT INTO foreword.migrations VALUES ($1, $2)",
            &[&part, &step],
        )?;
    }
    Ok(transaction.commit()?)
}

impl From<postgres::Error> for Failure {
    fn from(error: postgres::Error) -> Self {
        // The detail of the database's own error may quote a row.
        Self::Unavailable(
            error
                .as_db_error()
                .map_or_else(|| causes(&error), |it| it.message().into()),
        )
    }
}

impl From<r2d2::Error> for Failure {
    fn from(error: r2d2::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
