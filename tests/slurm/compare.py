"""How often Jobsmith agrees with recorded answers of Slurm: `compare.py JOBSMITH FOLDER`.

docs/accuracy.md explains the measures.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ask import USER, Answer

MEASURES = ["verdict", "error", "request", "shape", "nodes", "reason", "victims", "start"]
START_TOLERANCE = 10
PREFIXES = re.compile(r"^(sbatch: |error: |fatal: |Batch job submission failed:? ?|job.sh: line \d+: )+")


def predict(jobsmith: str, script: str, capture: Path) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.sh")
        path.write_bytes(script.encode())
        command = [jobsmith, "check", str(path), "--cluster", str(capture), "--user", USER, "--json"]
        answer: Answer = json.loads(subprocess.run(command, stdout=subprocess.PIPE, timeout=60, check=False).stdout)
        return answer


def layout(answer: Answer, keys: list[str]) -> list[list[str]]:
    return sorted([str(node[key]) for key in keys] for node in answer.get("nodes") or [])


def miss(predicted: int | None, real: int) -> int:
    """A missing forecast misses by the whole wait."""
    return abs((predicted or 0) - real)


def measure(ours: Answer, slurm: Answer) -> Iterator[tuple[str, bool]]:
    same = ours["outcome"] == slurm["outcome"]
    yield "verdict", same
    if slurm["outcome"] == "rejected":
        text = PREFIXES.sub("", ours.get("slurm_error") or "")
        lines = [PREFIXES.sub("", line) for line in slurm["stderr"].splitlines()]
        yield "error", same and len(text) >= 15 and any(line.startswith(text) for line in lines)
        return
    yield "request", all(ours.get(key) == slurm[key] for key in ("job_name", "time_limit_minutes"))
    if slurm["preempts"] or ours.get("preempts"):
        yield "victims", sorted(ours.get("preempts") or []) == slurm["preempts"]
    if slurm["outcome"] == "starts":
        same = same and ours["partition"] == slurm["partition"]
        keys = ["cpus", "memory_mb", "gpus"] + ["tasks"] * (slurm["nodes"][0]["tasks"] is not None)
        yield "shape", same and layout(ours, keys) == layout(slurm, keys)
        yield "nodes", same and layout(ours, ["name", *keys]) == layout(slurm, ["name", *keys])
        return
    yield "reason", same and (ours.get("reason") or "").split(" ")[0] == slurm.get("reason")
    if "start_minutes" in slurm:
        real, predicted = slurm["start_minutes"], ours.get("start_minutes")
        yield "start", same and (predicted is None if real is None else miss(predicted, real) <= START_TOLERANCE)


def disagreements(ours: Answer, slurm: Answer) -> list[str]:
    return [name for name, agreed in measure(ours, slurm) if not agreed]


def print_table(tally: dict[str, dict[str, list[bool]]]) -> None:
    print("".join(f"{word:>11}" for word in ["", *MEASURES]))
    for family in sorted(tally, key=lambda name: name == "all"):
        cells = [f"{sum(got)}/{len(got)}" if (got := tally[family][name]) else "-" for name in MEASURES]
        print("".join(f"{word:>11}" for word in [family, *cells]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobsmith")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    tally: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    misses: dict[str, list[int]] = defaultdict(list)
    for path in sorted(args.folder.glob("*.json")):
        for case in json.loads(path.read_text()):
            ours, slurm = predict(args.jobsmith, case["script"], path.with_suffix(".txt")), case["slurm"]
            for name, agreed in measure(ours, slurm):
                tally[path.name.split("-")[0]][name].append(agreed)
                tally["all"][name].append(agreed)
            if differing := disagreements(ours, slurm):
                shown = {key: ours.get(key) for key in ["slurm_error", *slurm] if key in ours}
                print(f"--- {path.name}: {', '.join(differing)}\n{case['script']}Slurm: {slurm}\nOurs:  {shown}")
            if (real := slurm.get("start_minutes")) is not None:
                misses["Jobsmith"].append(miss(ours.get("start_minutes"), real))
                misses["squeue --start"].append(miss(slurm["backfill_minutes"], real))
                misses["sbatch --test-only"].append(miss(slurm["test_only_minutes"], real))
    print_table(tally)
    for who, values in misses.items():
        near = sum(value <= START_TOLERANCE for value in values)
        print(f"{who}: start missed by {statistics.mean(values):.0f} min on average, {near}/{len(values)} near")
    return int(not tally or not all(all(got) for got in tally["all"].values()))


if __name__ == "__main__":
    sys.exit(main())
