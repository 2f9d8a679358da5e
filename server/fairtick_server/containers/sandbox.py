"""The container in which an agent plays one match."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from fairtick_server.containers.engine import Engine, EngineError, engine_faults

MEMORY_MB = 1024
MAX_PROCESSES = 128  # threads included
SCRATCH_MB = {"/tmp": 256, "/var/tmp": 16, "/run": 1, "/dev/shm": 16}
LABEL = "fairtick.match"
_FIRST_USER = 50_000
# For each limit: how an engine says that it has it, and where it shows in a container.
_LIMITS = {
    "memory": ("MemoryLimit", "Memory"),
    "processes": ("PidsLimit", "PidsLimit"),
    "cores": ("CPUSet", "CpusetCpus"),
}


def check_limits(engine: Engine) -> None:
    """Raise `EngineError` unless the engine says that it can enforce every limit."""
    with engine_faults("describe itself"):
        about = engine.api.info()
    _refuse_without([limit for limit, (key, _) in _LIMITS.items() if not about.get(key)])


def _refuse_without(limits: list[str]) -> None:
    if limits:
        raise EngineError(
            f"The container engine cannot limit an agent's {' or '.join(limits)}. Run it as root, "
            "or delegate the cpuset, memory and pids controllers of cgroup v2 to its user."
        )


def create_container(
    engine: Engine,
    image_id: str,
    *,
    name: str,
    core: int,
    mounts: Mapping[Path, str],
    environment: Mapping[str, str],
) -> None:
    """Create it, not yet started. `mounts` says where folders appear inside, read-only."""
    from docker.types import LogConfig

    limits = engine.api.create_host_config(
        network_mode="none",
        ipc_mode="private",
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        cpuset_cpus=str(core),  # a CPU quota would stall the agent for 50 ms at a time
        mem_limit=f"{MEMORY_MB}m",
        memswap_limit=f"{MEMORY_MB}m",
        pids_limit=MAX_PROCESSES,
        tmpfs={place: f"size={size}m,mode=1777,exec" for place, size in SCRATCH_MB.items()},
        binds=[f"{folder}:{place}:ro,z" for folder, place in mounts.items()],
        log_config=LogConfig(type="none"),  # the output is read as it comes, and kept off the disk
        # Under an init, a command that cannot start is the agent's exit and not an engine's error.
        init=True,
    )
    # A user for each core, because the kernel counts some resources by user across containers.
    user = _FIRST_USER + core
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    with engine_faults("create a container"):
        engine.api.create_container(
            image_id,
            name=name,
            user=f"{user}:{user}",
            environment={"HOME": "/tmp", **threads, **environment},
            labels=[LABEL],
            healthcheck={"test": ["NONE"]},
            host_config=limits,
            use_config_proxy=False,
        )
        applied = engine.api.inspect_container(name)["HostConfig"]
    # An engine that cannot enforce a limit may merely warn, and leave it out.
    _refuse_without([limit for limit, (_, key) in _LIMITS.items() if not applied.get(key)])


def remove_container(engine: Engine, name: str) -> None:
    from docker.errors import APIError, NotFound

    with engine_faults("remove a container"), suppress(NotFound):
        # Podman's forced removal asks first and waits. Killing fails if it has stopped already.
        with suppress(APIError):
            engine.api.kill(name)
        engine.api.remove_container(name, v=True, force=True)
