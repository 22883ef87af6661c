schema: 1
name: oci-create-error
summary: The OCI runtime fails to create a container
tags: [runtime]
steps:
  - inject: {id: broken, fault: oci, call: create, error: the device is not ready, pod: web, container: server}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: Failed, contains: the device is not ready, within: 40s}
  - diagnose: {cause: oci-init-failed, within: 20s}
  - heal: broken
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
