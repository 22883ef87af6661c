schema: 1
name: cni-check-error
summary: The plugin fails CHECK, which CRI-O calls after each ADD
tags: [cni]
requires: {engine: crio}
steps:
  - inject: {id: broken, fault: cni, call: CHECK, error: the endpoint has no route, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: the endpoint has no route, within: 40s}
  - diagnose: {cause: cni-plugin-failed, within: 20s}
  - heal: broken
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
