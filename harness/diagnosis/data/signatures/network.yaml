# Network plugins, from the most specific wording to any failure at all.
signatures:
  - id: netns-busy
    cause: netns-busy
    when: ["/netns/ | failed to remove network namespace | unable to remove managed namespaces | failed to remove netns | failed to unmount NS | failed to remove ns path | unmounting network namespace", $busy]
    # After a failed CNI DEL, CRI-O tries to remove the file that it still has mounted itself.
    unless: "Failed to remove netns path"
    example: 'Warning  FailedKillPod  9s  kubelet  failed to remove network namespace for sandbox "4f1c": failed to remove netns: remove /var/run/netns/cni-1b2c: device or resource busy'
  - id: mount-busy
    cause: mount-busy
    when:
      - $busy
      - unmount | umount | unlinkat | remove | removing | TearDown | rmdir | cleanup | cleaning
    unless: "/sys/fs/cgroup | cgroup path | failed to destroy cgroup | failed (add) | Failed to remove netns path"
    example: 'E0307 10:04:00.000000 812 nestedpendingoperations.go:348] UnmountVolume.TearDown failed for volume "data": unlinkat /var/lib/kubelet/pods/5b1e0c52-8f0e/volumes/data: device or resource busy'
  - id: plugin-not-found
    cause: cni-plugin-missing
    when: ["failed to find plugin", "in path"]
    example: 'plugin type="bridge" failed (add): failed to find plugin "bridge" in path [/opt/cni/bin]'
  - id: plugin-not-executable
    cause: cni-plugin-missing
    when: [$cni, "fork/exec", "no such file or directory"]
    example: 'plugin type="bridge" failed (add): fork/exec /opt/cni/bin/bridge: no such file or directory'
  - id: no-network-config
    cause: cni-not-initialized
    info: kReady
    when:
      - >-
        cni plugin not initialized | cni config uninitialized | cni config unintialized | No CNI configuration file in | NetworkPluginNotReady |
        Missing CNI default network | network plugin is not ready | o networks found in | o valid networks found in | no network config found in |
        runtime network not ready | Unable to update cni config
    # A plugin that runs, and lacks a config of its own, is another fault.
    unless: "GetCNIConfig | failed getting the delegate | failed (add) | container runtime is down"
    example: 'E0307 10:00:06.000000 812 kubelet.go:2900] "Container runtime network not ready" networkReady="NetworkReady=false reason:NetworkPluginNotReady"'
  - id: broken-network-config
    cause: cni-not-initialized
    says: the config cannot be parsed
    when: ["cni config load failed | Error loading CNI config | invalid cni config"]
    example: 'time="2024-03-07T10:00:09Z" level=error msg="failed to reload cni configuration" error="cni config load failed: failed to load CNI config list file /etc/cni/net.d/10-net.conflist: unexpected end of JSON input"'
  - id: vpc-has-no-address
    cause: cni-ip-exhausted
    says: the AWS VPC CNI has none
    when: ["failed to assign an IP address to container | no available IP/Prefix addresses | InsufficientFreeAddressesInSubnet | InsufficientCidrBlocks"]
    next_steps:
      - "On {node}, see why ipamd has no address: grep -iE 'error|insufficient' /var/log/aws-routed-eni/ipamd.log | tail; curl -s localhost:61679/v1/enis"
      - "See whether the subnet is full, or the instance has all its interfaces: aws ec2 describe-subnets --query 'Subnets[].[SubnetId,AvailableIpAddressCount]'"
    example: 'plugin type="aws-cni" name="aws-cni" failed (add): add cmd: failed to assign an IP address to container'
  - id: calico-has-no-block
    cause: cni-ip-exhausted
    says: Calico's pools are full
    when: ["No more free affine blocks | Assigned 0 out of | IPAM allocated only 0 | No IPs available in pools"]
    next_steps:
      - "See how full the pools are, and whether addresses have leaked: calicoctl ipam show --show-blocks; calicoctl ipam check"
    example: 'plugin type="calico" failed (add): failed to request IPv4 addresses: Assigned 0 out of 1 requested IPv4 addresses'
  - id: cilium-has-no-address
    cause: cni-ip-exhausted
    says: Cilium's pool for the node is empty
    when: ["postIpamFailure | unable to allocate IP via local cilium agent"]
    unless: "$late | dial unix"
    next_steps:
      - "Compare the node's pool with its use, and read the operator's log: kubectl get ciliumnode {node} -o yaml; kubectl logs -n kube-system deploy/cilium-operator"
    example: 'plugin type="cilium-cni" failed (add): unable to allocate IP via local cilium agent: [POST /ipam][502] postIpamFailure range is full'
  - id: host-local-is-full
    cause: cni-ip-exhausted
    when: ["no IP addresses available in"]
    next_steps:
      - "On {node}, compare reservations with sandboxes; a surplus is a leak: ls /var/lib/cni/networks/*; crictl pods --state ready"
      - "Check the size of the node's range: kubectl get node {node} -o jsonpath='{.spec.podCIDRs}'"
    example: 'plugin type="bridge" failed (add): failed to allocate for range 0: no IP addresses available in range set: 10.88.0.1-10.88.0.6'
  - id: range-full
    cause: cni-ip-exhausted
    when:
      - >-
        no available IP addresses | Could not allocate IP in range |
        all CIDR ranges are exhausted | No more IPs available | No available address | all IP addresses in the pool |
        no available IPv4 addresses on this network | no available IPv6 addresses on this network
    example: 'plugin type="whereabouts" failed (add): Could not allocate IP in range: ip: 10.88.0.1 / - 10.88.0.6'
  - id: pool-empty
    cause: cni-ip-exhausted
    when: [$cni, "range is full | no IPs available | not enough IPs | NoAvailableAddress | no IPs currently available | pool exhausted | IPs exhausted | no available IP | no free IP | no addresses available | out of IP | IP addresses available"]
    example: 'plugin type="kube-ovn" failed (add): no free IP in the subnet'
  - id: agent-file-missing
    cause: cni-agent-unavailable
    says: the agent has not written its file
    next_steps:
      - "The agent writes {path} as it starts. Find its pod and read its log: kubectl get pods -A -o wide --field-selector spec.nodeName={node}"
      - "If that plugin was uninstalled, remove the config it left in /etc/cni/net.d on {node}"
    when: ["/flannel/subnet.env | /var/lib/calico/nodename | calico-kubeconfig | multus.kubeconfig | -cni-kubeconfig", $absent]
    example: 'plugin type="flannel" failed (add): loadFlannelSubnetEnv failed: open /run/flannel/subnet.env: no such file or directory'
  - id: agent-unreachable
    cause: cni-agent-unavailable
    when:
      - >-
        unable to connect to Cilium daemon | unable to connect to Cilium agent | failed to create cilium agent client | Is the agent running? |
        error dialing DHCP daemon | check that the calico/node container is running | waiting for readinessindicatorfile |
        error waiting for ReadinessIndicatorFile | CmdAdd (shim): failed to send CNI request | have you checked that your default network is ready
    unless: "probe failed"
    example: 'plugin type="macvlan" failed (add): error dialing DHCP daemon: dial unix /run/cni/dhcp.sock: connect: connection refused'
  - id: agent-socket-refuses
    cause: cni-agent-unavailable
    when:
      - $cni | Failed CNI request | Error received from AddNetwork gRPC call | Error received from DelNetwork gRPC call
      - "dial unix | http://dummy/ | :50051 | 127.0.0.1:6784 | localhost:10090 | 127.0.0.1:10090"
      - "connection refused | no such file or directory | connection reset | : EOF"
    example: 'plugin type="aws-cni" failed (add): add cmd: Error received from AddNetwork gRPC call: dial tcp 127.0.0.1:50051: connect: connection refused'
  - id: agent-connection-is-down
    cause: cni-agent-unavailable
    confidence: medium
    # A plugin's own gRPC error, inside the engine's.
    when: [$cni, "network: rpc error: code = Unavailable"]
    example: 'NetworkPlugin cni failed to set up pod "cart-0_shop" network: rpc error: code = Unavailable desc = grpc: the connection is unavailable'
  - id: credentials-refused
    cause: cni-unauthorized
    when:
      - $cni | Multus
      - "Unauthorized | is forbidden: User | asked for the client to provide credentials | token has expired | 403 Forbidden"
    example: 'plugin type="calico" failed (add): error getting ClusterInformation: connection is unauthorized: Unauthorized'
  - id: plugin-cut-off
    cause: apiserver-unreachable
    says: a network plugin cannot
    cleared_by: [sandbox-ready]
    when: ["$cni | Multus: [", ":443/api | :6443/api | .0.1:443 | :443/version", "$unreachable | Service Unavailable | Bad Gateway"]
    next_steps: &try-the-plugins-address
      - "On {node}, try the address that the plugin uses, which kube-proxy or the plugin's agent must serve: curl -k https://{server}/livez"
    example: 'plugin type="calico" failed (add): error getting ClusterInformation: Get "https://10.96.0.1:443/apis/crd.projectcalico.org/v1": dial tcp 10.96.0.1:443: i/o timeout'
  - id: plugin-request-lost
    cause: apiserver-unreachable
    confidence: medium
    says: a network plugin cannot
    cleared_by: [sandbox-ready]
    # Go puts the method and URL before an error only if no reply came.
    when: [$cni, "Get https://", ":443/api | :6443/api"]
    unless: "x509: | tls: | $late"
    next_steps: *try-the-plugins-address
    example: 'networkPlugin cni failed to set up pod "cart-0_shop" network: Get https://[10.96.0.1]:443/api/v1/namespaces/shop: EOF'
  - id: teardown-out-of-time
    cause: cni-timeout
    confidence: medium
    # Before 1.6, containerd tears down a failed sandbox under the deadline that has just passed.
    follows_on_pod: [runtime-slow, runtime-handler-hung]
    says: a teardown, which may have begun with no time left
    when: ["failed to destroy network for sandbox", "error=plugin type | error=netplugin | error=context", "context deadline exceeded | context canceled"]
    example: 'time="2024-03-07T10:05:00Z" level=error msg="Failed to destroy network for sandbox \"4f1c\"" error="netplugin failed with no error message: context deadline exceeded"'
  - id: plugin-out-of-time
    cause: cni-timeout
    when: [$cni, "context deadline exceeded | DeadlineExceeded desc = failed to | Client.Timeout exceeded | timed out waiting for | timeout exceeded | timeout while waiting | after timeout | : timed out"]
    example: 'plugin type="bridge" failed (add): netplugin failed with no error message: context deadline exceeded'
  - id: plugin-killed
    cause: cni-timeout
    ending: killed
    when: [$cni, "signal: killed"]
    example: 'plugin type="bridge" failed (add): netplugin failed with no error message: signal: killed'
  - id: plugin-cancelled
    cause: cni-timeout
    ending: cancelled
    when: [$cni, "context canceled"]
    example: 'plugin type="bridge" failed (add): netplugin failed with no error message: context canceled'
  - id: stalled-at-network-stage
    cause: cni-timeout
    confidence: medium
    when: ["at stage sandbox network creation"]
    example: 'Error: kubelet may be retrying requests that are timing out in CRI-O due to system load. Currently at stage sandbox network creation: context deadline exceeded'
  - id: bridge-has-another-address
    cause: cni-plugin-failed
    says: the bridge is left from another network
    when: ["already has an IP address different from"]
    next_steps:
      - "On {node}, compare the bridge with the node's range, and delete it if it is stale: ip addr show type bridge; kubectl get node {node} -o jsonpath='{.spec.podCIDRs}'"
    example: 'plugin type="bridge" failed (add): failed to set bridge addr: "cni0" already has an IP address different from 10.244.1.1/24'
  - id: plugin-error
    cause: cni-plugin-failed
    when: [$cni]
    example: 'plugin type="bridge" failed (add): failed to create veth pair: operation not supported'
  - id: plugin-error-in-dockershim
    cause: cni-plugin-failed
    confidence: medium
    from: cni.go
    when: ["Error adding | Error deleting"]
    example: "E0307 10:04:00.000000 812 cni.go:385] Error deleting shop_cart-0/4f1c from"
  - id: plugin-error-in-crio
    cause: cni-plugin-failed
    # CRI-O's routine lines name the CNI network too, and controllers fail to remove pods too.
    when: ["error adding pod | error removing pod | error checking pod", "CNI network"]
    example: 'error removing pod shop_cart-0 from CNI network "pods": could not teardown ipv4 dnat: exit status 4'
