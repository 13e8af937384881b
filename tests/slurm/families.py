"""Seeded clusters with their queues and scripts. Each family stresses another part of the scheduler."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from ask import LAUNCH, Scene
from cluster import Cluster, Node
from plan import USERS, Plan, add_partitions, hardware, names
from profiles import SHIPPED, scaled_down
from workload import Workload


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


def bars(draw: Random) -> Plan:
    """The less usual settings of partitions, and scripts that give no time."""
    plan = hardware(draw)
    plan.partition("main", plan.cluster.nodes, f"MaxTime=2-0 LLN=YES MaxMemPerNode={draw.choice([20000, 60000])}")
    plan.partition("wide", plan.nodes(gpus=False), "MaxTime=2-0 MinNodes=2 DenyAccounts=other")
    plan.partition("part", plan.nodes(gpus=True), f"MaxTime=2-0 MaxCPUsPerNode={draw.choice([4, 6])} AllowQos=short")
    plan.partition("gpu", plan.nodes(gpus=True), "MaxTime=2-0 DefMemPerGPU=6000 DefCpuPerGPU=3")
    plan.cluster.accounting = [
        *USERS[:2],
        "add user ada,bob,cy account=lab,other defaultaccount=lab",
        "add qos short",
        "modify user ada,bob,cy set qos=normal,short defaultqos=normal",
        "modify qos short set MaxWall=6:00:00",
    ]
    plan.workload.choices = {"qos": ["", "short"], "account": ["", "", "other"]}
    plan.workload.choices["nodelist"] = [""] * 12 + ["c01"]
    scripts = plan.scene(24).scripts
    scripts[::3] = [re.sub(r"#SBATCH --time=.*\n", "", script) for script in scripts[::3]]
    plan.scene(10, 10)
    return plan


def named(draw: Random) -> Plan:
    """Jobs that name their nodes, and a node that is down."""
    plan = hardware(draw)
    plan.partition("main", plan.cluster.nodes, "MaxTime=3-0")
    plan.workload.choices = {"nodelist": [""] * 5 + ["c01", "c02", "g01", "c[01-03]", "c02,g02"]}
    plan.scene(10)
    plan.scene(14, 16, queue=True).down = [draw.choice(["c02", "c03", "g01"])]
    return plan


def ranks(draw: Random) -> Plan:
    """Three ranks of QOS that preempt one another, and priority by size and partition."""
    plan = site(draw)
    plan.cluster.conf += ["PriorityWeightJobSize=50000", f"PriorityFavorSmall={draw.choice(['YES', 'NO'])}"]
    plan.cluster.accounting += ["modify qos normal set Preempt=low", "modify qos high set Preempt=low,normal"]
    plan.scenes.clear()
    plan.scene(16, 24, queue=True)
    return plan


def syntax(_: Random) -> Plan:
    """The spellings in spellings.txt, where ;; begins another directive."""
    plain = [Node(f"c0{n}", 2, 4, 1, 32000, {}, ["haswell", "ib"] if n < 3 else ["skylake"]) for n in range(1, 5)]
    nodes = plain + [Node(f"g0{n}", 2, 4, 1, 64000, {"v100": 4}, ["skylake", "v100"]) for n in (1, 2)]
    conf = ["SelectTypeParameters=CR_Core_Memory", "DefMemPerCPU=1000", "PriorityType=priority/basic", "Licenses=mat:2"]
    plan = Plan(Cluster(nodes, conf), Workload(Random(0), {}))
    plan.partition("main", nodes, "MaxTime=1-0")
    lines = Path(__file__).with_name("spellings.txt").read_text().splitlines()
    headers = ["".join(f"#SBATCH {part}\n" for part in line.split(" ;; ")) for line in lines]
    plan.scenes.append(Scene("a", [f"#!/bin/bash\n{header}{LAUNCH}" for header in headers]))
    return plan


COMMON = (idle, busy, queue, limits, preempt, site, replay)
WIDER = (sockets, mixed, tree, window, assoc, bars, named, ranks, rare, syntax)
FAMILIES: dict[str, Callable[[Random], Plan]] = {family.__name__: family for family in COMMON + WIDER}
FAMILIES |= {name: partial(scaled_down, name) for name in SHIPPED}
