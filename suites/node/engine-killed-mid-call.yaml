# The call waits out the pod's grace period, so the kill always meets it at the same point.
schema: 1
name: engine-killed-mid-call
summary: The engine is killed while it stops a container, and the pod goes once it is back
tags: [node]
requires:
  provider: [local, docker, kind]
  why: on k3s the kubelet and the engine end together
steps:
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - inject: {id: kill, fault: service, service: engine, do: kill, during: StopContainer, pod: web, times: 1}
  - delete: {pod: web}
  - expect: {pod: web, event: FailedKillPod, within: 30s}
  - diagnose: {cause: runtime-unavailable, within: 20s}
  - expect: {pod: web, is: Gone, within: 60s}
