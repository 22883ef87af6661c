schema: 1
name: cni-installer-dies
summary: The CNI installer dies halfway through its configuration, and the node stays NotReady
tags: [installers, cni]
requires:
  cni: bridge
  engine: containerd
  why: once CRI-O has had a network, it never says that it has none
steps:
  # A new node has no network until its installer has run.
  - run: {node: "*", command: [rm, /etc/cni/net.d/10-pods.conflist]}
  - expect: {node: "*", is: NotReady, within: 40s}
  - inject: {id: broken, fault: installer, how: halfway, container: install-cni}
  - apply: ../../manifests/cni-installer.yaml
  - expect: {label: app=cni-installer, restarts: 1, within: 40s}
  - expect: {node: "*", is: NotReady, for: 2s}
  - diagnose: {cause: installer-failed, consequences: [cni-not-initialized], within: 20s}
  - heal: broken
  - expect: {node: "*", is: Ready, within: 90s}
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 40s}
