//! What the provider has said of this node.

use anyhow::{Context, Result};
use podmire_protocol::spec::NodeSpec;

use crate::paths;

pub fn load() -> Result<NodeSpec> {
    let json = std::fs::read(paths::SPEC).context(paths::SPEC)?;
    Ok(serde_json::from_slice(&json)?)
}
