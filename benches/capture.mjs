// Makes up the capture of a full cluster of any size, with five jobs a node, as `scontrol` would print it.
// @ts-check

const NOW = Date.UTC(2026, 5, 1, 12);
const KINDS = [
  { prefix: "c", partition: "main", share: 0.85, cpus: 96, memory: 364_800, gpus: 0 },
  { prefix: "g", partition: "gpu", share: 0.15, cpus: 64, memory: 512_000, gpus: 4 },
];
/** @typedef {(typeof KINDS)[number]} Kind */

/** @param {number} minutes From now. */
const clock = (minutes) => new Date(NOW + minutes * 60_000).toISOString().slice(0, 19);

/** @param {number} minutes */
const span = (minutes) => `${Math.floor(minutes / 1440)}-${new Date(minutes * 60_000).toISOString().slice(11, 19)}`;

/**
 * @param {Kind} kind
 * @param {number} nodes
 */
const partition = (kind, nodes) => `PartitionName=${kind.partition}
   AllowGroups=ALL AllowAccounts=ALL AllowQos=ALL
   AllocNodes=ALL Default=${kind.gpus ? "NO" : "YES"} QoS=N/A
   MaxNodes=UNLIMITED MaxTime=3-00:00:00 MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED
   Nodes=${kind.prefix}[1-${nodes}]
   PriorityJobFactor=1 PriorityTier=1 RootOnly=NO ReqResv=NO OverSubscribe=NO
   State=UP TotalCPUs=${nodes * kind.cpus} TotalNodes=${nodes} SelectTypeParameters=NONE
`;

/**
 * @param {Kind} kind
 * @param {string} name
 * @param {{ cpus: number, gpus: number }} used
 */
const node = (kind, name, used) => `NodeName=${name} CoresPerSocket=${kind.cpus / 2}
   CPUAlloc=${used.cpus} CPUEfctv=${kind.cpus} CPUTot=${kind.cpus} CPULoad=0.00
   AvailableFeatures=(null)
   ActiveFeatures=(null)
   Gres=${kind.gpus ? `gpu:a100:${kind.gpus}` : "(null)"}
   NodeAddr=${name} NodeHostName=${name}
   RealMemory=${kind.memory} AllocMem=${used.cpus * 2000} FreeMem=N/A Sockets=2 Boards=1
   State=${used.cpus === kind.cpus ? "ALLOCATED" : "MIXED"} ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
   Partitions=${kind.partition}
   BootTime=${clock(-9000)} SlurmdStartTime=${clock(-9000)}
   CfgTRES=cpu=${kind.cpus},mem=${kind.memory}M,billing=${kind.cpus}
   AllocTRES=cpu=${used.cpus},mem=${used.cpus * 2000}M
`;

/**
 * @param {number} id
 * @param {Kind} kind
 * @param {{ cpus: number, gpus: number, limit: number }} request
 * @param {{ name: string, cpus: number, gpus: number, age: number }} [place] Its node, and what was in use there before.
 */
function job(id, kind, { cpus, gpus, limit }, place) {
  const tres = `cpu=${cpus},mem=${cpus * 2000}M,node=1,billing=${cpus}${gpus ? `,gres/gpu=${gpus}` : ""}`;
  const times = place ? `StartTime=${clock(-place.age)} EndTime=${clock(limit - place.age)}` : "StartTime=Unknown EndTime=Unknown";
  const gres = place && gpus ? `gpu:a100:${gpus}(IDX:${place.gpus}-${place.gpus + gpus - 1})` : "";
  const detail = place && `Nodes=${place.name} CPU_IDs=${place.cpus}-${place.cpus + cpus - 1} Mem=${cpus * 2000} GRES=${gres}`;
  return `JobId=${id} JobName=run${id}
   UserId=user${id % 200}(${2000 + (id % 200)}) GroupId=users(100) MCS_label=N/A
   Priority=${4_000_000_000 - id} Nice=0 Account=(null) QOS=(null)
   JobState=${place ? "RUNNING Reason=None" : "PENDING Reason=Priority"} Dependency=(null)
   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0
   RunTime=${span(place?.age ?? 0)} TimeLimit=${span(limit)} TimeMin=N/A
   SubmitTime=${clock(-3000)} EligibleTime=${clock(-3000)}
   AccrueTime=${clock(-3000)}
   ${times} Deadline=N/A
   SuspendTime=None SecsPreSuspend=0 LastSchedEval=${clock(0)} Scheduler=Main
   Partition=${kind.partition} AllocNode:Sid=login1:4242
   ReqNodeList=(null) ExcNodeList=(null)
   NodeList=${place?.name ?? ""}
   NumNodes=1 NumCPUs=${cpus} NumTasks=1 CPUs/Task=${cpus} ReqB:S:C:T=0:0:*:*
   ReqTRES=${tres}
   AllocTRES=${place ? tres : "(null)"}
   Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*${detail ? `\n     ${detail}` : ""}
   MinCPUsNode=${cpus} MinMemoryCPU=2000M MinTmpDiskNode=0
   Features=(null) DelayBoot=00:00:00
   OverSubscribe=OK Contiguous=0 Licenses=(null) Network=(null)
   Command=/home/user${id % 200}/project/job.sh
   WorkDir=/home/user${id % 200}/project
   StdErr=/home/user${id % 200}/project/slurm-${id}.out
   StdIn=/dev/null
   StdOut=/home/user${id % 200}/project/slurm-${id}.out${gpus ? `\n   TresPerNode=gres/gpu:${gpus}` : ""}
`;
}

/**
 * @param {number} nodeCount
 * @param {number} seed
 */
export function capture(nodeCount, seed) {
  let state = seed + 1;
  /** @param {number} bound */
  const below = (bound) => (state = (state * 48_271) % 2_147_483_647) % bound;
  /** @param {Kind} kind */
  const request = (kind) => {
    const gpus = kind.gpus && 1 + below(2);
    return { gpus, cpus: gpus ? 16 * gpus : [8, 16, 24, 48, 48, 96, 96][below(7)], limit: 60 + below(2820) };
  };
  const blocks = [
    `Configuration data as of ${clock(0)}\nClusterName = bench\nDefMemPerCPU = 2000\nPriorityType = priority/basic
SchedulerParameters = bf_window=4320\nSchedulerType = sched/backfill\nSelectType = select/cons_tres
SelectTypeParameters = CR_CORE_MEMORY\nSLURM_VERSION = 24.11.5\n`,
  ];
  /** @type {string[]} */
  const jobs = [];
  for (const kind of KINDS) {
    const names = Array.from({ length: Math.round(nodeCount * kind.share) }, (_, index) => kind.prefix + (index + 1));
    blocks.push(partition(kind, names.length));
    for (const name of names) {
      const used = { cpus: 0, gpus: 0 };
      while (used.cpus < kind.cpus) {
        const wanted = request(kind);
        if (used.cpus + wanted.cpus > kind.cpus) continue;
        jobs.push(job(jobs.length + 1, kind, wanted, { name, ...used, age: below(wanted.limit) }));
        used.cpus += wanted.cpus;
        used.gpus += wanted.gpus;
      }
      blocks.push(node(kind, name, used));
    }
  }
  while (jobs.length < 5 * nodeCount) {
    const kind = KINDS[below(5) === 0 ? 1 : 0];
    jobs.push(job(jobs.length + 1, kind, request(kind)));
  }
  return [...blocks, ...jobs].join("\n");
}
