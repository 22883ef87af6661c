use podmire::{Call, Cause, Cluster, Cni, Expect, Fault, State};
use std::time::Duration;

#[tokio::test]
async fn a_slow_cni_is_named() -> podmire::Result<()> {
    let minute = Duration::from_secs(60);
    let cluster = Cluster::builder()
        .cni(Cni::Ptp)
        .kubelet("runtimeRequestTimeout", "5s")
        .start()
        .await?;

    let slow = Fault::cni(Call::Add).delay(minute).pod("web");
    let slow = cluster.inject(slow).await?;
    cluster.apply(include_str!("../manifests/web.yaml")).await?;
    cluster.expect_cause(Cause::CniTimeout, minute).await?;

    slow.heal().await?;
    cluster.expect(Expect::pod("web").is(State::Ready)).await?;
    cluster.finish().await // was the fault hit, did all recover, did anything leak?
}
