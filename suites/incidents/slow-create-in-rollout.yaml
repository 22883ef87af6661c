schema: 1
name: slow-create-in-rollout
summary: CreateContainer stalls during a static pod's rollout, and the kubelet's retry finds the name reserved
tags: [incident, runtime]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
requires:
  engine: containerd
  why: it stalls containerd's snapshots; slow-create-on-crio is the same for CRI-O
steps:
  - static-pod: {manifest: ../../manifests/api-revision-1.yaml}
  - expect: {pod: api, label: revision=1, is: Ready, within: 30s}
  - inject: {id: stall, fault: snapshot-stall, for: 40s, pod: api, label: revision=2}
  - static-pod: {manifest: ../../manifests/api-revision-2.yaml}
  - expect: {pod: api, event: Failed, contains: context deadline exceeded, within: 40s}
  - expect: {pod: api, event: Failed, contains: is reserved for, within: 35s}
  - diagnose: {cause: runtime-slow, within: 20s}
  - heal: stall
  - expect: {pod: api, label: revision=2, is: Ready, within: 60s}
