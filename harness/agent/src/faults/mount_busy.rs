use std::fs::File;

use anyhow::Result;
use podmire_protocol::faults::MountBusy;

use crate::container::Container;
use crate::fault::{Active, Fault};
use crate::{changes, process};

impl Fault for MountBusy {
    /// It must take hold before the next step deletes the pod.
    fn inject(&self, fault: &Active) -> Result<()> {
        let containers = Container::running();
        let pods = containers.iter().map(|container| &container.subject);
        for pod in pods.filter(|pod| fault.aims_at(Some(pod))) {
            let volumes = fault
                .node
                .kubelet_root
                .join("pods")
                .join(&pod.uid)
                .join("volumes");
            for point in process::mount_points() {
                let what = format!("hold {}", point.display());
                if point.starts_with(&volumes) && fault.fires_once_on(&what)? {
                    changes::make(fault.id(), &what, || {
                        let held = File::open(&point)?;
                        Ok(move || {
                            drop(held);
                            Ok(())
                        })
                    })?;
                }
            }
        }
        Ok(())
    }

    fn sustain(&self, fault: &Active) -> Result<()> {
        fault.patrol(|| self.inject(fault))
    }
}
