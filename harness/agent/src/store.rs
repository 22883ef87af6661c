//! etcd's keys: reading them for the harness to save, and starting from those that it has saved.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use prost::Message;

use crate::grpc::{self, Reply};
use crate::paths;
use crate::process::{block_on, wait_until};

/// Each key's value, in hex.
type Keys = BTreeMap<String, String>;

#[derive(Message)]
struct Range {
    #[prost(string, tag = "1")]
    from: String,
    #[prost(string, tag = "2")]
    before: String,
}

#[derive(Message)]
struct Listing {
    #[prost(message, repeated, tag = "2")]
    entries: Vec<Entry>,
}

#[derive(Message)]
struct Entry {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(bytes, tag = "5")]
    value: Vec<u8>,
}

#[derive(Message)]
struct Put {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(bytes, tag = "2")]
    value: Vec<u8>,
}

#[derive(Message)]
struct Operation {
    #[prost(message, optional, tag = "2")]
    put: Option<Put>,
}

#[derive(Message)]
struct Transaction {
    #[prost(message, repeated, tag = "2")]
    operations: Vec<Operation>,
}

fn call<T: Message + Default>(method: &str, request: &impl Message) -> Result<T> {
    block_on(async {
        let (mut etcd, _) = grpc::connect(paths::ETCD.as_ref()).await?;
        let reply = Reply::of(&format!("etcdserverpb.KV/{method}"), request, &mut etcd).await?;
        if let Some(error) = reply.error() {
            bail!("etcd's {method} failed: {error}");
        }
        grpc::decode(&reply.message).context("etcd's reply is malformed")
    })
}

fn below(folder: &str) -> Result<Vec<Entry>> {
    // `0` comes next after `/`.
    let range = Range {
        from: format!("/{folder}/"),
        before: format!("/{folder}0"),
    };
    Ok(call::<Listing>("Range", &range)?.entries)
}

/// What the API server keeps in these folders of its own.
pub fn read(folders: &[String]) -> Result<Keys> {
    let mut keys = Keys::new();
    for folder in folders {
        let entries = below(&format!("registry/{folder}"))?.into_iter();
        keys.extend(entries.map(|entry| (entry.key, hex::encode(entry.value))));
    }
    Ok(keys)
}

/// Waits for etcd, and writes any saved keys in one step, unless it has its own from before a reboot.
pub fn prepare() -> Result<()> {
    let mut own = Vec::new();
    wait_until(|| {
        let listed = below("registry/priorityclasses");
        listed.map(|keys| own = keys).is_ok()
    });
    if !own.is_empty() || !std::fs::exists(paths::SAVED_STORE)? {
        return Ok(());
    }
    let keys: Keys = serde_json::from_slice(&std::fs::read(paths::SAVED_STORE)?)?;
    let mut operations = Vec::new();
    for (key, value) in keys {
        let value = hex::decode(value)?;
        let put = Some(Put { key, value });
        operations.push(Operation { put });
    }
    call("Txn", &Transaction { operations })
}
