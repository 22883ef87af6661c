schema: 1
name: registry-untrusted-ca
summary: A pull fails on a registry's private CA, and works once the node trusts it
tags: [images, incident]
requires:
  engine: containerd
  why: CRI-O does not verify a registry on the loopback
steps:
  - inject: {id: untrusted, fault: registry-untrusted}
  - apply: ../../manifests/from-registry.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: Failed, contains: certificate signed by unknown authority, within: 40s}
  - diagnose: {cause: image-pull-untrusted-ca, within: 20s}
  - heal: untrusted
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
