schema: 1
name: slow-cri-request
summary: RunPodSandbox is held before the engine sees it, so no log says where the time went
tags: [cri]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
steps:
  - inject: {id: held, fault: cri, call: RunPodSandbox, delay: 60s, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: DeadlineExceeded, within: 40s}
  - diagnose: {cause: sandbox-timeout, within: 20s}
  - heal: held
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
