//! Links that carry their own proof, for one purpose and a limited time.
//!
//! They are not JWTs, because agents mask whatever looks like one.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use chrono::TimeDelta;
use subtle::ConstantTimeEq;

use crate::{Error, Platform, Result};

const PROOF_BYTES: usize = 16;

impl Platform {
    /// Anyone who holds the token can read `fields`, which must be single lines.
    pub(crate) fn sign(&self, purpose: &str, fields: &[&str], valid_for: TimeDelta) -> String {
        let claim = format!("{}\n{}", (self.now() + valid_for).timestamp(), fields.join("\n"));
        let proof = self.secret.derive("signed link", &[purpose.as_bytes(), claim.as_bytes()]);
        URL_SAFE_NO_PAD.encode([&proof[..PROOF_BYTES], claim.as_bytes()].concat())
    }

    /// A token that is forged, expired or for another purpose is not found.
    pub(crate) fn signed_fields<const N: usize>(&self, purpose: &str, token: &str) -> Result<[String; N]> {
        let read = || {
            let bytes = URL_SAFE_NO_PAD.decode(token).ok()?;
            let (proof, claim) = bytes.split_at_checked(PROOF_BYTES)?;
            let expected = self.secret.derive("signed link", &[purpose.as_bytes(), claim]);
            let mut lines =
                str::from_utf8(claim).ok().filter(|_| proof.ct_eq(&expected[..PROOF_BYTES]).into())?.split('\n');
            lines.next()?.parse().ok().filter(|expiry: &i64| self.now().timestamp() < *expiry)?;
            lines.map(String::from).collect::<Vec<_>>().try_into().ok()
        };
        read().ok_or(Error::NotFound)
    }
}
