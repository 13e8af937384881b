"""The shipped profiles, scaled down to a few nodes of each kind and turned into a Slurm configuration.

Submit rules, groups and accounts are left out: they belong to the site, and Slurm alone is on trial here.
"""

import re
import tomllib
from pathlib import Path
from random import Random
from typing import Any

from cluster import Cluster, Node
from plan import USERS, Plan
from workload import Workload

FOLDER = Path(__file__).parents[2] / "profiles"
SHIPPED = tomllib.loads((FOLDER / "index.toml").read_text())["clusters"]
MOST_KINDS, MOST_PARTITIONS = 6, 6
SHARING = {"exclusive": "OverSubscribe=EXCLUSIVE", "user": "ExclusiveUser=YES"}
LIMITS = {"total": "GrpTRES", "per_user": "MaxTRESPU", "per_account": "MaxTRESPA", "jobs_per_user": "MaxJobsPU"}


def expand(hosts: str) -> list[str]:
    names = []
    for stem, ranges in re.findall(r"([^,\[]+)(?:\[(.*?)\])?", hosts):
        names += [] if ranges else [stem]
        for low, high in re.findall(r"(\d+)-?(\d*)", ranges):
            names += [f"{stem}{number:0{len(low)}}" for number in range(int(low), int(high or low) + 1)]
    return names


def megabytes(amount: int | str) -> int:
    number, unit = re.findall(r"(\d+)([MG]?)", str(amount))[0]
    return int(number) * (1024 if unit == "G" else 1)


def minutes(words: str) -> int:
    number, unit = words.split()
    return int(number) * {"m": 1, "h": 60, "d": 1440}[unit[0]]


def settings(table: dict[str, Any]) -> list[str]:
    """The keys that the cluster and a partition have, as Slurm spells them."""
    spellings = {
        "default_memory": lambda text: f"DefMemPer{text.split()[-1]}={megabytes(text)}",
        "default_cpus_per_gpu": "DefCpuPerGPU={}".format,
        "enforce_partition_limits": "EnforcePartLimits={}".format,
        "preempt_exempt": lambda text: f"PreemptExemptTime={minutes(text)}",
        "requeue": lambda yes: f"JobRequeue={int(yes)}",
        "default_time": lambda text: f"DefaultTime={minutes(text)}",
        "max_time": lambda text: f"MaxTime={minutes(text)}",
        "tier": "PriorityTier={}".format,
        "sharing": SHARING.get,
    }
    return [str(spell(table[key])) for key, spell in spellings.items() if key in table]  # type: ignore[operator]


def some_nodes(draw: Random, kinds: list[dict[str, Any]]) -> list[Node]:
    chosen = draw.sample(kinds, min(len(kinds), MOST_KINDS))
    nodes = []
    for kind in chosen:
        gpus = {kind["gpu"].get("model", ""): kind["gpu"]["count"]} if "gpu" in kind else {}
        shape = kind["sockets"], kind["cores_per_socket"], kind.get("threads_per_core", 1), megabytes(kind["memory"])
        for name in expand(kind["names"])[: 12 // len(chosen)]:
            nodes.append(Node(name, *shape, gpus, kind.get("features", []), kind.get("weight", 1)))
    return nodes


def scaled_down(name: str, draw: Random) -> Plan:
    profile = tomllib.loads((FOLDER / f"{name}.toml").read_text())
    slurm, nodes = profile["slurm"], some_nodes(draw, profile["nodes"])
    conf = ["SelectTypeParameters=CR_Core_Memory", "PriorityType=priority/basic", *settings(slurm)]
    preempts = "preempt_type" in slurm
    conf += ["PreemptType=preempt/partition_prio", "PreemptMode=REQUEUE"] * preempts
    plan = Plan(Cluster(nodes, conf), Workload(draw, {}))
    partitions = draw.sample(profile["partition"], len(profile["partition"]))
    for partition in sorted(partitions, key=lambda partition: not partition.get("default")):
        listed = expand(partition["nodes"])
        members = [node for node in nodes if node.name in listed or listed == ["ALL"]]
        if not members or len(plan.workload.partitions) == MOST_PARTITIONS:
            continue
        words, mode = settings(partition), partition.get("preempt_mode", slurm.get("preempt_mode", "off"))
        words += [f"PreemptMode={mode}"] * preempts
        if limits := partition.get("limits"):
            values = " ".join(f"{LIMITS[key]}={limits[key]}" for key in LIMITS if key in limits)
            plan.cluster.accounting += [f"add qos {partition['name']}"]
            plan.cluster.accounting += [f"modify qos {partition['name']} set {values.replace('gpu=', 'gres/gpu=')}"]
            words.append(f"QOS={partition['name']}")
        plan.partition(partition["name"], members, " ".join(words))
    plan.cluster.accounting[:0] = USERS if plan.cluster.accounting else []
    plan.scene(12)
    plan.scene(12, 3 * len(nodes), queue=True)
    return plan
