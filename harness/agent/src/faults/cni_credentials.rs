use anyhow::{Context, Result};
use podmire_protocol::faults::CniCredentials;

use crate::call::Call;
use crate::changes;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;

impl Fault for CniCredentials {
    fn inject(&self, fault: &Active) -> Result<()> {
        changes::spoil(fault.id(), self.file.clone(), |bytes| {
            let text = String::from_utf8(bytes)?;
            let token = text
                .split([' ', '"', '\n'])
                .find(|word| word.starts_with("eyJ"));
            let (_, signature) = token
                .and_then(|token| token.rsplit_once('.'))
                .context("the file has no token")?;
            Ok(text
                .replace(signature, &"A".repeat(signature.len()))
                .into_bytes())
        })
    }

    /// The API server's own word, and what client-go makes of it.
    fn spoilt(&self, _fault: &Active, _call: &Call, reply: &Reply) -> Result<bool> {
        let refusals = ["Unauthorized", "unauthorized", "provide credentials"];
        Ok(reply.failed_with("network") && refusals.iter().any(|text| reply.failed_with(text)))
    }
}
