schema: 1
name: cni-crash
summary: The plugin dies with no output, which is no timeout
tags: [cni]
requires:
  engine: containerd
  why: in CRI-O's words, diagnosis takes a plugin that crashed for one that timed out
steps:
  - inject: {id: crash, fault: cni, call: ADD, kill: true, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: no error message, within: 40s}
  - diagnose: {cause: cni-plugin-failed, within: 20s}
  - heal: crash
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
