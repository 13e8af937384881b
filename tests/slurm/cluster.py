"""A real Slurm cluster on one machine, with one slurmd for each pretend node. Use it inside `lab run`."""

import os
import pwd
import re
import shlex
import stat
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ETC, RUN, SCRATCH = Path("/etc/slurm"), Path("/run/slurm"), Path("/scratch")
JOBSMITH = "/project/target/debug/jobsmith"

BASE = """ClusterName=lab
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool-%n
SlurmdPidFile=/run/slurm/%n.pid
SlurmdLogFile=/run/slurm/%n.log
SlurmctldLogFile=/run/slurm/slurmctld.log
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
MpiDefault=none
MailProg=/usr/bin/true
KillWait=1
MinJobAge=2
MessageTimeout=60
ReturnToService=2
GresTypes=gpu
SelectType=select/cons_tres
SchedulerType=sched/backfill
"""
EAGER = "batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1,requeue_delay=0"

ACCOUNTING = """AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStorageEnforce=associations,limits,qos
"""

DATABASE = """DbdHost=localhost
DbdAddr=127.0.0.1
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=localhost
StorageUser=root
LogFile=/run/slurm/slurmdbd.log
PidFile=/run/slurm/slurmdbd.pid
"""


@dataclass
class Node:
    name: str
    sockets: int
    cores: int  # on each socket
    threads: int
    memory_mb: int
    gpus: dict[str, int] = field(default_factory=dict)  # by type; "" is no type
    features: list[str] = field(default_factory=list)
    weight: int = 1
    bound: bool = False  # the GPUs are shared out over the sockets

    @property
    def cpus(self) -> int:
        return self.sockets * self.cores * self.threads


@dataclass
class Cluster:
    nodes: list[Node]
    conf: list[str]  # lines of slurm.conf
    accounting: list[str] = field(default_factory=list)  # sacctmgr commands
    topology: list[str] = field(default_factory=list)  # lines of topology.conf
    backfill_window: int | None = 43200  # minutes; None leaves Slurm's default


def run(command: str, user: str = "root", stdin: str | None = None) -> subprocess.CompletedProcess[str]:
    entry = pwd.getpwnam(user)
    return subprocess.run(
        shlex.split(command),
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        cwd=SCRATCH,
        user=entry.pw_uid,
        group=entry.pw_gid,
        check=False,
        env={**os.environ, "USER": user, "HOME": entry.pw_dir},
    )


def out(command: str) -> str:
    return run(command).stdout


def scontrol(commands: list[str]) -> None:
    """Sends the commands through one process, so that Slurm has little time to act between them."""
    run("scontrol", stdin="".join(f"{command}\n" for command in commands))


def within(seconds: float, condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.15)
    return True


