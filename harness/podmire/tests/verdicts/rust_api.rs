//! A test in Rust is judged as a scenario is.

use std::path::Path;

use podmire::{Call, Cluster, Delete, ErrorKind, Expect, Fault, Result, Run, State};
use serde_json::Value;

const WEB: &str = include_str!("../../manifests/web.yaml");

/// Checks the error of `finish`, and that the report and evidence in `out` agree with it.
async fn assert_ends(cluster: Cluster, out: &Path, kind: ErrorKind, why: &str) {
    let error = cluster.finish().await.unwrap_err();
    assert!(
        error.kind() == kind && error.to_string().contains(why),
        "{error:?}"
    );
    let report: Value =
        serde_json::from_slice(&std::fs::read(out.join("report.json")).unwrap()).unwrap();
    let case = &report["cases"][0];
    assert_eq!(
        case["verdict"],
        if kind == ErrorKind::Failed {
            "fail"
        } else {
            "inconclusive"
        }
    );
    assert!(case["reason"].as_str().unwrap().contains(why));
    assert!(
        out.join(case["evidence"].as_str().unwrap())
            .join("nodes/node/kubelet.log")
            .exists()
    );
}

async fn unhit(out: &Path) -> Result<()> {
    let cluster = Cluster::builder().out(out).start().await?;
    let fault = cluster
        .inject(Fault::cni(Call::Add).hang().pod("wbe").id("typo"))
        .await?;
    cluster.apply(WEB).await?;
    cluster.expect(Expect::pod("web").is(State::Ready)).await?;
    drop(fault);
    assert_ends(
        cluster,
        out,
        ErrorKind::Inconclusive,
        "the fault `typo` was never hit",
    )
    .await;
    Ok(())
}

async fn leaky(out: &Path) -> Result<()> {
    let cluster = Cluster::builder().out(out).start().await?;
    cluster.apply(WEB).await?;
    cluster.expect(Expect::pod("web").is(State::Ready)).await?;
    cluster
        .run(Run::new(&["sh", "-c", "kill -STOP $(pidof kubelet)"]).node("*"))
        .await?;
    cluster.delete(Delete::pod("web").grace(0)).await?;
    assert_ends(cluster, out, ErrorKind::Failed, "the audit found leaks").await;
    Ok(())
}

/// Its one chance to start is spoilt.
async fn unrecovered(out: &Path) -> Result<()> {
    let cluster = Cluster::builder().out(out).start().await?;
    let fault = cluster.inject(Fault::memory_limit().pod("web")).await?;
    cluster
        .apply(&WEB.replace("spec:", "spec:\n  restartPolicy: Never"))
        .await?;
    cluster
        .expect(Expect::pod("web").is(State::StartError))
        .await?;
    fault.heal().await?;
    drop(fault);
    assert_ends(cluster, out, ErrorKind::Failed, "a pod did not recover").await;
    Ok(())
}

async fn failed_step() -> Result<()> {
    let cluster = Cluster::builder().start().await?;
    let error = cluster
        .run(Run::new(&["false"]))
        .await
        .unwrap_err()
        .to_string();
    let (_, folder) = error.rsplit_once("report and evidence: ").unwrap();
    assert!(Path::new(folder).join("index.html").exists(), "{error}");
    std::fs::remove_dir_all(folder).unwrap();
    // To overlook a failure does not undo it.
    let error = cluster.finish().await.unwrap_err().to_string();
    std::fs::remove_dir_all(error.rsplit_once(": ").unwrap().1).unwrap();
    assert!(error.starts_with("step 1, run:"), "{error}");
    Ok(())
}

/// They mostly wait, so they run side by side.
#[tokio::test(flavor = "multi_thread")]
async fn an_unhit_fault_a_leak_a_pod_that_never_recovers_and_a_failed_step_are_no_pass()
-> Result<()> {
    let [a, b, c] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    futures::try_join!(
        unhit(a.path()),
        leaky(b.path()),
        unrecovered(c.path()),
        failed_step()
    )
    .map(drop)
}
