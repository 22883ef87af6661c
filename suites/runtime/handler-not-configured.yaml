schema: 1
name: handler-not-configured
summary: A RuntimeClass names a handler that the engine does not have, which is no timeout
tags: [runtime, incident]
steps:
  - inject: {id: unknown, fault: handler, handler: sandboxed, state: not-configured}
  - apply: ../../manifests/sandboxed.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: sandboxed, within: 40s}
  - diagnose: {cause: runtime-handler-missing, within: 20s}
  - heal: unknown
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
