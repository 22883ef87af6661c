schema: 1
name: cgroup-driver-mismatch
summary: containerd uses the systemd cgroup driver, and the kubelet does not
tags: [runtime]
requires:
  engine: containerd
  runtime: runc
  why: it edits containerd's options for runc
steps:
  - inject: {id: flip, fault: cgroup-driver}
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: systemd, within: 40s}
  - diagnose: {cause: cgroup-driver-mismatch, within: 20s}
  - heal: flip
  - expect: {pod: web, is: Ready, within: 60s}
