//! Running many cases at once.
//!
//! Cases mostly wait, so many run on each core. Starting a cluster is what costs CPU: only a few
//! start at a time, and one starts ahead of its turn, so that the next case need not wait.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use futures::FutureExt;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::case::Run;
use super::outcome::{Detail, rounded};
use super::{Outcome, Session, Verdict};
use crate::cluster::{self, Plan, Provider, Running};
use crate::components::Check;
use crate::scenario::Case;
use crate::{Error, Result};

/// The memory to have free for each case.
const MEMORY_PER_JOB: u64 = 800 << 20;
const JOBS_PER_CORE: usize = 4;
/// A kind node takes about as much as this many others.
const WEIGHT_OF_KIND: usize = 3;

/// How cases are run.
#[derive(Clone)]
pub struct Options {
    /// The folder for their evidence.
    pub out: PathBuf,
    pub jobs: usize,
    pub seed: u64,
    pub no_faults: bool,
    /// Judges a case although some of its faults were never hit, as random ones may not be.
    pub idle_faults: bool,
    /// Leaves each cluster as its last step left it, with no audit.
    pub keep: bool,
    /// Ends the cases that have not ended, as inconclusive.
    pub stop: CancellationToken,
}

impl Options {
    pub fn new(out: PathBuf) -> Self {
        Self {
            out,
            jobs: default_jobs(),
            seed: 0,
            no_faults: false,
            idle_faults: false,
            keep: false,
            stop: CancellationToken::new(),
        }
    }
}

/// Someone who follows a run.
pub trait Progress: Sync {
    fn doing(&self, _case: &Case, _what: &str) {}
    fn ended(&self, _outcome: &Outcome) {}
}

/// Nobody.
impl Progress for () {}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// As many as the cores and the free memory allow.
pub fn default_jobs() -> usize {
    let meminfo = std::fs::read_to_string("/proc/meminfo").unwrap_or_default();
    let kib = meminfo.lines().find_map(|line| {
        line.strip_prefix("MemAvailable:")?
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    });
    let by_memory =
        usize::try_from((kib.unwrap_or(0) << 10) / MEMORY_PER_JOB).unwrap_or(usize::MAX);
    // One more cluster than jobs is up, ahead of its turn.
    (cores() * JOBS_PER_CORE)
        .min(by_memory.saturating_sub(1))
        .max(1)
}

/// Gets all that a plan needs. One that cannot exist is bad input.
pub async fn fetch(plan: &Plan, check: Check) -> Result<()> {
    if let Some(why) = plan.impossible() {
        return Err(Error::input(why));
    }
    let plan = plan.clone();
    Ok(cluster::blocking(move || (plan.stack.provider.driver().fetch)(&plan, check)).await?)
}

struct Slots {
    /// Clusters that exist.
    alive: Semaphore,
    /// Clusters that are starting.
    starting: Semaphore,
    /// Cases that have their turn.
    running: Semaphore,
    /// What each plan's fetch came to, so that a failed download is not tried for every case.
    fetched: tokio::sync::Mutex<Vec<(String, Result<()>)>>,
}

impl Slots {
    async fn fetch(&self, plan: &Plan) -> Result<()> {
        let (key, mut fetched) = (format!("{plan:?}"), self.fetched.lock().await);
        if let Some((_, result)) = fetched.iter().find(|(known, _)| *known == key) {
            return result.clone();
        }
        let result = fetch(plan, Check::Quick).await;
        fetched.push((key, result.clone()));
        result
    }
}

