schema: 1
name: cni-config-missing
summary: The node loses its CNI configuration and turns NotReady
tags: [cni]
requires:
  engine: containerd
  why: once CRI-O has had a network, it never says that it has none
steps:
  - inject: {id: config, fault: cni-config, state: missing}
  - expect: {node: "*", is: NotReady, within: 40s}
  - apply: ../../manifests/web.yaml
  - diagnose: {cause: cni-not-initialized, within: 20s}
  - heal: config
  - expect: {node: "*", is: Ready, within: 40s}
  - expect: {pod: web, is: Ready, within: 40s}
