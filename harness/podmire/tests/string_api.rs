//! A test in the string forms of the API. Never change it: such tests must keep working.

use podmire::{Cause, Cluster, Expect, Fault, State};
use std::time::Duration;

#[rstest::rstest]
#[tokio::test]
async fn a_slow_cni_is_named(#[values("bridge", "ptp")] cni: &str) -> podmire::Result<()> {
    let minute = Duration::from_secs(60);
    let cluster = Cluster::builder().set("cni", cni);
    let cluster = cluster
        .kubelet("runtimeRequestTimeout", "5s")
        .start()
        .await?;

    let slow = Fault::new("cni").set("call", "ADD").delay(minute);
    let slow = cluster.inject(slow.pod("web")).await?;
    cluster.apply(include_str!("../manifests/web.yaml")).await?;
    cluster.expect_cause(Cause::CniTimeout, minute).await?;
    assert!(slow.hits().await? > 0);

    slow.heal().await?;
    cluster.expect(Expect::pod("web").is(State::Ready)).await
}
