//! `diagnose --live` goes through the proxy that kubectl would take.

mod common;

use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use rstest::rstest;
use serde_json::json;

/// Nothing listens at the server's address, and `PROXY` hangs up once it has been asked.
#[rstest]
#[case::the_environments("0.0.0.0", None, "PROXY", "", true)]
#[case::the_proxy_itself_is_exempt("0.0.0.0", None, "PROXY", "127.0.0.1", true)]
#[case::the_server_is_exempt("0.0.0.0", None, "PROXY", "example.test,0.0.0.0", false)]
#[case::the_server_is_here("127.0.0.1", None, "PROXY", "", false)]
#[case::the_kubeconfigs("127.0.0.1", Some("PROXY"), "", "127.0.0.1", true)]
fn the_proxy_is_asked_where_it_applies(
    #[case] server: &str,
    #[case] own: Option<&str>,
    #[case] general: &str,
    #[case] exempt: &str,
    #[case] is_asked: bool,
) {
    let (proxy, (tell, asked)) = (
        TcpListener::bind("127.0.0.1:0").unwrap(),
        std::sync::mpsc::channel(),
    );
    let address = format!("http://{}", proxy.local_addr().unwrap());
    std::thread::spawn(move || {
        for client in proxy.incoming().flatten() {
            tell.send(BufReader::new(&client).lines().next().unwrap().unwrap())
                .ok();
        }
    });
    let cluster = json!({"server": format!("https://{server}:1"), "insecure-skip-tls-verify": true, "proxy-url": own.map(|_| &address)});
    let kubeconfig = json!({
        "clusters": [{"name": "a", "cluster": cluster}],
        "contexts": [{"name": "a", "context": {"cluster": "a"}}],
        "current-context": "a",
    });
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("config"), kubeconfig.to_string()).unwrap();
    let mut command = common::command(folder.path());
    command
        .args(["diagnose", "--live", "--kubeconfig", "config"])
        .env_clear();
    let ended = common::ended(
        command
            .env("HTTPS_PROXY", general.replace("PROXY", &address))
            .env("NO_PROXY", exempt),
    );
    assert!(
        ended.code == 3 && ended.all.contains("cannot list pods"),
        "{}",
        ended.all
    );
    assert_eq!(
        asked.try_recv().ok(),
        is_asked.then(|| format!("CONNECT {server}:1 HTTP/1.1"))
    );
}
