schema: 1
name: engine-down
summary: The engine is stopped, the node turns NotReady, and running pods outlive it
tags: [node]
requires:
  provider: [local, docker, kind]
  why: on k3s the kubelet ends with it
steps:
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - inject: {id: down, fault: service, service: engine, do: stop}
  - expect: {node: "*", is: NotReady, within: 60s}
  - diagnose: {cause: runtime-unavailable, within: 20s}
  - heal: down
  - expect: {node: "*", is: Ready, within: 60s}
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {kind: Pod, name: web, jsonpath: ".status.containerStatuses[0].restartCount", equals: 0}
