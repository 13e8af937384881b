"""Seeded clusters with their queues and scripts. Each family stresses another part of the scheduler."""

from collections.abc import Callable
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
            nodes.append(Node(f"{letter}{index:02}", 2, cores, threads, memory, gpus, features, weight if weighted else 1))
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


def idle(draw: Random) -> Plan:
    plan = add_partitions(hardware(draw))
    plan.scene(40)
    return plan


def add_busy_scenes(plan: Plan) -> Plan:
    draw, nodes = plan.workload.draw, plan.cluster.nodes
    plan.scene(14, len(nodes))
    plan.scene(14, 2 * len(nodes)).drain = [draw.choice(nodes).name]
    return plan


def busy(draw: Random) -> Plan:
    return add_busy_scenes(add_partitions(hardware(draw)))


def queue(draw: Random) -> Plan:
    plan = add_partitions(hardware(draw))
    plan.scene(14, 2 * len(plan.cluster.nodes), queue=True)
    plan.scene(14, 2 * len(plan.cluster.nodes), queue=True).drain = [draw.choice(plan.cluster.nodes).name]
    return plan


def replay(draw: Random) -> Plan:
    plan = add_partitions(hardware(draw))
    plan.scene(8, 22, queue=True).replay = True
    return plan


def limits(draw: Random) -> Plan:
    plan, deny = hardware(draw), draw.choice(["", "Flags=DenyOnLimit"])
    times = "DefaultTime=60 MaxTime=7-0"
    plan.partition("main", plan.cluster.nodes, times)
    plan.partition("gpu", plan.nodes(gpus=True), f"{times} QOS=share")
    plan.partition("private", plan.cluster.nodes[:2], f"{times} AllowAccounts={draw.choice(['lab', 'other'])}")
    plan.cluster.accounting = [
        *USERS,
        "add qos long,debug,share",
        "modify user ada,bob,cy set qos=normal,long,debug defaultqos=normal",
        f"modify qos normal set MaxWall=2-0 MaxTRESPerUser=cpu=24,gres/gpu={draw.randint(2, 4)} {deny}",
        f"modify qos long set MaxWall=7-0 MaxTRES=mem={draw.choice([32, 64])}G MaxSubmitJobsPerUser=4",
        f"modify qos debug set MaxWall=30 MaxTRES=cpu=8,node=1 MaxJobsPerUser=1 {deny}",
        f"modify qos share set GrpTRES=gres/gpu={draw.choice([3, 6])}",
    ]
    plan.workload.choices = {"qos": ["", "", "long", "debug"], "account": ["", "", "", "", "lab", "other"]}
    plan.scene(14)
    plan.scene(14, 14, queue=draw.random() < 0.5)
    return plan


def preempt(draw: Random) -> Plan:
    plan, mode = hardware(draw), draw.choice(["CANCEL", "CANCEL", "CANCEL", "REQUEUE"])
    plan.cluster.conf += ["PreemptType=preempt/partition_prio", f"PreemptMode={mode}"]
    plan.cluster.conf += ["PreemptExemptTime=01:00:00"] * (draw.random() < 0.25)
    plan.partition("main", plan.cluster.nodes, "MaxTime=3-0 PriorityTier=1")
    plan.partition("gpu", plan.nodes(gpus=True), "MaxTime=3-0 PriorityTier=2")
    owned = [node for node in plan.cluster.nodes if node.name == "c01" or node.name[0] == "g"]
    background = plan.workload.background(3 * len(plan.cluster.nodes))
    plan.partition("owner", owned, "MaxTime=3-0 PriorityTier=3 PreemptMode=OFF")
    plan.scene(18, queue=draw.random() < 0.5).background = background
    return plan


