"""Random job requests that suit a cluster more often than not."""

from dataclasses import dataclass, field
from random import Random

from cluster import Node

Options = dict[str, object]

TIMES = ["00:15:00", "25", "01:25:00", "02:25:00", "5:25:00", "0-11:25"]
NAMES = ["relax.sh", "align_reads", "train", "lr=0.01", "md run 2"]


@dataclass
class Workload:
    draw: Random
    partitions: dict[str, list[Node]]  # the first is the default
    choices: dict[str, list[str]] = field(default_factory=dict)  # values for options such as qos; "" leaves it out
    rare: bool = False  # also use options that few scripts have

    def chance(self, percent: int) -> bool:
        return self.draw.randrange(100) < percent

    def cpu_shape(self, node: Node) -> Options:
        pick, between = self.draw.choice, self.draw.randint
        nodes, threads = between(1, 3), pick([2, 2, 3, 4])
        per_node = between(1, max(1, node.cpus // threads))
        shapes: list[Options] = [
            {},
            {"nodes": nodes},
            {"cpus-per-task": pick([2, 3, 4, 8, node.cpus])},
            {"ntasks": 1, "cpus-per-task": between(1, node.cpus), **pick([{}, {"nodes": 1}])},
            {"ntasks": between(2, 2 * node.cpus)},
            {"ntasks": between(2, per_node * 2 + 1), "cpus-per-task": threads},
            {"nodes": nodes, "ntasks": between(nodes, nodes * node.cpus)},
            {"nodes": nodes, "ntasks": between(nodes, nodes * per_node), "cpus-per-task": threads},
            {"nodes": nodes, "ntasks-per-node": pick([1, 2, 4, node.cpus // 2, node.cpus])},
            {"nodes": nodes, "ntasks-per-node": per_node, "cpus-per-task": threads},
            {"ntasks": (each := pick([2, 4, node.cpus // 2])) * nodes, "ntasks-per-node": each},
            {"nodes": f"1-{between(2, 4)}", "ntasks": between(2, 2 * node.cpus)},
        ]
        return pick(shapes)

    def gpu_shape(self, node: Node) -> Options:
        pick = self.draw.choice
        kind, most = pick(list(node.gpus.items()))
        prefix = f"{kind}:" if kind and self.chance(40) else ""
        count = pick([1, 1, 2, most, most])
        nodes: Options = pick([{}, {"nodes": 1}, {"nodes": 2}])
        tasks: Options = pick([{}, {"ntasks-per-node": 1}, {"ntasks-per-node": 1}, {"ntasks-per-node": count}])
        cpus: Options = pick([{}, {"cpus-per-gpu": 2}, {"cpus-per-task": pick([1, 2, 3, 4])}])
        shapes: list[Options] = [
            {"gres": f"gpu:{prefix}{count}", **nodes, **tasks},
            {"gres": f"gpu:{prefix}{count}", **nodes, **tasks},
            {"gres": f"gpu:{prefix}{count}", **nodes, **tasks},
            {"gpus-per-node": f"{prefix}{count}", **nodes, **tasks},
            {"gpus": f"{prefix}{pick([count, count, most + 1])}", **pick([{}, nodes])},
            {"gpus-per-task": f"{prefix}1", "ntasks": pick([1, 2, count, most + 1])},
        ]
        return pick(shapes) | cpus

    def memory(self, node: Node, gpus: bool) -> Options:
        pick = self.draw.choice
        if gpus and self.chance(22):
            return {"mem-per-gpu": pick(["4G", "8G"])}
        amounts = ["2000", "4G", "16G", "16384", "0", node.memory_mb, f"{self.draw.randint(4, node.memory_mb // 900)}G"]
        forms: list[Options] = [
            {},
            {"mem": pick(amounts)},
            {"mem-per-cpu": pick(["500", "1G", 1750, "2G", 3800, "8G"])},
        ]
        return pick(forms)

    def placing(self, node: Node, nodes: list[Node]) -> Options:
        pick, options = self.draw.choice, Options()
        features = [feature for other in nodes for feature in other.features]
        if node.features and self.chance(22):
            own, other = pick(node.features), pick(features)
            options["constraint"] = pick([own, own, own, f'"{own}|{other}"', f'"{own}&{other}"', other, "nehalem"])
        if self.chance(9):
            options["exclusive"] = ""
        if self.chance(10):
            options[pick(["exclude", "exclude", "nodelist"])] = pick(nodes).name
        return options

    def rare_options(self, node: Node, gpus: bool) -> Options:
        first, second = node.features[0], self.draw.choice(node.features)
        options: list[Options] = [
            {"hint": "nomultithread"},
            {"threads-per-core": 1},
            {"ntasks-per-core": 1},
            {"ntasks-per-socket": self.draw.choice([1, 2, 4])},
            {"mincpus": self.draw.choice([2, 4, node.cpus])},
            {"exclusive": "user"},
            {"contiguous": ""},
            {"spread-job": ""},
            {"use-min-nodes": ""},
            {"prefer": second},
            {"constraint": f'"[{first}|skylake|haswell]"'},
            {"constraint": f'"{second}*1"'},
            {"partition": ",".join(self.partitions)},
            {"gres-flags": "enforce-binding"} if gpus else {"overcommit": ""},
        ]
        return self.draw.choice(options)

    def request(self) -> Options:
        partition = self.draw.choice(list(self.partitions))
        nodes = self.partitions[partition]
        node = self.draw.choice(nodes)
        gpus = bool(node.gpus) and self.chance(70)
        options = self.gpu_shape(node) if gpus else self.cpu_shape(node)
        options |= self.memory(node, gpus) | self.placing(node, nodes)
        if partition != next(iter(self.partitions)) or self.chance(15):
            options["partition"] = partition
        options |= {name: chosen for name, values in self.choices.items() if (chosen := self.draw.choice(values))}
        if gpus and node.bound and self.chance(40):
            options["gres-flags"] = "enforce-binding"
        return options | (self.rare_options(node, gpus) if self.rare else {})

    def script(self) -> str:
        times: Options = {"time": "60:00:00" if self.chance(3) else self.draw.choice(TIMES)}
        words = spelled(times | self.request())
        self.draw.shuffle(words)
        return "#!/bin/bash\n" + "".join(f"#SBATCH {word}\n" for word in words) + "srun ./app\n"

    def background(self, count: int, extras: tuple[str, ...] = ()) -> list[tuple[str, str]]:
        """Other people's jobs. Their limits are multiples of 20 minutes, so that no two ends nearly coincide."""
        jobs = []
        for _ in range(count):
            options = self.request() | {
                "time": 20 * self.draw.randint(3, 60),
                "job-name": repr(self.draw.choice(NAMES)),
            }
            extra = [self.draw.choice(extras)] if extras and self.chance(20) else []
            jobs.append((self.draw.choice(["bob", "bob", "cy", "cy", "ada"]), " ".join(spelled(options) + extra)))
        return jobs


def spelled(options: Options) -> list[str]:
    return [f"--{name}" if given == "" else f"--{name}={given}" for name, given in options.items()]
