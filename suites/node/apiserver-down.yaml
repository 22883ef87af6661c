schema: 1
name: apiserver-down
summary: With the API server down a static pod still starts, and nothing on the node is blamed
tags: [node]
requires:
  provider: [local, docker, kind]
  why: on k3s the kubelet ends with it
steps:
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - inject: {id: down, fault: service, service: apiserver, do: stop}
  - static-pod: {manifest: ../../manifests/api-revision-1.yaml}
  # Nothing can be watched meanwhile, so these ask the node.
  - expect: {log: kubelet, contains: Failed creating a mirror pod, within: 30s}
  - expect: {held: sandbox, new: true, at-least: 2, within: 40s, for: 3s}
  - heal: down
  - expect: {pod: api, is: Ready, within: 120s}
  - expect: {kind: Pod, name: web, jsonpath: ".status.containerStatuses[0].restartCount", equals: 0}
  - diagnose: {cause: none}
