"""Records what Slurm does with one seeded plan: `record.py FAMILY SEED`. Use it inside `lab run`.

Writes /out/FAMILY-SEEDa-1.txt (a capture) and .json (the scripts submitted to it, with Slurm's answers). A script that
changes the queue starts a new pair of files. With --check, each answer is compared with Jobsmith's on the spot, and
a script on which they differ is asked again, since Slurm's passes race with each other.
"""

import argparse
import json
from pathlib import Path
from random import Random

from ask import USER, Answer, Scene, ask, stage, states
from cluster import JOBSMITH, start
from compare import disagreements, predict
from families import FAMILIES

OUT = Path("/out")
ATTEMPTS = 3


class Recorder:
    def __init__(self, name: str, scene: Scene) -> None:
        self.name, self.scene, self.part = name, scene, 0
        self.staged: dict[str, str] | None = None
        self.cases: list[Answer] = []
        self.capture = ""

    def file(self, suffix: str) -> Path:
        return OUT / f"{self.name}-{self.part}{suffix}"

    def ask(self, script: str) -> Answer:
        if states() != self.staged:
            self.part, self.cases, self.capture = self.part + 1, [], stage(self.scene)
            self.staged = states()
            self.file(".txt").write_text(self.capture)
        return ask(script, self.capture, self.scene.replay)

    def record(self, script: str, attempts: int) -> None:
        answer = self.ask(script)
        for _ in range(attempts - 1):
            if not (differing := disagreements(predict(JOBSMITH, script, self.file(".txt")), answer)):
                break
            print(f"{self.name}: asking again, since the answers differ in {', '.join(differing)}")
            self.staged = None
            answer = self.ask(script)
        self.cases.append({"user": USER, "script": script, "slurm": answer})
        self.file(".json").write_text(json.dumps(self.cases, indent=1, ensure_ascii=False) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("seed", type=int)
    parser.add_argument("--scripts", type=int, help="at most this many in each scene")
    parser.add_argument("--check", action="store_true")
    args = parser.parse_args()
    plan = FAMILIES[args.family](Random(f"{args.family} {args.seed}"))
    start(plan.cluster)
    for scene in plan.scenes:
        recorder = Recorder(f"{args.family}-{args.seed}{scene.name}", scene)
        for script in scene.scripts[: args.scripts]:
            recorder.record(script, ATTEMPTS if args.check else 1)


if __name__ == "__main__":
    main()
