# Engines, shims and OCI runtimes.
signatures:
  - id: drivers-differ
    cause: cgroup-driver-mismatch
    when:
      - >-
        is different from docker cgroup driver | misconfiguration: kubelet cgroup driver | expected cgroupsPath to be of format | but did not receive slice as parent |
        but received systemd slice as parent | cgroup-parent for systemd cgroup should be a valid slice |
        does not match with cgroup driver
    example: 'runc create failed: expected cgroupsPath to be of format "slice:prefix:name" for systemd cgroups, got "/kubepods/besteffort/pod1" instead'
  - id: systemd-driver-unusable
    cause: cgroup-driver-mismatch
    confidence: medium
    when: ["OCI runtime | container create failed | $sandbox", "systemd not running on this host | systemd cgroup flag passed, but systemd support | invalid slice name | cannot open sd-bus"]
    example: "OCI runtime create failed: runc create failed: systemd not running on this host, cannot use systemd cgroups manager"
  - id: handler-not-configured
    cause: runtime-handler-missing
    when: ["no runtime for | failed to find runtime handler | RuntimeHandler | unknown runtime specified", "is configured | from runtime list | not supported | unknown runtime specified"]
    example: 'Failed to create pod sandbox: failed to get sandbox runtime: no runtime for "gvisor" is configured'
  - id: runtime-class-absent
    cause: runtime-handler-missing
    says: the RuntimeClass itself does not exist
    next_steps:
      - "Create it, or correct the pod's runtimeClassName: kubectl get runtimeclass"
    when: ["pod rejected: RuntimeClass | runtimeclass.node.k8s.io | runtimeclasses.node.k8s.io", "not found"]
    example: 'Error creating: pods "cart-" is forbidden: pod rejected: RuntimeClass "gvisor" not found'
  - id: shim-not-installed
    cause: runtime-handler-missing
    says: its binary is absent
    next_steps: &binary
      - "On {node}, check that the binary in the message is on the engine's PATH: systemctl show -p Environment containerd; ls -l /usr/local/bin /usr/bin | grep -E 'shim|runsc|crun|runc'"
    when: ["binary not installed | failed to resolve runtime path | invalid runtime_path for runtime | invalid custom binary path"]
    example: 'failed to start shim: failed to resolve runtime path: runtime "io.containerd.runsc.v1" binary not installed "containerd-shim-runsc-v1": file does not exist'
  - id: runtime-not-installed
    cause: runtime-handler-missing
    says: its binary is absent
    next_steps: *binary
    when: ["unable to retrieve OCI runtime error | failed to start shim | shim error: fork/exec", "fork/exec | executable file not found", "no such file or directory: unknown | runtime: no such file or directory | runc: no such file or directory | executable file not found"]
    unless: "exit status"
    example: 'OCI runtime create failed: unable to retrieve OCI runtime error (open log.json: no such file or directory): exec: "crun": executable file not found in $PATH'
  - id: runtime-not-on-the-path
    cause: runtime-handler-missing
    says: its binary is absent
    next_steps: *binary
    when: ["exec: runc: executable file not found | exec: crun: executable file not found | exec: docker-runc: executable file not found"]
    example: 'unknown error after kill: exec: "runc": executable file not found in $PATH'
  - id: engine-refuses-at-start
    cause: runtime-unavailable
    fatal: true
    says: the kubelet or its client gives up
    when:
      - failed to run Kubelet | validate service connection | container runtime is not running | connect endpoint | unknown service runtime.v1
      - dial unix | unknown service runtime.v1 | Cannot connect to the Docker daemon | container runtime is not running | connect endpoint | docker version | runtime version
    example: 'E0307 10:00:01.000000 812 run.go:74] "command failed" err="failed to run Kubelet: validate service connection: rpc error: code = Unimplemented desc = unknown service runtime.v1alpha2.RuntimeService"'
  - id: cri-plugin-does-not-load
    cause: runtime-unavailable
    fatal: true
    says: containerd runs without its CRI plugin
    when: ["failed to load plugin", "io.containerd.grpc.v1.cri | io.containerd.cri.v1"]
    next_steps:
      - "On {node}, see what the plugin refuses: ctr plugins ls -d id==cri; containerd config dump"
    example: 'time="2024-03-07T10:00:00Z" level=warning msg="failed to load plugin io.containerd.grpc.v1.cri" error="invalid plugin config: no corresponding runtime configured"'
  - id: engine-socket-refuses
    cause: runtime-unavailable
    when:
      - containerd.sock | crio.sock | dockershim.sock | cri-dockerd.sock | docker.sock | from runtime service failed | from image service failed | GenericPLEG | ContainerGCFailed | $sandbox
      - "docker.sock: no such file | connect: connection refused | connect: no such file or directory | Cannot connect to the Docker daemon | code = Unavailable | error during connect | failed to write client preface | createTransport failed to connect"
    unless: "containerd.sock.ttrpc | /run/containerd/s/ | :10248"
    example: 'E0307 10:07:00.000000 812 log.go:32] "Version from runtime service failed" err="rpc error: code = Unavailable desc = dial unix /run/containerd/containerd.sock: connect: connection refused"'
  - id: engine-hangs-up
    cause: runtime-unavailable
    confidence: medium
    when: ["error reading from server", "containerd.sock: read | crio.sock: read"]
    example: "Error: error reading from server: read unix @->/run/containerd/containerd.sock: read: connection reset by peer"
  - id: docker-has-lost-containerd
    cause: runtime-unavailable
    confidence: medium
    says: Docker cannot reach its containerd
    when: ["Error response from daemon", "grpc: the connection is unavailable | code = 14 desc = transport is closing | containerd.sock: connect"]
    example: "Error response from daemon: Cannot kill container 4f1c: rpc error: code = 14 desc = grpc: the connection is unavailable"
  - id: engine-not-installed
    cause: runtime-unavailable
    fatal: true
    says: its binary is absent
    when: ["exec: containerd: executable file not found | Unit containerd.service not found | Unit crio.service not found | Unit docker.service not found"]
    example: 'containerd: exec: "containerd": executable file not found in $PATH'
  - id: engine-service-fails
    cause: runtime-unavailable
    confidence: medium
    says: its service exits
    when: ["containerd.service | crio.service | docker.service | cri-docker.service", "entered failed state | Failed with result | .service failed | Active: failed | (auto-restart) | Start request repeated too quickly"]
    unless: kubelet.service
    next_steps:
      - "Its last words say why. On {node}: journalctl -u containerd -u crio -u docker -n 100"
    example: "Mar 07 10:00:01 n1 systemd[1]: crio.service: Failed with result 'exit-code'."
  - id: docker-refuses
    cause: runtime-unavailable
    confidence: medium
    yields_to: [pleg-unhealthy]
    when: ["Cannot connect to the Docker daemon | cannot connect to Docker endpoint"]
    example: "Cannot connect to the Docker daemon. Is the docker daemon running on this host?"
  - id: engine-down-in-old-words
    cause: runtime-unavailable
    confidence: low
    info: is down
    yields_to: [pleg-unhealthy]
    or_frozen: true
    # An old kubelet says this several times as it starts, before it has asked the engine.
    when: ["synchronization - [container runtime is down]"]
    example: "I0307 10:00:01.000000 812 kubelet.go:1821] skipping pod synchronization - [container runtime is down]"
  - id: engine-down
    cause: runtime-unavailable
    confidence: medium
    info: is down | is not up
    yields_to: [pleg-unhealthy]
    or_frozen: true
    when: ["container runtime is down | container runtime is not up"]
    example: 'E0307 10:07:30.000000 812 kubelet.go:2361] "Skipping pod synchronization" err="container runtime is down"'
  - id: exec-call-late
    cause: exec-timeout
    info: Timeout received
    when: ["ExecSync | Timeout received while waiting for exec process | failed to exec in container", "$late | timed out | s exceeded | Timeout received"]
    example: 'time="2024-03-07T10:08:00Z" level=error msg="ExecSync for \"4f1c\" failed" error="failed to exec in container: timeout 1s exceeded: context deadline exceeded"'
  - id: exec-probe-late
    cause: exec-timeout
    when: ["Liveness probe failed | Readiness probe failed | Startup probe failed | Probe failed probeType | probe errored", "command timed out | failed: command | errored: command | output=command | rpc error", "timed out | $late"]
    unless: "health rpc | failed to connect service"
    example: 'Warning  Unhealthy  5s  kubelet  Readiness probe failed: command "sh -c check" timed out'
  - id: sandboxed-handler-late
    cause: runtime-handler-hung
    confidence: medium
    when: ["$sandbox | $shim", "Failed to Check if grpc server is working | timed out connecting to vsock | timed out connecting to hybrid vsock | timed out waiting for QMP | Request timed out | cannot connect to agent ttrpc | timeout waiting for shim"]
    example: "Failed to create pod sandbox: failed to create shim task: timed out connecting to vsock 3:1024: unknown"
  - id: named-handler-late
    cause: runtime-handler-hung
    confidence: medium
    yields_to: [cni-timeout]
    when: ["containerd-shim-kata | io.containerd.kata | kata-runtime | kata-agent | source=virtcontainers | runsc", "$late | timed out"]
    example: 'time="2024-03-07T10:05:00Z" level=error msg="createContainer failed" error="context deadline exceeded" name=containerd-shim-v2 source=virtcontainers'
  - id: retry-waits
    cause: runtime-slow
    confidence: medium
    yields_to: [cni-timeout, runtime-handler-hung, sandbox-image-unavailable]
    says: a retry waits for a call that is still in flight
    info: not yet finished
    when: ["requests that are timing out in CRI-O | not yet finished. Currently at stage"]
    example: "Error: kubelet may be retrying requests that are timing out in CRI-O due to system load. Currently at stage container runtime creation"
  - id: sandbox-name-reserved
    cause: runtime-slow
    # The call in flight may be waiting for the network rather than for the runtime.
    confidence: low
    candidates: [cni-timeout]
    yields_to: [cni-timeout, runtime-handler-hung, sandbox-image-unavailable, cni-agent-unavailable]
    collides: true
    says: a retry collides with a sandbox that is still being made
    when: ["failed to reserve sandbox name | error reserving pod name"]
    unless: "at stage sandbox container | at stage sandbox storage"
    example: 'Failed to create pod sandbox: failed to reserve sandbox name "cart-0": name "cart-0" is reserved for "4f1c"'
  - id: name-reserved
    cause: runtime-slow
    confidence: medium
    yields_to: [cni-timeout, runtime-handler-hung, sandbox-image-unavailable]
    collides: true
    says: a retry collides with a call that is still in flight
    when: ["failed to reserve container name | name is reserved | error reserving ctr name"]
    example: 'Error: failed to reserve container name "app_cart-0": name "app_cart-0" is reserved for "4f1c"'
  - id: sandbox-name-exists
    cause: name-reserved
    confidence: medium
    when: ["desc = pod sandbox with name", "already exists"]
    example: 'RunPodSandbox from runtime service failed: rpc error: code = Unknown desc = pod sandbox with name "k8s_cart-0_shop_4f1c_0" already exists'
  - id: docker-name-in-use
    cause: runtime-slow
    confidence: low
    yields_to: [cni-timeout, runtime-handler-hung, sandbox-image-unavailable]
    collides: true
    says: a retry collides with a container that an earlier call made
    when: ["is already in use by container | Conflict. The container name | Conflict. The name", "$sandbox | /k8s_"]
    example: 'Warning  Failed  9s  kubelet  Error: Error response from daemon: Conflict. The container name "/k8s_app_cart-0_shop_5b1e_0" is already in use by container "4f1c"'
  - id: task-late
    cause: runtime-slow
    when: [$shim, "context deadline exceeded | DeadlineExceeded | operation timeout"]
    example: "Failed to create pod sandbox: failed to create containerd task: failed to create shim task: context deadline exceeded"
  - id: task-cancelled
    cause: runtime-slow
    ending: cancelled
    when: [$shim, "context canceled | start failed: : signal: killed | did not terminate successfully: signal: killed: context"]
    example: "failed to create containerd task: failed to start shim: start failed: : signal: killed: unknown"
  - id: create-late
    cause: runtime-slow
    when: ["create container timeout | did not start before the specified timeout | container creation timeout | timeout waiting for container creation | CreateCtr: context was either canceled | timed out waiting for container creation"]
    example: "Error: container create failed: create container timeout"
  - id: listing-late
    cause: runtime-slow
    confidence: medium
    yields_to: [pleg-unhealthy, runtime-unavailable]
    when:
      - >-
        ListPodSandbox | ListContainers | ContainerStatus | PodSandboxStatus | Status from runtime service | Version from runtime service |
        GenericPLEG | Container runtime sanity check failed | PLEG: Write status | PLEG: Ignoring events |
        Error listing containers | ContainerGCFailed | Container garbage collection failed | Failed cleaning pods | Failed to list pod sandboxes | Failed to list images | ListImages | ImageFsInfo
      - "DeadlineExceeded | context deadline exceeded | operation timeout"
    unless: "Failed to update status | failed to patch status"
    example: 'E0307 10:06:00.000000 812 log.go:32] "ListPodSandbox with filter from runtime service failed" err="rpc error: code = DeadlineExceeded desc = context deadline exceeded"'
  - id: container-call-late
    cause: runtime-slow
    confidence: medium
    when:
      - "CreateContainer | StartContainer | RunContainerError | Error: context deadline exceeded | Error: operation timeout"
      # Any Go program says "Error: context deadline exceeded", etcdctl among them.
      - "Container | Failed | kubelet"
      - "DeadlineExceeded | context deadline exceeded | operation timeout"
    unless: "CreateContainerConfigError | ErrImagePull | ImagePullBackOff | pull image | $sandbox | probe"
    example: "Warning  Failed  9s  kubelet  Error: context deadline exceeded"
  - id: exit-handled-late
    cause: runtime-slow
    confidence: medium
    cleared_by: [sandbox-stopped]
    says: a container has exited, and it does not finish deleting it
    when: ["failed to handle container TaskExit | failed to delete task", "context deadline exceeded"]
    example: 'time="2024-03-07T10:08:00Z" level=error msg="failed to handle container TaskExit event" error="failed to stop container: failed to delete task: context deadline exceeded: unknown"'
  - id: container-stops-late
    cause: container-unkillable
    confidence: low
    candidates: [runtime-slow]
    yields_to: [pleg-unhealthy]
    says: it had not stopped by the kubelet's deadline
    when: ["StopContainer | KillContainer | Container termination failed", "DeadlineExceeded | context deadline exceeded"]
    # dockershim says this when Docker itself does not answer.
    unless: operation timeout
    example: 'Warning  FailedKillPod  9s  kubelet  error killing pod: failed to "KillContainer" with KillContainerError: "rpc error: code = DeadlineExceeded desc = context deadline exceeded"'
  - id: sandbox-outlives-its-kill
    cause: container-unkillable
    confidence: low
    candidates: [runtime-slow]
    yields_to: [pleg-unhealthy]
    # A kubelet that is restarted cancels the wait once.
    at_least: 2
    says: its sandbox had not stopped by the kubelet's deadline
    when: ["state: wait sandbox container", $late]
    example: 'StopPodSandbox for "4f1c" failed: failed to stop sandbox container "4f1c" in "SANDBOX_READY" state: wait sandbox container "4f1c": context canceled'
  - id: stop-late
    cause: runtime-slow
    confidence: low
    yields_to: [cni-timeout, pleg-unhealthy, container-unkillable]
    cleared_by: [sandbox-stopped]
    says: it does not finish stopping a container or sandbox
    when: ["$stop | RemoveContainer", "DeadlineExceeded | context deadline exceeded | operation timeout"]
    example: 'Warning  FailedKillPod  9s  kubelet  error killing pod: failed to "KillPodSandbox" with KillPodSandboxError: "rpc error: code = DeadlineExceeded desc = context deadline exceeded"'
  - id: sandbox-late
    cause: sandbox-timeout
    confidence: low
    when: [$sandbox, "DeadlineExceeded | context deadline exceeded | operation timeout | stream terminated by RST_STREAM with error code: CANCEL"]
    example: "Warning  FailedCreatePodSandBox  9s  kubelet  Failed to create pod sandbox: rpc error: code = DeadlineExceeded desc = context deadline exceeded"
  - id: unnamed-call-late
    cause: runtime-slow
    confidence: low
    yields_to: [cni-timeout, runtime-handler-hung, sandbox-timeout, pleg-unhealthy, exec-timeout]
    says: the kubelet does not say which call
    when: ["Error syncing pod | error determining status | getPodContainerStatuses", "code = DeadlineExceeded | code = 4 desc"]
    unless: "pull | volume"
    example: 'E0307 10:05:00.000000 812 pod_workers.go:191] Error syncing pod 5b1e0c52, skipping: rpc error: code = DeadlineExceeded desc = context deadline exceeded'
  - id: init-died
    cause: oci-init-failed
    when:
      - >-
        init-p: broken pipe | init-p: connection reset | copy bootstrap data to pipe | copying bootstrap data to pipe |
        final child's PID from pipe | waiting for our first child to exit | running exec setns process for init |
        reading pid from init pipe | error reading container (probably exited) json message |
        read from the init process | container process is already dead | procReady not received | error reading from the sync socket |
        cannot start a stopped process | cannot start a container that has stopped
    unless: "exec failed | probe"
    example: "OCI runtime create failed: runc create failed: unable to start container process: can't get final child's PID from pipe: EOF: unknown"
  - id: init-error
    cause: oci-init-failed
    confidence: medium
    when: ["OCI runtime create failed: | OCI runtime start failed | container create failed | Container creation error | error during container init | oci runtime error: | runc create failed | starting container process caused"]
    unless: "exec failed | $late"
    example: 'OCI runtime create failed: runc create failed: unable to start container process: error during container init: error mounting "proc" to rootfs: operation not permitted'
  - id: shim-refuses-task
    cause: oci-init-failed
    confidence: low
    says: the shim could not create it
    when: ["failed to create shim task"]
    unless: "$late | ttrpc | signal: killed | OCI runtime create failed"
    example: 'Warning  Failed  9s  kubelet  Error: failed to create containerd task: failed to create shim task: the guest agent refused the container: unknown'
