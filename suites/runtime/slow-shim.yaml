schema: 1
name: slow-shim
summary: containerd's shim takes too long to start
tags: [runtime]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
requires:
  engine: containerd
  why: CRI-O has no shim
steps:
  - inject: {id: slow, fault: shim, delay: 60s, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: DeadlineExceeded, within: 40s}
  - diagnose: {cause: runtime-slow, within: 20s}
  - heal: slow
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
