schema: 1
name: cri-unavailable
summary: The connection to the engine breaks while a sandbox is being asked for
tags: [cri]
steps:
  - inject: {id: held, fault: cri, call: RunPodSandbox, hang: true, pod: web, times: 1}
  - apply: ../../manifests/web.yaml
  - expect: {fault: held, within: 30s}
  - inject: {id: down, fault: service, service: engine, do: stop}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: code = Unavailable, within: 40s}
  - diagnose: {cause: runtime-unavailable, within: 20s}
  - heal: held
  - heal: down
  - expect: {pod: web, is: Ready, within: 60s}
