# The call is held first, so that the kill always meets it at the same place.
schema: 1
name: kubelet-killed-in-sandbox
summary: The kubelet is killed in the middle of RunPodSandbox, and the next one starts the pod
tags: [node]
requires:
  provider: [local, docker, kind]
  why: on k3s the kubelet and the engine end together
steps:
  - inject: {id: held, fault: cni, call: ADD, hang: true, pod: web, times: 1}
  - apply: ../../manifests/web.yaml
  - expect: {fault: held, within: 30s}
  - inject: {id: kill, fault: service, service: kubelet, do: kill}
  - expect: {log: kubelet, contains: Started kubelet, count: 2, within: 40s}
  - heal: held
  - expect: {pod: web, is: Ready, within: 90s}
