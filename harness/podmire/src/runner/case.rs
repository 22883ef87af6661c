//! One case on its cluster: steps, hits, recovery, audit, verdict.

use std::path::Path;

use super::audit::Baseline;
use super::evidence::Evidence;
use super::outcome::{FaultOutcome, StepOutcome, rounded};
use super::schedule::{Options, Progress};
use super::timeline::Clock;
use super::{Outcome, Session, Verdict, host_tools, versions};
use crate::cluster::status;
use crate::diagnosis::Diagnosis;
use crate::scenario::step::Step;
use crate::scenario::{Case, Numbered};
use crate::{Error, ErrorKind, Result, settings};

/// How long a cluster gets to become healthy when no step has waited for that.
const RECOVERY_SECONDS: u64 = 60;

/// A case under way.
pub struct Run<'a> {
    pub case: &'a Case,
    pub session: &'a Session,
    pub options: &'a Options,
    pub outcome: &'a mut Outcome,
    clock: Clock,
    /// The evidence of the first `diagnose` step that confirmed a cause, and its diagnosis.
    confirmed: Option<(Evidence, Diagnosis)>,
    /// The evidence when the last step had been taken, and its diagnosis.
    last: Option<(Evidence, Diagnosis)>,
}

impl Outcome {
    /// The case did not pass. Trouble in the harness never counts as a failure.
    pub(super) fn spoil(&mut self, error: &Error) {
        self.verdict = if error.kind() == ErrorKind::Failed {
            Verdict::Fail
        } else {
            Verdict::Inconclusive
        };
        self.reason = Some(error.to_string());
    }
}

impl<'a> Run<'a> {
    pub fn new(
        case: &'a Case,
        session: &'a Session,
        options: &'a Options,
        outcome: &'a mut Outcome,
    ) -> Self {
        Self {
            case,
            session,
            options,
            outcome,
            clock: Clock::start(),
            confirmed: None,
            last: None,
        }
    }

    pub async fn complete(mut self, progress: &dyn Progress) {
        let cluster = &self.session.cluster;
        let ended = tokio::select! {
            ended = self.try_it(progress) => ended,
            () = cluster.until_a_node_dies() => Err(Error::inconclusive(format!("the node died\n{}", cluster.state.console()).trim())),
        };
        self.outcome.detail.timeline = self.clock.timeline(cluster).await;
        let passed = ended.is_ok();
        match self.save(passed).map_err(Error::from).and(ended) {
            Ok(()) => self.outcome.verdict = Verdict::Pass,
            Err(error) => self.outcome.spoil(&error),
        }
    }

    async fn try_it(&mut self, progress: &dyn Progress) -> Result<()> {
        let (cluster, scenario) = (&self.session.cluster, &self.case.scenario);
        for image in &scenario.images {
            host_tools::load(cluster, image).await?;
        }
        let (versions, baseline) =
            futures::try_join!(versions::stated(cluster), Baseline::take(cluster))?;
        self.outcome.detail.versions = versions;
        self.clock = Clock::start();
        let stepped = self.take_steps(progress).await;
        self.last = self.session.diagnose().await.ok();
        self.count_hits(&stepped).await?;
        stepped?;
        if self.options.keep {
            return Ok(());
        }
        progress.doing(self.case, "recovery and audit");
        self.recover().await?;
        self.outcome.detail.leaks = baseline.audit(cluster, &scenario.leaks).await?;
        let leaks = self
            .outcome
            .detail
            .leaks
            .iter()
            .filter(|leak| !scenario.leaks.contains(&leak.kind));
        let leaks: String = leaks
            .map(|leak| {
                format!(
                    "\n  {} {} on {}",
                    serde_json::json!(leak.kind),
                    leak.name,
                    leak.node
                )
            })
            .collect();
        if leaks.is_empty() {
            return Ok(());
        }
        self.last = self.session.diagnose().await.ok();
        Err(Error::failed(format!(
            "the audit found leaks:{}",
            leaks.replace('"', "")
        )))
    }

    async fn take_steps(&mut self, progress: &dyn Progress) -> Result<()> {
        let scenario = &self.case.scenario;
        for Numbered {
            number,
            line,
            text,
            step,
        } in &scenario.steps
        {
            progress.doing(
                self.case,
                &format!("{number}/{} {text}", scenario.steps.len()),
            );
            let began_s = self.clock.now();
            let taken = self.take(step).await;
            let took_s = rounded(self.clock.now() - began_s);
            let text = crate::diagnosis::redact(text).into_owned();
            let place = format!("step {number} ({}:{line}), {text}", scenario.source);
            self.outcome.detail.steps.push(StepOutcome {
                number: *number,
                line: *line,
                text,
                began_s,
                took_s,
            });
            if let Err(error) = taken {
                self.outcome.detail.failed_step = Some(*number);
                return Err(error.about(&place));
            }
        }
        Ok(())
    }

