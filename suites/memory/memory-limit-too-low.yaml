schema: 1
name: memory-limit-too-low
summary: A memory limit leaves no room for the runtime to start the container
tags: [smoke, memory]
steps:
  - inject: {id: tiny, fault: memory-limit, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: web, event: Failed, within: 30s}
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, is: NotReady, for: 1s}
  - diagnose: {cause: memory-limit-too-low, within: 20s}
  - heal: tiny
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
