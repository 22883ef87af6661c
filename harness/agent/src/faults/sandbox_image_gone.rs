use anyhow::{Result, ensure};
use podmire_protocol::faults::SandboxImageGone;
use podmire_protocol::spec::Service;

use crate::call::{Call, Seam};
use crate::engine::{self, images};
use crate::fault::{Active, Fault};
use crate::grpc::Reply;
use crate::services::Managed;
use crate::{changes, paths};

impl Fault for SandboxImageGone {
    fn inject(&self, fault: &Active) -> Result<()> {
        let (node, service) = (
            fault.node.clone(),
            Managed::of(&fault.node, Service::Engine)?,
        );
        changes::make(fault.id(), "sandbox image", || {
            ensure!(!service.is_kept_down(), "another fault has the engine down");
            engine::await_engine(&node)?;
            engine::remove_image(&node, paths::PAUSE_IMAGE)?;
            Ok(move || match service.is_kept_down() {
                // Only the engine can load it, once that fault too is healed.
                true => {
                    std::thread::spawn(move || images::provide(&node));
                    Ok(())
                }
                false => images::provide(&node),
            })
        })
    }

    fn spoilt(&self, _fault: &Active, call: &Call, reply: &Reply) -> Result<bool> {
        Ok(call.is(Seam::Cri, "RunPodSandbox") && reply.failed_with(paths::PAUSE_IMAGE))
    }
}