def site(draw: Random) -> Plan:
    plan = hardware(draw)
    plan.cluster.conf[-1] = "PriorityType=priority/multifactor"
    plan.cluster.conf += ["PriorityWeightAge=1000", "PriorityWeightQOS=100000"]
    plan.cluster.conf += ["PreemptType=preempt/qos", "PreemptMode=CANCEL"]
    plan.partition("main", plan.nodes(gpus=False), "MaxTime=3-0")
    plan.partition("gpu", plan.nodes(gpus=True), "MaxTime=3-0 DefCpuPerGPU=2")
    plan.cluster.accounting = [
        *USERS,
        "add qos low,high",
        "modify user ada,bob,cy set qos=normal,low,high defaultqos=normal",
        "modify qos normal set Priority=30",
        "modify qos low set Priority=1",
        "modify qos high set Priority=100 Preempt=low",
    ]
    plan.workload.choices = {"qos": ["", "low", "high"]}
    plan.scene(12, 18, queue=True, extras=("--array=1-6%2", "--hold", "--begin=now+3hours"))
    plan.scene(12, 8, queue=draw.random() < 0.5).reservation = draw.choice(
        [
            "StartTime=now+4hours Duration=300 Nodes=ALL Users=root Flags=MAINT,IGNORE_JOBS",
            "StartTime=now Duration=600 Nodes=c01,c02,g01 Users=bob",
        ]
    )
    return plan


def sockets(draw: Random) -> Plan:
    """GPUs that are bound to sockets."""
    plan = add_partitions(hardware(draw))
    for node in plan.nodes(gpus=True):
        node.bound = True
    return add_busy_scenes(plan)


def mixed(draw: Random) -> Plan:
    """Two models of GPU on one node."""
    plan = hardware(draw)
    for node in plan.nodes(gpus=True):
        node.gpus = {**node.gpus, "t4": 2}
    return add_busy_scenes(add_partitions(plan))


def tree(draw: Random) -> Plan:
    plan, size = add_partitions(hardware(draw)), draw.randint(2, 4)
    nodes = plan.cluster.nodes
    leaves = [nodes[first : first + size] for first in range(0, len(nodes), size)]
    plan.cluster.topology = [f"SwitchName=leaf{index} Nodes={names(leaf)}" for index, leaf in enumerate(leaves)]
    plan.cluster.topology.append(f"SwitchName=top Switches=leaf[0-{len(leaves) - 1}]")
    plan.scene(12)
    return add_busy_scenes(plan)


def window(draw: Random) -> Plan:
    """Backfill that looks only one day ahead, as it does by default."""
    plan = replay(draw)
    plan.cluster.backfill_window = None
    return plan


def assoc(draw: Random) -> Plan:
    """Limits on users, accounts and the account above them."""
    plan = add_partitions(hardware(draw))
    plan.cluster.accounting = [
        "add account faculty",
        "add account lab,other parent=faculty",
        "add user ada,bob,cy account=lab,other defaultaccount=other",
        f"modify account faculty set GrpTRES=cpu={draw.choice([64, 96])}",
        f"modify account lab set GrpTRES=gres/gpu={draw.randint(3, 6)} GrpJobs={draw.randint(3, 6)}",
        f"modify account other set MaxWall=10:00:00 MaxTRES=cpu={draw.choice([16, 32])},node=2",
        f"modify user ada set MaxJobs={draw.randint(1, 3)} MaxSubmitJobs={draw.randint(3, 5)} GrpTRES=mem=100G",
        *["modify qos normal set Flags=DenyOnLimit"] * draw.randint(0, 1),
    ]
    plan.workload.choices = {"account": ["", "lab", "lab", "other"]}
    plan.scene(14)
    plan.scene(14, 12, queue=True)
    return plan


def rare(draw: Random) -> Plan:
    """Options that few scripts have."""
    plan = add_partitions(hardware(draw))
    plan.workload.rare = True
    plan.scene(20)
    plan.scene(14, len(plan.cluster.nodes))
    return plan


FAMILIES: dict[str, Callable[[Random], Plan]] = {
    family.__name__: family
    for family in (idle, busy, queue, limits, preempt, site, replay, sockets, mixed, tree, window, assoc, rare)
}
