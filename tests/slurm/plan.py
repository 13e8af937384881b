"""A cluster with the scenes to play on it, and the random hardware that most plans start from."""

from dataclasses import dataclass, field
from random import Random

from ask import Scene
from cluster import Cluster, Node
from workload import Workload

PROCESSORS = ["haswell", "skylake", "icelake"]
GPUS = ["p100", "v100", "a100", "l40s", "h200"]
USERS = ["add account lab", "add account other", "add user ada,bob,cy account=lab"]


@dataclass
class Plan:
    cluster: Cluster
    workload: Workload
    scenes: list[Scene] = field(default_factory=list)

    def partition(self, name: str, nodes: list[Node], settings: str) -> None:
        default = "" if self.workload.partitions else " Default=YES"
        self.cluster.conf.append(f"PartitionName={name} Nodes={names(nodes)}{default} {settings}")
        self.workload.partitions[name] = nodes

    def scene(self, scripts: int, jobs: int = 0, queue: bool = False, extras: tuple[str, ...] = ()) -> Scene:
        background = self.workload.background(jobs, extras)
        scene = Scene("abcdef"[len(self.scenes)], [self.workload.script() for _ in range(scripts)], background, queue)
        self.scenes.append(scene)
        return scene

    def nodes(self, gpus: bool) -> list[Node]:
        return [node for node in self.cluster.nodes if bool(node.gpus) == gpus]


def names(nodes: list[Node]) -> str:
    return ",".join(node.name for node in nodes)


def hardware(draw: Random) -> Plan:
    """Plain nodes, one or two kinds with GPUs, and perhaps some with much memory."""
    threads, weighted, models = draw.choice([1, 1, 2]), draw.random() < 0.6, draw.sample(GPUS, 2)
    kinds = [("c", draw.randint(3, 5), 1), ("g", draw.randint(2, 3), 21)]
    kinds += [("h", draw.choice([0, 0, 2, 3]), 31), ("m", draw.randint(0, 2), 11)]
    nodes = []
    for letter, count, weight in kinds:
        cores = draw.choice([4, 6, 8, 10, 12])
        memory = 2 * cores * draw.choice([15000, 24000] if letter == "m" else [3800, 3800, 5000, 7700])
        gpus = {models.pop(): draw.choice([2, 4, 8])} if letter in "gh" else {}
        features = [draw.choice(PROCESSORS), *["avx512"] * draw.randint(0, 1), *gpus, *["bigmem"] * (letter == "m")]
        for index in range(1, count + 1):
            nodes.append(
                Node(f"{letter}{index:02}", 2, cores, threads, memory, gpus, features, weight if weighted else 1)
            )
    conf = [
        f"SelectTypeParameters={draw.choice(['CR_Core_Memory'] * 3 + ['CR_CPU_Memory'])}",
        f"DefMemPerCPU={draw.choice([1000, 1024, 1750])}",
        f"EnforcePartLimits={draw.choice(['NO', 'ANY', 'ALL'])}",
        "PriorityType=priority/basic",
    ]
    return Plan(Cluster(nodes, conf), Workload(draw, {}))


def add_partitions(plan: Plan) -> Plan:
    """One partition for all nodes, or one for those with GPUs and one for the rest, each with some limits."""
    draw, chance = plan.workload.draw, plan.workload.chance
    split = {"main": plan.nodes(gpus=False), "gpu": plan.nodes(gpus=True)}
    for name, nodes in (split if chance(55) else {"main": plan.cluster.nodes}).items():
        options = {
            "DefaultTime=60": 30,
            "MaxNodes=3": 20,
            f"DefMemPerCPU={draw.choice([500, 1900])}": 30,
            f"MaxMemPerCPU={draw.choice([4000, 6000])}": 20,
            draw.choice(["OverSubscribe=EXCLUSIVE", "ExclusiveUser=YES"]): 15,
            "DefCpuPerGPU=2": 25 * (name == "gpu"),
        }
        chosen = [option for option, percent in options.items() if chance(percent)]
        plan.partition(name, nodes, " ".join([f"MaxTime={draw.randint(1, 3)}-0", *chosen]))
    return plan
