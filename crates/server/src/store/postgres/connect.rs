//! The pool of connections, and how the database's errors become the server's.

use crate::failure::{Failure, Result};
use foreword_base::text::causes;
use postgres::{Client, Config};
use r2d2_postgres::PostgresConnectionManager;
use rustls_platform_verifier::BuilderVerifierExt;
use std::sync::Arc;
use std::time::Duration;
use tokio_postgres_rustls::MakeRustlsConnect;

pub type Pool = r2d2::Pool<PostgresConnectionManager<MakeRustlsConnect>>;

const MAX_CONNECTIONS: u32 = 12;
/// For a new connection, and for a free one from the pool.
const CONNECT_WAIT: Duration = Duration::from_secs(5);
/// A connection that is silent for this long is probed, and one that does not answer is dropped.
const SILENCE: Duration = Duration::from_secs(30);

/// Makes a pool, once a first connection has shown that the database can be used.
pub fn pool(url: &str) -> Result<Pool> {
    let config = parse_url(url)?;
    let tls = tls()?;
    probe(&config, tls.clone())?;

    let pool = Pool::builder()
        .max_size(MAX_CONNECTIONS)
        .min_idle(Some(1))
        .connection_timeout(CONNECT_WAIT)
        .connection_customizer(Box::new(ConnectionSettings))
        .build_unchecked(PostgresConnectionManager::new(config, tls));
    Ok(pool)
}

fn parse_url(url: &str) -> Result<Config> {
    // The parser's message is left out, since it may quote the password.
    let Ok(mut config) = url.parse::<Config>() else {
        return Err(Failure::invalid(
            "the database URL is malformed; write it as postgres://USER:PASSWORD@HOST/NAME, with \
             no `sslmode` but disable, prefer or require",
        ));
    };

    config
        .application_name("foreword")
        .connect_timeout(CONNECT_WAIT)
        .keepalives_idle(SILENCE)
        .tcp_user_timeout(SILENCE);
    Ok(config)
}

fn tls() -> Result<MakeRustlsConnect> {
    let provider = Arc::new(crate::tls::cryptography());
    let builder = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(BuilderVerifierExt::with_platform_verifier)
        .map_err(Failure::internal)?;
    Ok(MakeRustlsConnect::new(builder.with_no_client_auth()))
}

/// Connects without the pool, which would report any failure only as a timeout.
fn probe(config: &Config, tls: MakeRustlsConnect) -> Result<()> {
    let mut client = config.connect(tls).map_err(|error| {
        let cause = causes(&error);
        let advice = if cause.contains("certificate") {
            "name its authority in SSL_CERT_FILE, or add `?sslmode=disable` to the URL"
        } else {
            "check the URL, and that PostgreSQL is running"
        };
        Failure::Unavailable(format!("{cause}; {advice}"))
    })?;

    let encoding: String = client.query_one("SHOW server_encoding", &[])?.get(0);
    if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
        return Err(Failure::Unavailable(format!(
            "its encoding is {encoding}; make one in UTF8"
        )));
    }
    Ok(())
}

#[derive(Debug)]
struct ConnectionSettings;

impl r2d2::CustomizeConnection<Client, postgres::Error> for ConnectionSettings {
    /// Every statement is written for an index, so the planner is kept from scanning tables. The
    /// timeouts stop a copy of the server that hangs from keeping a partition locked.
    fn on_acquire(&self, client: &mut Client) -> Result<(), postgres::Error> {
        client.batch_execute(
            "SET enable_seqscan = off; \
             SET jit = off; \
             SET statement_timeout = '120s'; \
             SET idle_in_transaction_session_timeout = '60s'",
        )
    }
}

impl From<postgres::Error> for Failure {
    fn from(error: postgres::Error) -> Self {
        let cause = match error.as_db_error() {
            // Only the message is kept, since the detail may quote a row.
            Some(from_database) => from_database.message().to_owned(),
            None => causes(&error),
        };
        Self::Unavailable(cause)
    }
}

impl From<r2d2::Error> for Failure {
    fn from(error: r2d2::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
