schema: 1
name: handler-no-binary
summary: A handler is configured, and its binary is not there
tags: [runtime]
requires:
  engine: containerd
  why: CRI-O then says only "exit status 1"
steps:
  - inject: {id: gone, fault: handler, handler: sandboxed, state: no-binary}
  - apply: ../../manifests/sandboxed.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: no such file, within: 40s}
  - diagnose: {cause: runtime-handler-missing, within: 20s}
  - heal: gone
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
