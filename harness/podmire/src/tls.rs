//! The one choice of cryptography.

use rustls::crypto::{CryptoProvider, ring};

/// ring's algorithms. Unlike the other back end it builds in seconds, and with no cmake.
#[allow(
    deprecated,
    reason = "it lacks post-quantum key exchange, which nothing here needs"
)]
pub fn provider() -> CryptoProvider {
    ring::default_provider()
}