/// Runs the cases, the slowest first, and gives their outcomes in the cases' own order.
pub async fn run(cases: &[Case], options: &Options, progress: &dyn Progress) -> Vec<Outcome> {
    // What cannot be removed now does not stand in this run's way, and `podmire clean` reports it.
    let clean = cluster::blocking(|| cluster::state::clean(false));
    options.stop.run_until_cancelled(clean).await;
    let slots = Slots {
        alive: Semaphore::new(options.jobs + 1),
        starting: Semaphore::new(cores()),
        running: Semaphore::new(options.jobs),
        fetched: tokio::sync::Mutex::default(),
    };
    let mut order: Vec<(usize, &Case)> = cases.iter().enumerate().collect();
    order.sort_by_key(|(_, case)| (case.round, std::cmp::Reverse(case.weight())));
    let each = order
        .iter()
        .map(|(at, case)| one(case, options, &slots, progress).map(|outcome| (*at, outcome)));
    let mut outcomes = futures::future::join_all(each).await;
    outcomes.sort_by_key(|(at, _)| *at);
    outcomes.into_iter().map(|(_, outcome)| outcome).collect()
}

async fn one(case: &Case, options: &Options, slots: &Slots, progress: &dyn Progress) -> Outcome {
    let scenario = &case.scenario;
    let detail = Detail {
        id: case.id.clone(),
        summary: scenario.summary.clone(),
        tags: scenario.tags.clone(),
        round: case.round,
        ..Detail::default()
    };
    let mut outcome = Outcome {
        scenario: scenario.name.clone(),
        cluster: case.plan.stack.clone(),
        detail,
        ..Outcome::default()
    };
    let mut session: Option<Session> = None;
    if let Some(why) = &case.skipped {
        (outcome.verdict, outcome.reason) = (Verdict::Skipped, Some(why.clone()));
    } else {
        let attempt = attempt(case, options, slots, progress, &mut outcome, &mut session);
        let attempt = std::panic::AssertUnwindSafe(attempt).catch_unwind();
        let trouble = match options.stop.run_until_cancelled(attempt).await {
            Some(Ok(result)) => result.err(),
            Some(Err(_)) => Some(Error::inconclusive("podmire panicked")),
            None => Some(Error::inconclusive("the run was interrupted")),
        };
        trouble.inspect(|error| outcome.spoil(error));
    }
    remove(&mut session).await;
    progress.ended(&outcome);
    outcome
}

/// Removes a cluster off the async threads, so that other cases go on meanwhile.
async fn remove(session: &mut Option<Session>) {
    let session = session.take();
    tokio::task::spawn_blocking(move || drop(session))
        .await
        .ok();
}

async fn attempt(
    case: &Case,
    options: &Options,
    slots: &Slots,
    progress: &dyn Progress,
    outcome: &mut Outcome,
    session: &mut Option<Session>,
) -> Result<()> {
    let weight = if case.plan.stack.provider == Provider::Kind {
        WEIGHT_OF_KIND * case.plan.nodes
    } else {
        1
    };
    let share = |all: usize| u32::try_from(weight.min(all)).unwrap_or(1);
    slots.fetch(&case.plan).await?;
    let _alive = slots.alive.acquire_many(share(options.jobs)).await;
    let start = async {
        let _starting = slots.starting.acquire_many(share(cores())).await;
        progress.doing(case, "starting a cluster");
        let began = Instant::now();
        let cluster = Running::start(&case.plan).await?;
        progress.doing(case, "waiting for its turn");
        anyhow::Ok((cluster, began.elapsed()))
    };
    let turn = slots
        .running
        .acquire_many(share(options.jobs))
        .map(|permit| anyhow::Ok((permit, Instant::now())));
    let ((cluster, started_in), (running, since)): ((Running, Duration), _) =
        futures::try_join!(start, turn)?;
    outcome.cluster_ready_s = Some(rounded(cluster.ready_after.as_secs_f64()));
    outcome.detail.cluster_wait_s = Some(rounded(since.elapsed().as_secs_f64()));

    let began = Instant::now();
    let live = session.insert(Session::new(
        cluster,
        options.seed.wrapping_add((case.round as u64 - 1) << 32),
    ));
    Run::new(case, live, options, outcome)
        .complete(progress)
        .await;
    outcome.duration_s = rounded((started_in + began.elapsed()).as_secs_f64());
    if options.keep {
        live.cluster.state.keep()?;
        outcome.detail.kept = Some(live.cluster.state.directions());
    }
    drop(running);
    remove(session).await;
    Ok(())
}
