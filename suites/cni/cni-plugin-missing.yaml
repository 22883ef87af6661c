schema: 1
name: cni-plugin-missing
summary: The configuration names a plugin that is not installed
tags: [cni]
requires:
  engine: containerd
  why: CRI-O reports a missing configuration instead
steps:
  - inject: {id: gone, fault: cni-plugin-missing}
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: failed to find plugin, within: 40s}
  - diagnose: {cause: cni-plugin-missing, within: 20s}
  - heal: gone
  - expect: {pod: web, is: Ready, within: 60s}
