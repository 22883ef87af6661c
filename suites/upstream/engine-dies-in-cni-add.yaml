# containerd 1.7.24 calls CNI DEL only for a sandbox whose ADD result it has stored.
schema: 1
name: engine-dies-in-cni-add
summary: containerd dies while a plugin runs, and never releases the address that the plugin took
tags: [cni, node, upstream]
requires:
  engine: containerd-1.7
  cni: bridge
  why: it shows a bug of that version
leaks: [ip]
steps:
  - inject: {id: held, fault: cni, call: ADD, hang: true, pod: web, times: 1}
  - apply: ../../manifests/web.yaml
  - expect: {fault: held, at-least: 1, within: 30s}
  - inject: {id: dead, fault: service, service: engine, do: stop}
  - run: {node: "*", command: [sh, -c, "ls /var/lib/cni/networks/pods | grep ^10 > /run/before; true"]}
  - heal: held
  # The plugin goes on alone, and takes an address.
  - run: {node: "*", command: [sh, -c, "ls /var/lib/cni/networks/pods | grep ^10 | cmp -s /run/before -"], exit: 1, within: 20s}
  - heal: dead
  - expect: {pod: web, is: Ready, within: 60s}
  - delete: {pod: web}
  - expect: {pod: web, is: Gone, within: 30s}
  - expect: {held: ip, new: true, count: 1, for: 5s}
