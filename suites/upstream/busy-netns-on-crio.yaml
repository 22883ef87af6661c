schema: 1
name: busy-netns-on-crio
summary: CRI-O tries once to remove a busy network namespace, and then lets the pod go and leaks it
tags: [teardown, upstream]
cluster: {engine: crio}
requires: {engine: crio}
leaks: [netns]
steps:
  - apply: ../../manifests/web.yaml
  - expect: {pod: web, is: Ready, within: 30s}
  - inject: {id: pin, fault: netns-busy, pod: web}
  - delete: {pod: web}
  - expect: {pod: web, event: FailedKillPod, contains: device or resource busy, within: 40s}
  - diagnose: {cause: netns-busy, within: 20s}
  - expect: {pod: web, is: Gone, within: 40s}
  - heal: pin
  - expect: {held: netns, new: true, count: 1, for: 5s}
