schema: 1
name: sandbox-image-gone
summary: The sandbox image is removed, and cannot be pulled again
tags: [images]
requires:
  engine: containerd
  why: CRI-O would pull it again from the node's registry
steps:
  - inject: {id: gone, fault: sandbox-image-gone}
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: sandbox image, within: 40s}
  - diagnose: {cause: sandbox-image-unavailable, within: 20s}
  - heal: gone
  - expect: {pod: web, is: Ready, within: 60s}
