schema: 1
name: busy-netns
summary: A pod sticks in Terminating while its network namespace cannot be removed
tags: [smoke, teardown, lookalike]
requires:
  engine: containerd
  why: CRI-O leaks a busy namespace, which busy-netns-on-crio shows
steps:
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - inject: {id: pin, fault: netns-busy, pod: web}
  - delete: {pod: web}
  - delete: {pod: neighbour}
  - expect: {pod: neighbour, is: Gone, within: 30s}
  - expect: {pod: web, event: FailedKillPod, contains: device or resource busy, at-least: 2, within: 40s}
  - expect: {held: netns, new: true, at-least: 1, for: 1s}
  - diagnose: {cause: netns-busy, within: 20s}
  - heal: pin
  - expect: {pod: web, is: Gone, within: 40s}
  # The audit then looks for its namespace.
