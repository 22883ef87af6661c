# A kill that is timed lands anywhere in RunPodSandbox, and containerd leaks at some of those places:
# see docs/upstream.md. So the call is held at a known place first.
schema: 1
name: engine-killed-in-sandbox
summary: The engine is killed in the middle of RunPodSandbox, and the pod still starts
tags: [node]
requires:
  provider: [local, docker, kind]
  why: on k3s the kubelet and the engine end together
steps:
  - inject: {id: held, fault: oci, call: create, hang: true, pod: web, times: 1}
  - apply: ../../manifests/web.yaml
  - expect: {fault: held, within: 30s}
  - inject: {id: kill, fault: service, service: engine, do: kill}
  - heal: held
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: code = Unavailable, within: 30s}
  - diagnose: {cause: runtime-unavailable, within: 20s}
  - expect: {pod: web, is: Ready, within: 90s}
