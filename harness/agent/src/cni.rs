//! What it takes to stand in for a CNI plugin: its conventions, and the directory of wrappers.
//!
//! The engine looks for plugins in a directory of links to the agent, which mirrors the real
//! one. An installer that rewrites the real directory therefore cannot undo a fault.

use std::path::Path;

use anyhow::Result;
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify};
use podmire_protocol::spec::NodeSpec;

use crate::paths;

/// The code that CNI's own library gives to an error of no particular kind.
const INTERNAL_ERROR: u32 = 999;

/// One of the arguments that the engine passes to every plugin.
pub fn argument(name: &str) -> Option<String> {
    let all = std::env::var("CNI_ARGS").ok()?;
    let mut pairs = all.split(';').filter_map(|pair| pair.split_once('='));
    pairs.find_map(|(key, value)| (key == name).then(|| value.to_owned()))
}

/// Reports an error as a plugin does.
pub fn print_error(text: &str) {
    println!(
        "{}",
        serde_json::json!({"code": INTERNAL_ERROR, "msg": text})
    );
}

/// Gives each real plugin a wrapper, and removes the wrappers of those that are gone.
pub fn mirror(node: &NodeSpec) -> Result<()> {
    static ONE_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    for wrapper in paths::entries(paths::CNI_WRAPPERS) {
        if !node.cni_bin.join(paths::name_of(&wrapper)).exists() {
            std::fs::remove_file(wrapper)?;
        }
    }
    for plugin in paths::entries(&node.cni_bin) {
        let wrapper = Path::new(paths::CNI_WRAPPERS).join(paths::name_of(&plugin));
        if !wrapper.exists() {
            std::os::unix::fs::symlink(paths::AGENT, wrapper)?;
        }
    }
    Ok(())
}

/// Mirrors the plugins whenever they change. Never returns but with an error.
pub fn keep_mirrored(node: &NodeSpec) -> Result<()> {
    let changes = Inotify::init(InitFlags::IN_CLOEXEC)?;
    let flags = AddWatchFlags::IN_CREATE | AddWatchFlags::IN_DELETE | AddWatchFlags::IN_MOVE;
    changes.add_watch(&node.cni_bin, flags)?;
    loop {
        mirror(node)?;
        changes.read_events()?;
    }
}
