//! `within` is "becomes true by"; `for` is "stays true throughout".

use std::time::Duration;

use anyhow::Context;
use futures::{Stream, StreamExt};
use tokio::time::{Instant, timeout_at};

use super::Session;
use super::look::Look;
use crate::scenario::condition::Expectation;
use crate::{Error, Result, settings};

/// How a run of looks fell short, if it did.
async fn shortfall(
    mut looks: impl Stream<Item = anyhow::Result<Look>> + Unpin,
    within: Option<Duration>,
    lasts: Option<Duration>,
) -> anyhow::Result<Option<String>> {
    let began = Instant::now();
    let lost = "the cluster can no longer be watched";
    let first = tokio::time::timeout(
        within.unwrap_or_default() + settings::seconds(60),
        looks.next(),
    );
    let mut look = first.await.context(lost)?.context(lost)??;
    while !look.holds {
        let Some(within) = within else {
            return Ok(Some(format!("it did not hold\n  seen: {}", look.seen)));
        };
        match timeout_at(began + within, looks.next()).await {
            Ok(next) => look = next.context(lost)??,
            Err(_) => {
                return Ok(Some(format!(
                    "it did not hold within {}\n  seen: {}",
                    humantime::format_duration(within),
                    look.seen
                )));
            }
        }
    }
    let held = Instant::now();
    while let Some(lasts) = lasts
        && let Ok(next) = timeout_at(held + lasts, looks.next()).await
    {
        let look = next.context(lost)??;
        if !look.holds {
            return Ok(Some(format!(
                "it held for only {:.1}s\n  seen: {}",
                held.elapsed().as_secs_f64(),
                look.seen
            )));
        }
    }
    Ok(None)
}

impl Session {
    pub async fn expect(&self, expectation: &Expectation) -> Result<()> {
        let Expectation {
            condition,
            within,
            lasts,
        } = expectation;
        match shortfall(
            self.looks(condition).await?,
            within.map(settings::scaled),
            *lasts,
        )
        .await?
        {
            None => Ok(()),
            Some(how) => Err(Error::failed(format!(
                "{how}{}",
                self.explain(Some(condition)).await
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks that hold or not, a second apart, on a clock that the test controls.
    async fn verdict(looks: &[bool], within: Option<u64>, lasts: Option<u64>) -> Option<String> {
        let each = futures::stream::iter(looks.iter().enumerate()).then(async |(at, holds)| {
            tokio::time::sleep(Duration::from_secs(u64::from(at > 0))).await;
            Ok(Look {
                holds: *holds,
                seen: format!("look {at}"),
            })
        });
        let seconds = |s: u64| Duration::from_millis(s * 1000 + 500);
        shortfall(
            Box::pin(each.chain(futures::stream::pending())),
            within.map(seconds),
            lasts.map(seconds),
        )
        .await
        .unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn within_waits_and_no_longer() {
        assert_eq!(verdict(&[false, false, true], Some(2), None).await, None);
        assert!(
            verdict(&[false, false, true], Some(1), None)
                .await
                .unwrap()
                .contains("look 1")
        );
    }

    #[tokio::test(start_paused = true)]
    async fn for_allows_no_flicker_and_no_late_start() {
        assert_eq!(verdict(&[true, true], None, Some(5)).await, None);
        assert!(
            verdict(&[true, false, true], None, Some(5))
                .await
                .unwrap()
                .contains("only 1.0s")
        );
        assert!(verdict(&[false, true], None, Some(5)).await.is_some());
        assert_eq!(verdict(&[false, true], Some(2), Some(5)).await, None);
    }
}
