schema: 1
name: static-pod-stranded
summary: After one failed teardown an old kubelet never starts a static pod's new revision, until it is restarted
tags: [incident, teardown, upstream]
cluster: {kubernetes: 1.25.3}
# CRI-O would also leak the namespace.
requires: {kubernetes: 1.25.3, engine: containerd}
steps:
  - static-pod: {manifest: ../../manifests/api-revision-1.yaml}
  - expect: {pod: api, label: revision=1, is: Ready, within: 30s}
  - inject: {id: pin, fault: netns-busy, pod: api, label: revision=1}
  - static-pod: {manifest: ../../manifests/api-revision-2.yaml}
  - expect: {log: kubelet, contains: device or resource busy, within: 40s}
  - heal: pin
  # A kubelet that tries again has done so after 15 s.
  - expect: {pod: api, label: revision=2, is: Ready, count: 0, for: 40s}
  - diagnose: {cause: netns-busy, consequences: [static-pod-stuck], within: 40s}
  - restart: kubelet
  - expect: {pod: api, label: revision=2, is: Ready, within: 45s}