    /// Takes a step, and notes what the report needs of it.
    async fn take(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Inject(_) | Step::Heal(_) if self.options.no_faults => return Ok(()),
            Step::Heal(id) => return self.heal(id).await,
            _ => {}
        }
        let diagnosed = self.session.take(step).await?;
        match step {
            Step::Inject(inject) => {
                let (id, fault, injected_s) =
                    (inject.id.clone(), inject.kind.to_owned(), self.clock.now());
                self.outcome.faults.push(FaultOutcome {
                    id,
                    fault,
                    hits: 0,
                    injected_s,
                    healed_s: None,
                });
            }
            Step::Diagnose(verdict) if verdict.cause.is_some() => {
                let causes = verdict.cause.iter().chain(&verdict.consequences);
                let new: Vec<_> = causes
                    .filter(|cause| !self.outcome.causes.contains(cause))
                    .collect();
                self.outcome.causes.extend(new);
                self.confirmed = self.confirmed.take().or(diagnosed);
            }
            _ => {}
        }
        Ok(())
    }

    async fn heal(&mut self, id: &str) -> Result<()> {
        let now = self.clock.now();
        for fault in self
            .outcome
            .faults
            .iter_mut()
            .filter(|fault| fault.id == id)
        {
            fault.healed_s.get_or_insert(now);
        }
        self.session.heal(id).await
    }

    /// A fault that was never hit makes the case inconclusive, however its steps went.
    async fn count_hits(&mut self, stepped: &Result<()>) -> Result<()> {
        let hits = self.session.hits().await?;
        for fault in &mut self.outcome.faults {
            fault.hits = hits.get(&fault.id).copied().unwrap_or(0);
        }
        let idle = self.outcome.faults.iter().find(|fault| fault.hits == 0);
        let Some(idle) = idle.filter(|_| !self.options.idle_faults) else {
            return Ok(());
        };
        let then = stepped
            .as_ref()
            .err()
            .map(|error| format!("\nand then {error}"))
            .unwrap_or_default();
        Err(Error::inconclusive(format!(
            "the fault `{}` was never hit: nothing that it aims at happened while it was active{then}",
            idle.id
        )))
    }

    /// Heals what the steps left active, and measures the time from the last heal to health.
    async fn recover(&mut self) -> Result<()> {
        for fault in self
            .outcome
            .faults
            .clone()
            .iter()
            .filter(|fault| fault.healed_s.is_none())
        {
            self.heal(&fault.id).await?;
        }
        let Some(healed) = self
            .outcome
            .faults
            .iter()
            .filter_map(|fault| fault.healed_s)
            .max_by(f64::total_cmp)
        else {
            return Ok(());
        };
        // A cluster can look healthy and still lack what the fault held back, such as a new revision.
        let steps = self
            .case
            .scenario
            .steps
            .iter()
            .zip(&self.outcome.detail.steps);
        let awaited =
            steps
                .filter(|(_, taken)| taken.began_s >= healed)
                .find_map(|(numbered, taken)| match &numbered.step {
                    // With no `within`, a step waits for nothing: it may assert that the harm lasts.
                    Step::Expect(expect) if expect.within.is_some() => Some(
                        taken.began_s + taken.took_s
                            - expect.lasts.unwrap_or_default().as_secs_f64(),
                    ),
                    _ => None,
                });
        let (cluster, from) = (&self.session.cluster, awaited.unwrap_or(healed));
        if self.clock.first_healthy(cluster, from).is_none() {
            let limit = settings::seconds(RECOVERY_SECONDS);
            let healthy = tokio::time::timeout(limit, cluster.observer.until(status::is_healthy));
            // A scenario may leave a broken pod on purpose, and then there is no time to give.
            if healthy.await.is_err()
                && let Some(node) = status::ailing_node(&cluster.observer.now())
            {
                self.last = self.session.diagnose().await.ok();
                let limit = humantime::format_duration(limit);
                return Err(Error::failed(format!(
                    "the node did not recover within {limit}: {node}"
                )));
            }
        }
        self.outcome.detail.recovery_s = self
            .clock
            .first_healthy(cluster, from)
            .map(|at| rounded(at - healed));
        Ok(())
    }

    /// `evidence` is what the verdict rests on: the confirmed diagnosis, or else the end.
    fn save(&mut self, passed: bool) -> anyhow::Result<()> {
        let folder = self.options.out.join(&self.case.id);
        let (main, other) = match passed && self.confirmed.is_some() {
            true => (self.confirmed.take(), ("at-the-end", self.last.take())),
            false => (self.last.take(), ("at-diagnosis", self.confirmed.take())),
        };
        if let (name, Some((evidence, _))) = other {
            evidence.save(&folder.join(name))?;
        }
        if let Some((evidence, diagnosis)) = main {
            evidence.save(&folder.join("evidence"))?;
            self.outcome.evidence = Some(
                Path::new(&self.case.id)
                    .join("evidence")
                    .display()
                    .to_string(),
            );
            self.outcome.detail.diagnosis = Some(diagnosis);
        }
        Ok(())
    }
}
