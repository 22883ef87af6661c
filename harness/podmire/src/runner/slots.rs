//! When a case gets its cluster.
//!
//! Cases mostly wait, so many run on each core. Starting a cluster is what costs CPU: only a few
//! start at a time, and one starts ahead of its turn, so that the next case need not wait.

use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::options::cores;
use crate::cluster::{self, Plan, Running};
use crate::components::Check;
use crate::{Error, Result};

/// Gets all that a plan needs. One that cannot exist is bad input.
pub async fn fetch(plan: &Plan, check: Check) -> Result<()> {
    if let Some(why) = plan.impossible() {
        return Err(Error::input(why));
    }
    let plan = plan.clone();
    Ok(cluster::blocking(move || (plan.stack.provider.driver().fetch)(&plan, check)).await?)
}

pub struct Slots {
    jobs: usize,
    /// Clusters that exist.
    alive: Semaphore,
    /// Clusters that are starting.
    starting: Semaphore,
    /// Cases that have their turn.
    running: Semaphore,
    /// What each plan's fetch came to, so that a failed download is not tried for every case.
    fetched: tokio::sync::Mutex<Vec<(String, Result<()>)>>,
}

/// A case's turn.
pub struct Turn<'a> {
    pub started_in: Duration,
    /// How long it had its turn and no cluster yet.
    pub waited: Duration,
    /// To be given up when the case has ended.
    pub running: SemaphorePermit<'a>,
    /// To be given up when its cluster is gone.
    pub alive: SemaphorePermit<'a>,
}

impl Slots {
    pub fn new(jobs: usize) -> Self {
        Self {
            jobs,
            alive: Semaphore::new(jobs + 1),
            starting: Semaphore::new(cores()),
            running: Semaphore::new(jobs),
            fetched: tokio::sync::Mutex::default(),
        }
    }

    async fn fetch(&self, plan: &Plan) -> Result<()> {
        let (key, mut fetched) = (format!("{plan:?}"), self.fetched.lock().await);
        if let Some((_, result)) = fetched.iter().find(|(known, _)| *known == key) {
            return result.clone();
        }
        let result = fetch(plan, Check::Quick).await;
        fetched.push((key, result.clone()));
        result
    }

    /// Waits for room, starts a cluster, and waits for its turn.
    pub async fn start(&self, plan: &Plan, tell: impl Fn(&str)) -> Result<(Running, Turn<'_>)> {
        let weight = plan.stack.provider.driver().weight * plan.nodes;
        let share = |all: usize| u32::try_from(weight.min(all)).unwrap_or(1);
        self.fetch(plan).await?;
        let alive = self
            .alive
            .acquire_many(share(self.jobs))
            .await
            .map_err(Error::inconclusive)?;
        let start = async {
            let _starting = self.starting.acquire_many(share(cores())).await;
            tell("starting a cluster");
            let began = Instant::now();
            let cluster = Running::start(plan).await?;
            tell("waiting for its turn");
            anyhow::Ok((cluster, began.elapsed()))
        };
        let turn = self
            .running
            .acquire_many(share(self.jobs))
            .map(|permit| anyhow::Ok((permit?, Instant::now())));
        let ((cluster, started_in), (running, since)) = futures::try_join!(start, turn)?;
        Ok((
            cluster,
            Turn {
                started_in,
                waited: since.elapsed(),
                running,
                alive,
            },
        ))
    }
}
