"""Times `sbatch --test-only` on 2,000 nodes with 10,000 jobs, and captures that cluster. Use it inside `lab run`.

The nodes are cloud nodes that never finish booting, so they need no slurmd; the capture is edited to show them as up.
Writes /out/large.txt and /out/sbatch.json.
"""

import json
import re
import statistics
import time
from pathlib import Path
from random import Random

from cluster import Cluster, capture, run, start_controller

CONF = """SchedulerParameters=default_queue_depth=20000,bf_window=4320
PriorityType=priority/basic
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=2000
MaxJobCount=50000
ResumeProgram=/usr/bin/true
SuspendProgram=/usr/bin/true
SuspendTime=60000
ResumeTimeout=60000
BatchStartTimeout=60000
NodeName=c[0001-1700] Sockets=2 CoresPerSocket=48 ThreadsPerCore=1 RealMemory=364800 State=CLOUD
NodeName=g[001-300] Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=512000 Gres=gpu:a100:4 State=CLOUD
PartitionName=main Nodes=c[0001-1700] Default=YES MaxTime=3-0
PartitionName=gpu Nodes=g[001-300] MaxTime=3-0
"""
SHAPES = ["-c 8", "-c 8", "-c 16 --mem=60G", "-c 24", "-c 4 --mem=30G", "-N1 -n 48", "-N1 -n 96"]
SHAPES += ["-N2 --ntasks-per-node=96", "-p gpu --gres=gpu:1 -c 16", "-p gpu --gres=gpu:2 -c 16"]
PROBES = ["-c 8", "-n 192", "-N 32 --ntasks-per-node=96", "-p gpu -N 2 --gres=gpu:4"]


def milliseconds(options: str) -> float:
    began = time.monotonic()
    run(f"sbatch --test-only {options} --wrap true", "ada").check_returncode()
    return 1000 * (time.monotonic() - began)


def main() -> None:
    start_controller(Cluster([], CONF.splitlines()))
    draw = Random(1)
    for _ in range(10_000):
        run(f"sbatch {draw.choice(SHAPES)} -t {draw.randint(60, 2880)} --wrap true", draw.choice(["bob", "cy"]))
    time.sleep(40)  # for a backfill pass
    probes = [f"-t 120 {probe}" for probe in PROBES]
    timings = [{"options": probe, "ms": statistics.median(milliseconds(probe) for _ in range(9))} for probe in probes]
    Path("/out/sbatch.json").write_text(json.dumps(timings, indent=1) + "\n")
    text = capture().replace("JobState=CONFIGURING", "JobState=RUNNING")
    Path("/out/large.txt").write_text(re.sub(r"\+(CLOUD|NOT_RESPONDING|POWER\w+)", "", text))


if __name__ == "__main__":
    main()
