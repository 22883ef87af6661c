//! The `diagnose` step.

use std::time::{Duration, Instant};

use super::evidence::Evidence;
use super::session::Session;
use crate::diagnosis::{Diagnosis, Role};
use crate::scenario::step::Verdict;
use crate::{Error, Result, settings};

/// The pause between two diagnoses. Logs cannot be watched.
const POLL: Duration = Duration::from_millis(400);

fn agrees(verdict: &Verdict, diagnosis: &Diagnosis) -> bool {
    let findings = &diagnosis.findings;
    findings.first().map(|first| first.cause) == verdict.cause
        && verdict.consequences.iter().all(|cause| {
            findings
                .iter()
                .any(|f| f.cause == *cause && f.role == Role::Consequence)
        })
        && !findings
            .iter()
            .any(|finding| verdict.without.contains(&finding.cause))
}

impl Session {
    /// Diagnoses the cluster as it is now.
    pub async fn diagnose(&self) -> Result<(Evidence, Diagnosis)> {
        let evidence = Evidence::collect(&self.cluster).await?;
        let diagnosis = evidence.diagnose(&self.cluster).await?;
        Ok((evidence, diagnosis))
    }

    /// Diagnoses until the findings are as the verdict says.
    pub async fn confirm(&self, verdict: &Verdict) -> Result<(Evidence, Diagnosis)> {
        let began = Instant::now();
        loop {
            let (evidence, diagnosis) = self.diagnose().await?;
            if agrees(verdict, &diagnosis) {
                return Ok((evidence, diagnosis));
            }
            if began.elapsed() >= settings::scaled(verdict.within) {
                let each = diagnosis
                    .findings
                    .iter()
                    .map(|f| format!("{} ({:?}, of {})", f.cause, f.role, f.subjects.join(", ")));
                let seen =
                    Some(each.collect::<Vec<String>>().join("; ")).filter(|all| !all.is_empty());
                let seen = seen.unwrap_or_else(|| "no finding".to_owned());
                return Err(Error::failed(format!(
                    "the diagnosis was another\n  seen: {seen}{}",
                    self.explain(None).await
                )));
            }
            tokio::time::sleep(POLL).await;
        }
    }
}
