use anyhow::Result;
use podmire_protocol::faults::RegistryUntrusted;

use crate::call::Call;
use crate::fault::{Active, Fault};
use crate::grpc::Reply;
use crate::{changes, paths};

impl Fault for RegistryUntrusted {
    fn inject(&self, fault: &Active) -> Result<()> {
        changes::put_aside(fault.id(), fault.node.registry_ca.clone())
    }

    fn spoilt(&self, _fault: &Active, _call: &Call, reply: &Reply) -> Result<bool> {
        Ok(reply.failed_with(paths::REGISTRY_HOST) && reply.failed_with("x509"))
    }
}
