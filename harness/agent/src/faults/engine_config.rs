//! For faults that change the engine's configuration.

use anyhow::Result;
use podmire_protocol::spec::{NodeSpec, Service};
use toml::Table;

use crate::fault::Active;
use crate::services::Managed;
use crate::{changes, engine};

/// The tables of the runtime handlers, by name, wherever this engine and version have them.
fn runtimes(table: &mut Table) -> Option<&mut Table> {
    table.iter_mut().find_map(|(key, value)| {
        let inner = value.as_table_mut()?;
        if key == "runtimes" {
            Some(inner)
        } else {
            runtimes(inner)
        }
    })
}

fn rewrite(node: &NodeSpec, edit: impl FnOnce(&mut Table) -> Result<()>) -> Result<()> {
    let mut config: Table = std::fs::read_to_string(&node.engine_config)?.parse()?;
    edit(runtimes(&mut config).unwrap_or(&mut Table::new()))?;
    std::fs::write(&node.engine_config, config.to_string())?;
    let service = Managed::of(node, Service::Engine)?;
    service.restart()?;
    if service.is_kept_down() {
        Ok(())
    } else {
        engine::await_engine(node)
    }
}

/// Edits the handlers' tables and restarts the engine. `edit` is told whether to make its change or
/// to undo it, and so leaves other faults' changes as they are.
pub fn edit(
    fault: &Active,
    what: &str,
    edit: impl Fn(&mut Table, bool) -> Result<()> + Send + 'static,
) -> Result<()> {
    let node = fault.node.clone();
    changes::make(fault.id(), what, || {
        rewrite(&node, |handlers| edit(handlers, true))?;
        Ok(move || rewrite(&node, |handlers| edit(handlers, false)))
    })
}
