"""Builds a script with `jobsmith new`, submits it unchanged, and reads what it did. Use it inside `lab run`."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ask import value
from cluster import JOBSMITH, SCRATCH, Cluster, Node, capture, out, run, start, until

PROGRAMS, CAPTURE, BIN = SCRATCH / "programs", SCRATCH / "capture.txt", SCRATCH / "bin"
WITH_SALLOC = SCRATCH / "salloc.toml"
USER = "ada"
# What lets Open MPI and gloo work where every node is this machine.
ONE_MACHINE = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,tcp",
    "OMPI_MCA_btl_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "PRTE_MCA_ras": "^slurm",
    "PRTE_MCA_plm": "ssh",
    "GLOO_SOCKET_IFNAME": "lo",
}
# Each stands in for a program that the lab lacks, and runs what the real one would.
STAND_INS = {
    "apptainer": 'while [[ $1 != *.sif ]]; do shift; done; echo "image: $1"; shift; exec "$@"',
    "conda": "echo 'conda() { echo \"conda: $*\"; }'",
    "module": 'echo "module: $*"',
    "nvidia-cuda-mps-control": 'echo "mps: ${1:-$(cat)}"',
    "torchrun": 'exec /opt/pytorch/bin/python -m torch.distributed.run "$@"',
}


def start_lab() -> None:
    nodes = [Node(f"c{n}", 2, 4, 1, 64000) for n in range(1, 5)] + [Node(f"p{n}", 1, 2, 1, 8000) for n in (1, 2)]
    nodes += [Node(f"g{n}", 2, 8, 1, 128000, gpus={"a100": 4}) for n in (1, 2)]
    conf = [
        "SelectTypeParameters=CR_Core_Memory",
        "MpiDefault=pmix",
        "KillWait=20",
        "MinJobAge=600",
        "PreemptType=preempt/partition_prio",
        "PreemptMode=REQUEUE",
        "PartitionName=main Nodes=c[1-4] Default=YES PreemptMode=OFF",
        "PartitionName=gpu Nodes=g[1-2] PreemptMode=OFF",
        "PartitionName=borrow Nodes=p[1-2]",
        "PartitionName=owner Nodes=p[1-2] PriorityTier=2 PreemptMode=OFF",
    ]
    start(Cluster(nodes, conf))
    same(run("mount -t devpts -o ptmxmode=666 devpts /dev/pts").stderr, "", "Making terminals for sessions")
    CAPTURE.write_text(capture())
    WITH_SALLOC.write_text(
        out(f"{JOBSMITH} import {CAPTURE}") + '\n[interactive]\nsalloc = true\nhold_partition = "gpu"\n'
    )
    shutil.copytree(Path(__file__).parent / "programs", PROGRAMS)
    for compiler, name in [("gcc", "probe"), ("mpicc -DWITH_MPI", "mpi-probe")]:
        subprocess.run([*compiler.split(), "-fopenmp", "probe.c", "-o", name], cwd=PROGRAMS, check=True)
    BIN.mkdir()
    for name, text in STAND_INS.items():
        (BIN / name).write_text(f"#!/bin/bash\n{text}\n")
        (BIN / name).chmod(0o755)


def same(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise AssertionError(f"{what}: found {found!r}, wanted {wanted!r}")


@dataclass
class Process:
    node: str
    rank: int
    ranks: int
    threads: int
    gpus: list[str]
    argument: str


def processes_in(text: str) -> list[Process]:
    rows = [line.rstrip("\r").split("|", 6)[1:] for line in text.split("\n") if line.startswith("probe|")]
    return [Process(r[0], int(r[1]), int(r[2]), int(r[3]), r[4].split(",") if r[4] else [], r[5]) for r in rows]


class Job:
    """One script, in a folder of its own that holds the programs."""

    def __init__(self, arguments: str, *more: str, cluster: Path = CAPTURE) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        shutil.copytree(PROGRAMS, self.folder, dirs_exist_ok=True)
        self.folder.chmod(0o777)
        kind, *rest = shlex.split(arguments)
        self.script = self.run(JOBSMITH, "new", kind, "--cluster", str(cluster), *more, *rest)
        (self.folder / "job.sh").write_text(self.script)
        self.id = ""

    def run(self, *command: str, stdin: str = "") -> str:
        path = f"{BIN}:{os.environ['PATH']}"
        environment = {**ONE_MACHINE, "PATH": path, "USER": USER, "HOME": f"/home/{USER}"}
        done = subprocess.run(
            command,
            input=stdin,
            cwd=self.folder,
            env=environment,
            user=USER,
            group=USER,
            capture_output=True,
            text=True,
            check=False,
            timeout=300,
        )
        same(done.returncode, 0, f"The status of {shlex.join(command)}, which said {done.stderr}")
        return done.stdout

    def submit(self) -> "Job":
        self.id = self.run("sbatch", "--parsable", "job.sh").strip()
        return self

    def shown(self, key: str) -> str:
        return value(key, out(f"scontrol show job {self.id}"))

    def log(self) -> str:
        return "".join(path.read_text() for path in sorted(self.folder.rglob("*.out")))

    def ends(self, status: int = 0) -> "Job":
        """Submits the job if need be, waits for its end, and checks its exit status."""
        if not self.id:
            self.submit()
        until(lambda: not out(f"squeue -h -j {self.id}"), f"the end of\n{self.script}", 300)
        ending = (self.shown("JobState"), self.shown("ExitCode"))
        same(ending, ("FAILED" if status else "COMPLETED", f"{status}:0"), f"The end of\n{self.script}{self.log()}")
        return self

    def matches_preview(self, *, threads: int | None = None, workers: int = 1) -> list[Process]:
        """Checks the processes and the GPUs on each node against the preview, in which a task has `workers`."""
        preview = json.loads(self.run(JOBSMITH, "check", "job.sh", "--cluster", str(CAPTURE), "--json"))["nodes"]
        processes = processes_in(self.ends().log())
        on_node = Counter(process.node for process in processes)
        gpus = {node: {gpu for it in processes if it.node == node for gpu in it.gpus} for node in on_node}
        found = sorted((count, len(gpus[node])) for node, count in on_node.items())
        same(found, sorted((node["tasks"] * workers, node["gpus"]) for node in preview), "Processes and GPUs")
        if threads:
            same({process.threads for process in processes}, {threads}, "Threads")
            same({node["cpus"] // node["tasks"] for node in preview}, {threads}, "CPUs for each task in the preview")
        return processes
