schema: 1
name: cni-add-error
summary: The plugin fails ADD with an error of its own
tags: [cni]
steps:
  - inject: {id: broken, fault: cni, call: ADD, error: cannot program the data path, pod: web}
  - apply: ../../manifests/web.yaml
  - apply: ../../manifests/neighbour.yaml
  - expect: {pod: neighbour, is: Ready, within: 30s}
  - expect: {pod: web, event: FailedCreatePodSandBox, contains: cannot program the data path, within: 40s}
  - diagnose: {cause: cni-plugin-failed, within: 20s}
  - heal: broken
  - expect: {pod: web, is: Ready, within: 60s}
    bug: true
