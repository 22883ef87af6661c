schema: 1
name: slow-cri-reply
summary: The engine creates a container, and its reply never reaches the kubelet
tags: [cri]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
steps:
  - inject: {id: lost, fault: cri, call: CreateContainer, phase: reply, hang: true, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: Failed, contains: context deadline exceeded, within: 40s}
  - diagnose: {cause: runtime-slow, within: 20s}
  - heal: lost
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
