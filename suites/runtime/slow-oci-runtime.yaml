schema: 1
name: slow-oci-runtime
summary: The OCI runtime takes too long to start a sandbox
tags: [runtime, lookalike]
cluster:
  kubelet: {runtimeRequestTimeout: 5s}
steps:
  - inject: {id: slow, fault: oci, call: start, delay: 60s, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: DeadlineExceeded, within: 40s}
  - diagnose: {cause: runtime-slow, within: 20s}
  - heal: slow
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
