//! What the connections to the team server and to PostgreSQL share.

/// The algorithms for TLS.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum keys, but builds everywhere"
)]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
