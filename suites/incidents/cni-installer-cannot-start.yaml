schema: 1
name: cni-installer-cannot-start
summary: runc init dies, so the CNI is never installed, and the node blames the CNI
tags: [incident, installers, runtime]
requires:
  cni: bridge
  engine: containerd
  why: once CRI-O has had a network, it never says that it has none
steps:
  # A new node has no network until its installer has run.
  - run: {node: "*", command: [rm, /etc/cni/net.d/10-pods.conflist]}
  - expect: {node: "*", is: NotReady, within: 40s}
  - inject: {id: broken, fault: oci-init-killed}
  - apply: ../../manifests/cni-installer.yaml
  - expect: {label: app=cni-installer, event: FailedCreatePodSandBox, within: 40s}
  - expect: {node: "*", is: NotReady, for: 2s}
  - diagnose: {cause: oci-init-failed, consequences: [cni-not-initialized], within: 20s}
  - heal: broken
  - expect: {node: "*", is: Ready, within: 90s}
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 40s}