def until(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    if not within(seconds, condition):
        log = RUN / "slurmctld.log"
        raise TimeoutError(f"Gave up waiting for {what}\n{log.read_text()[-1500:] if log.exists() else ''}")


def daemon(command: str) -> None:
    subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def node_line(index: int, node: Node) -> str:
    gres = ",".join(":".join(filter(None, ["gpu", kind, str(count)])) for kind, count in node.gpus.items())
    return (
        f"NodeName={node.name} NodeHostname=localhost NodeAddr=127.0.0.1 Port={17000 + index}"
        f" Sockets={node.sockets} CoresPerSocket={node.cores} ThreadsPerCore={node.threads}"
        f" RealMemory={node.memory_mb} Weight={node.weight}"
        + (f" Features={','.join(node.features)}" if node.features else "")
        + (f" Gres={gres}" if gres else "")
    )


def gres_lines(node: Node) -> list[str]:
    kinds = [kind for kind, count in node.gpus.items() for _ in range(count)]
    lines = []
    for index, kind in enumerate(kinds):
        first = index * node.sockets // len(kinds) * node.cores
        lines.append(
            f"NodeName={node.name} Name=gpu File=/run/gpu{index}"
            + (f" Type={kind}" if kind else "")
            + (f" Cores={first}-{first + node.cores - 1}" if node.bound else "")
        )
    return lines


def write_configuration(cluster: Cluster) -> None:
    window = f",bf_window={cluster.backfill_window}" if cluster.backfill_window else ""
    own_pace = any(line.startswith("SchedulerParameters") for line in cluster.conf)
    lines = [BASE] if own_pace else [BASE, f"SchedulerParameters={EAGER}{window}"]
    if cluster.accounting:
        typed = sorted(set(re.findall(r"gres/gpu:[\w.]+", " ".join(cluster.accounting))))
        lines += [ACCOUNTING, f"AccountingStorageTRES={','.join(['gres/gpu', *typed])}"]
    if cluster.topology:
        lines.append("TopologyPlugin=topology/tree")
    files = {
        "slurm.conf": lines + [node_line(index, node) for index, node in enumerate(cluster.nodes)] + cluster.conf,
        "gres.conf": [line for node in cluster.nodes for line in gres_lines(node)],
        "topology.conf": cluster.topology,
        "cgroup.conf": ["CgroupPlugin=disabled" if "22.05" not in out("slurmd -V") else ""],
    }
    for name, content in files.items():
        (ETC / name).write_text("\n".join(content) + "\n")


def start_munge() -> None:
    Path("/run/munge").mkdir()
    run("mungekey --create --keyfile /run/munge/key")
    daemon(
        "munged --foreground --force --key-file /run/munge/key --num-threads 4"
        " --log-file /run/munge/log --seed-file /run/munge/seed"
    )
    until(lambda: run("munge -n").returncode == 0, "munge")


def sacctmgr(command: str) -> None:
    done = run(f"sacctmgr -i {command}")
    if done.returncode:
        raise RuntimeError(f"sacctmgr {command}: {done.stdout}{done.stderr}")


def start_database() -> None:
    Path("/run/mysqld").mkdir()
    small = "--user=root --datadir=/run/db --innodb-log-file-size=16M"
    run(f"mariadb-install-db {small} --skip-test-db")
    daemon(f"mariadbd {small} --skip-networking")
    until(lambda: run("mariadb-admin ping").returncode == 0, "mariadb")
    (ETC / "slurmdbd.conf").write_text(DATABASE)
    (ETC / "slurmdbd.conf").chmod(0o600)
    daemon("env LD_LIBRARY_PATH=/opt/libmariadb/usr/lib/x86_64-linux-gnu slurmdbd -D")
    until(lambda: run("sacctmgr show cluster").returncode == 0, "slurmdbd")
    sacctmgr("add cluster lab")


def start_controller(cluster: Cluster) -> None:
    (RUN / "state").mkdir(parents=True)
    SCRATCH.chmod(0o1777)
    write_configuration(cluster)
    start_munge()
    if cluster.accounting:
        start_database()
    # slurmctld needs every QOS that a partition names, and limits on GPUs need slurmctld to have run.
    for command in cluster.accounting:
        if command.startswith("add"):
            sacctmgr(command)
    daemon("slurmctld -D")
    until(lambda: "UP" in out("scontrol ping"), "slurmctld")
    for command in cluster.accounting:
        if not command.startswith("add"):
            sacctmgr(command)


def start(cluster: Cluster) -> None:
    """Returns when every node is idle. The users are ada, bob and cy, and jobs are submitted from /scratch."""
    start_controller(cluster)
    for index in range(max(sum(node.gpus.values()) for node in cluster.nodes)):
        os.mknod(f"/run/gpu{index}", 0o666 | stat.S_IFCHR, os.makedev(1, 3))
    (RUN / "hosts").write_text(f"127.0.0.1 localhost {' '.join(node.name for node in cluster.nodes)}\n")
    run(f"mount --bind {RUN}/hosts /etc/hosts")
    for node in cluster.nodes:
        daemon(f"slurmd -D -N {node.name}")
    until(lambda: set(out("sinfo -a -h -N -o %t").split()) == {"idle"}, "idle nodes")


def capture() -> str:
    """What a user can save on a login node."""
    shown = ["config", "partition", "node", "job", "reservation"]
    shown += ["topology"] if (ETC / "topology.conf").read_text().strip() else []
    tables = ["qos", "assoc tree", "user"] if (ETC / "slurmdbd.conf").exists() else []
    commands = [f"scontrol -d show {what}" for what in shown] + [f"sacctmgr -P show {what}" for what in tables]
    return "".join(out(command) for command in commands)


def passes() -> tuple[int, int]:
    """How many main passes and backfill passes there have been."""
    main, backfill = re.findall(r"Total cycles: +(\d+)", out("sdiag"))[:2]
    return int(main), int(backfill)


def settle() -> None:
    """Returns once a whole main pass and a whole backfill pass have seen the queue as it is now, or none is due."""
    partition = out("sinfo -h -o %R").split()[0]
    main, backfill = passes()

    def seen() -> bool:
        # Slurm skips a pass when nothing has changed since the last one, so change something.
        run(f"scontrol update PartitionName={partition} State=UP")
        time.sleep(0.25)
        now = passes()
        return (now[0] >= main + 2 and now[1] >= backfill + 2) or not out("squeue -h -t PD")

    within(6, seen)
