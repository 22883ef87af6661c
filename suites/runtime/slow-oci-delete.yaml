schema: 1
name: slow-oci-delete
summary: The OCI runtime hangs in delete, and the pod stays in Terminating
tags: [runtime, teardown]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
requires:
  engine: containerd
  why: CRI-O reports no failed teardown while the runtime hangs there
steps:
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - inject: {id: hung, fault: oci, call: delete, hang: true, pod: web}
  - delete: {pod: web}
  - expect: {pod: web, event: FailedKillPod, contains: DeadlineExceeded, within: 40s}
  - expect: {pod: web, is: Terminating, for: 1s}
  - diagnose: {cause: runtime-slow, within: 20s}
  - heal: hung
  - expect: {pod: web, is: Gone, within: 60s}
