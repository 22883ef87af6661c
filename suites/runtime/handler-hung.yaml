schema: 1
name: handler-hung
summary: One handler's shim never answers, while an ordinary pod runs on the same node
tags: [runtime, incident, lookalike]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
steps:
  - inject: {id: hung, fault: handler, handler: sandboxed, state: hung}
  - apply: ../../manifests/sandboxed.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: DeadlineExceeded, within: 40s}
  - diagnose: {cause: runtime-handler-hung, within: 20s}
  - heal: hung
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
