"""Shrinks recordings for tests/recorded: `pack.py FOLDER FILE.json...`.

Drops finished jobs, and the fields that say nothing about scheduling or hold no value.
"""

import json
import re
import sys
from pathlib import Path

SETTINGS = "AccountingStorageEnforce|ClusterName|Def|Enforce|Gres|Job[DR]|Licenses|Max[AM]|Preempt|Priority[FMTW]|Sched"
SETTINGS += "|Select|SLURM_VERSION|TopologyPlugin"
IDLE_FIELDS = """AccrueTime ActiveFeatures AllocNode:Sid AllocNodes Arch AveWatts BatchFlag BatchHost BootTime CfgTRES
Command CoreSpec CPULoad CurrentWatts DelayBoot DerivedExitCode DisableRootJobs ExitCode FreeMem GresDrain
GroupId Hidden JOB_GRES LastBusyTime LastSchedEval Nice NodeAddr NodeHostName Port PreemptEligibleTime Reboot Restarts
Scheduler SecsPreSuspend SlurmdStartTime StdErr StdIn StdOut TresBind Version WorkDir"""
NOTHING = ("(null)", "N/A", "None", "Unknown")


def shrunk(capture: str) -> str:
    lines, idle = [], IDLE_FIELDS.split()
    for line in re.sub(r"\n +", " ", re.sub(r" OS=.*", "", capture)).splitlines():
        if re.match(r"\w+Name=|JobId=", line):
            words = [word.partition("=") for word in line.split()]
            kept = " ".join("".join(word) for word in words if word[0] not in idle and word[2] not in NOTHING)
            lines += [] if re.search(r"JobState=(?!RUNNING|PENDING)", line) else [kept]
        elif "|" in line or re.match(f"Configuration data|{SETTINGS}", line):
            lines.append(" ".join(line.split()) if "=" in line and "|" not in line else line)
    return "\n".join(lines) + "\n"


def main() -> None:
    folder = Path(sys.argv[1])
    for path in map(Path, sys.argv[2:]):
        cases = json.loads(path.read_text())
        for case in cases:
            case["slurm"].pop("srun_stderr", None)
        rows = ",\n".join(json.dumps(case, separators=(",", ":"), ensure_ascii=False) for case in cases)
        (folder / path.name).write_text(f"[\n{rows}\n]\n")
        (folder / path.name).with_suffix(".txt").write_text(shrunk(path.with_suffix(".txt").read_text()))


if __name__ == "__main__":
    main()
