"""Sets up a queue on the running cluster, submits scripts to it, and reports what Slurm did with them."""

import re
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from cluster import SCRATCH, capture, out, run, scontrol, settle, until, within

Answer = dict[str, Any]

USER = "ada"
LAUNCH = "srun ./app\n"
HOLD = "touch /scratch/done.$SLURM_JOB_ID; exec sleep infinity\n"
APP = "#!/bin/sh\necho $SLURMD_NODENAME >>/scratch/ranks.$SLURM_JOB_ID\n"


@dataclass
class Scene:
    name: str
    scripts: list[str]
    background: list[tuple[str, str]] = field(default_factory=list)  # user and sbatch options, in order
    queue: bool = False  # keep the background jobs that have to wait
    replay: bool = False  # find each waiting script's real start
    drain: list[str] = field(default_factory=list)
    down: list[str] = field(default_factory=list)
    reservation: str = ""


def clock(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def minutes(text: str) -> int | None:
    found = re.fullmatch(r"(?:(\d+)-)?(?:(\d+):)?(\d+):\d+", text)
    return int(found[1] or 0) * 1440 + int(found[2] or 0) * 60 + int(found[3]) if found else None


def value(key: str, text: str) -> str:
    found = re.search(rf"(?:^|\s){key}=(\S*)", text)
    return found[1] if found else ""


def states() -> dict[str, str]:
    """By job id. A job that was requeued has another state than before, even if it runs again."""
    rows = (line.split() for line in out("squeue -a -h -O JobID,State,RestartCnt").splitlines())
    return {job: state + ("" if restarts == "0" else f" {restarts}") for job, state, restarts in rows}


def jobs_that_are(state: str) -> set[str]:
    return {job for job, its in states().items() if its.startswith(state)}


def cancel(jobs: set[str]) -> None:
    if jobs:
        run(f"scancel {' '.join(jobs)}")
    until(lambda: not any(job in jobs or its.startswith("COMPL") for job, its in states().items()), "jobs to end")


def stage(scene: Scene) -> str:
    """Builds the scene afresh and returns its capture."""
    (SCRATCH / "app").write_text(APP)
    (SCRATCH / "app").chmod(0o755)
    while left := set(states()):
        cancel(left)
    drained = out("sinfo -h -N -t drain -o %N").split()
    scontrol(
        [f"update NodeName={node} State=RESUME" for node in set(drained) - set(scene.drain)]
        + [f"update NodeName={node} State=DRAIN Reason=disk" for node in scene.drain]
        + [f"update NodeName={node} State=DOWN Reason=power" for node in scene.down]
        + ["delete ReservationName=planned"]
        + ([f"create reservation ReservationName=planned {scene.reservation}"] if scene.reservation else [])
    )
    for user, options in scene.background:
        run(f"sbatch -o /dev/null {options} --wrap 'exec sleep infinity'", user)
        time.sleep(0.05)
    settle()
    if not scene.queue:
        cancel(jobs_that_are("PENDING"))
    while True:
        before = states()
        time.sleep(1 if before else 0)
        settle()
        text = capture()
        if states() == before and not jobs_that_are("COMPLETING"):
            return text


def allocation(job: str, text: str) -> list[Answer]:
    within(30, (SCRATCH / f"done.{job}").exists)
    ranks_file = SCRATCH / f"ranks.{job}"
    ranks = Counter(ranks_file.read_text().split()) if ranks_file.exists() else None
    nodes = []
    for names, ids, memory, gres in re.findall(r"Nodes=(\S+) CPU_IDs=(\S+) Mem=(\d+) GRES=(\S*)", text):
        spans = [[int(end) for end in span.split("-")] for span in ids.split(",")]
        share = {
            "cpus": sum(span[-1] - span[0] + 1 for span in spans),
            "memory_mb": int(memory),
            "gpus": sum(int(count) for count in re.findall(r"(\d+)\(IDX", gres)),
        }
        for name in out(f"scontrol show hostnames {names}").split() if "[" in names else names.split(","):
            nodes.append({"name": name, **share, "tasks": ranks[name] if ranks else None})
    return nodes


def replay(job: str) -> int | None:
    """The minutes until `job` starts if every other job runs to its limit; None if it never does."""
    partitions = out("sinfo -h -o %R").split()
    elapsed = 0
    while True:
        rows = (line.split() for line in out("squeue -h -t R -o '%A %l'").splitlines())
        limits = {other: left for other, limit in rows if (left := minutes(limit))}
        if job in jobs_that_are("RUNNING"):
            return elapsed
        if not limits:
            return None
        step = min(limits.values())
        elapsed += step
        scontrol(
            [f"update PartitionName={name} State=DOWN" for name in partitions]
            + [f"update JobId={other} TimeLimit={left - step}" for other, left in limits.items() if left > step]
        )
        cancel({other for other, left in limits.items() if left == step})
        scontrol([f"update PartitionName={name} State=UP" for name in partitions])
        settle()


def ask(script: str, captured: str, replaying: bool) -> Answer:
    now = clock(captured.split()[4])
    before = {job: state for job, state in states().items() if state.startswith("RUNNING")}
    (SCRATCH / "job.sh").write_bytes(script.replace(LAUNCH, LAUNCH + HOLD).encode())
    guess = re.search(r"to start at (\S+)", run("sbatch --test-only job.sh", USER).stderr) if replaying else None
    done = run("sbatch --parsable job.sh", USER)
    if done.returncode:
        return {"outcome": "rejected", "stderr": done.stderr.strip()}
    job = done.stdout.strip()

    def victims() -> list[int]:
        return sorted(int(other) for other, _ in before.items() - states().items())

    if not within(0.4, lambda: states().get(job) != "PENDING"):
        settle()
        if victims():
            within(10, lambda: states().get(job) != "PENDING")
    text = out(f"scontrol -d show job {job}")
    answer: Answer = {
        "outcome": {"RUNNING": "starts"}.get(state := value("JobState", text), state.lower()),
        "partition": value("Partition", text),
        "job_name": text.partition("JobName=")[2].partition("\n")[0],
        "time_limit_minutes": minutes(value("TimeLimit", text)),
        "stderr": done.stderr.strip(),
        "preempts": victims(),
    }
    if state == "RUNNING":
        answer["nodes"] = allocation(job, text)
        log = Path(value("StdErr", text))
        answer["srun_stderr"] = log.read_text()[:400].strip() if log.is_file() else ""
    elif state == "PENDING":
        planned = value("StartTime", text)
        answer["reason"] = value("Reason", text)
        answer["backfill_minutes"] = None if planned == "Unknown" else round((clock(planned) - now) / 60)
        answer["test_only_minutes"] = round((clock(guess[1]) - now) / 60) if guess else None
        if replaying:
            answer["start_minutes"] = replay(job)
    cancel({job} | {other for other in states() if int(other) > int(job)})  # with the tasks of an array
    return answer
