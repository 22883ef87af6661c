# Every stack that podmire is run on at night and before a release. The Build workflow comes first.
name: Matrix

on: workflow_call

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: local
            arguments: --provider local --controls
          - name: flakes
            arguments: --tag smoke --repeat 20
          - name: versions
            arguments: --tag smoke --kubernetes 1.23,1.24,1.25,1.29,1.30,1.31,1.32,1.33,1.34
          - name: runtimes
            arguments: --tag smoke --engine containerd-1.6,containerd-1.7 --runtime runc,runc-1.4,crun
          # Named, so that a failed pull cannot fall back on the image that podmire builds.
          - name: kind
            arguments: --provider kind --node-image kindest/node:v1.34.3
          - name: k3s
            arguments: --provider k3s
          - name: flannel
            arguments: --tag smoke,teardown --provider kind --cni flannel --egress
          - name: calico
            arguments: --tag smoke,teardown --provider kind --cni calico --egress
          - name: cilium
            arguments: --tag smoke,teardown --provider kind --cni cilium --egress
    uses: ./.github/workflows/sharded.yml
    with:
      name: ${{ matrix.name }}
      arguments: ${{ matrix.arguments }}
