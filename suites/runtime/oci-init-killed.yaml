schema: 1
name: oci-init-killed
summary: runc init is killed before the runtime can talk to it
tags: [runtime]
requires: {runtime: runc}
steps:
  - inject: {id: killed, fault: oci-init-killed, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: bootstrap data to pipe, within: 40s}
  - diagnose: {cause: oci-init-failed, within: 20s}
  - heal: killed
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
