"""Each of the guide's recipes, as exported, under a real Slurm. Arguments: [--pytorch] [NAME...]."""

import re
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cluster import JOBSMITH, out, run, until
from jobs import CAPTURE, WITH_SALLOC, Job, Process, processes_in, same, start_lab

CHECKS: list[Callable[[], None]] = []
AWKWARD = 'it\'s "a" #1 $HOME `id` 100%j \\ é;漢'


def check(function: Callable[[], None]) -> Callable[[], None]:
    CHECKS.append(function)
    return function


def form_one_world(processes: list[Process], size: int) -> None:
    same(sorted((it.rank, it.ranks) for it in processes), [(rank, size) for rank in range(size)], "Ranks")


def have_a_gpu_each(processes: list[Process]) -> None:
    same({len(process.gpus) for process in processes}, {1}, "GPUs that a process sees")
    same(len({(process.node, *process.gpus) for process in processes}), len(processes), "Different GPUs")


def saves_and_resumes(job: Job) -> None:
    until(lambda: job.shown("Restarts") == "1" and job.shown("JobState") == "PENDING", "the requeue", 200)
    time.sleep(3)  # A node refuses a job that returns within the second in which it ended.
    run(f"scontrol update JobId={job.id} StartTime=now")
    words = [line for line in job.ends().log().splitlines() if line in ("started", "saved", "resumed")]
    same(words, ["started", "saved", "resumed"], f"The appended log\n{job.log()}")


def without_particulars(message: str) -> str:
    return re.sub(r"JOB \d+ ON \w+ CANCELLED AT \S+", "JOB CANCELLED", message.strip())


@check
def time_limit() -> None:
    kinds = ["serial", "mpi --tasks 1", "steps --gpus 0"]
    for job in [Job(f"{kind} --checkpoint --time 2min -- ./resume").submit() for kind in kinds]:
        saves_and_resumes(job)


@check
def killed_at_limit() -> None:
    job = Job("serial --time 1min -- sleep 600").submit()
    until(lambda: job.shown("JobState") == "TIMEOUT", "the time limit", 200)
    preview = out(f"{JOBSMITH} check {job.folder}/job.sh --cluster {CAPTURE} --run-time 10min")
    foreseen = [without_particulars(line) for line in preview.splitlines() if "slurmstepd" in line]
    # Where one machine plays every node, the daemon adds its node to its name.
    logged = re.sub(r"slurmstepd-\w+", "slurmstepd", job.log())
    same([without_particulars(logged)], foreseen, "The log, against the preview")


@check
def preemption() -> None:
    kinds = ["openmp", "hybrid --tasks 1"]
    jobs = [Job(f"{kind} --cpus 2 --checkpoint --partition borrow -- ./resume").submit() for kind in kinds]
    until(lambda: all("started" in job.log() for job in jobs), "the borrowers' start")
    owner = Job("mpi --tasks 4 --partition owner -- true").submit()
    for job in jobs:
        saves_and_resumes(job)
    owner.ends()


@check
def serial() -> None:
    Job("serial -- ./probe").matches_preview()


@check
def openmp() -> None:
    Job("openmp --cpus 6 -- ./probe").matches_preview(threads=6)


@check
def mpi() -> None:
    form_one_world(Job("mpi --tasks 10 -- ./mpi-probe").matches_preview(), 10)
    form_one_world(Job("mpi --tasks 5 --nodes 2 -- ./mpi-probe").matches_preview(), 5)


@check
def mpirun() -> None:
    # Outside Slurm's allocation, mpirun starts one rank for each core of this machine.
    processes = processes_in(Job("mpi --tasks 2 --launcher mpirun -- ./mpi-probe").ends().log())
    form_one_world(processes, processes[0].ranks)


@check
def hybrid() -> None:
    form_one_world(Job("hybrid --tasks 4 --cpus 3 -- ./mpi-probe").matches_preview(threads=3), 4)


@check
def gpu() -> None:
    Job("gpu --gpus 2 --gpu-type a100 --cpus 3 -- ./probe").matches_preview(threads=3)


@check
def gpu_for_each_rank() -> None:
    processes = Job("gpu-mpi --tasks 6 --cpus 2 -- ./mpi-probe").matches_preview(threads=2)
    form_one_world(processes, 6)
    have_a_gpu_each(processes)


@check
def pytorch() -> None:
    form_one_world(Job("pytorch --nodes 2 --gpus 2 -- python train").matches_preview(workers=2), 4)


@check
def array() -> None:
    same(
        sorted(it.argument for it in processes_in(Job("array --array 3 -- ./probe").ends().log())),
        list("123"),
        "Indexes",
    )
    job, lines = Job("array --array 2 --array-file 'my list' -- ./probe"), ["a b", AWKWARD]
    (job.folder / "my list").write_text("\n".join(lines))
    same([process.argument for process in processes_in(job.ends().log())], lines, "Lines")


@check
def steps_overlap() -> None:
    for memory in ["node", "cpu"]:
        job = Job(f"steps --step './meet a b' --step './meet b a' --cpus 2 --memory-per {memory}")
        have_a_gpu_each(job.matches_preview(threads=2))


@check
def shared_gpu() -> None:
    job = Job("steps --mps --step './meet a b' --step './meet b a'")
    same([len(process.gpus) for process in job.matches_preview()], [1, 1], "GPUs that each process sees")
    same([line for line in job.log().splitlines() if line.startswith("mps")], ["mps: -d", "mps: quit"], "MPS")
    same([len(it.gpus) for it in Job("gpu-mpi --tasks 3 --mps -- ./mpi-probe").matches_preview()], [1] * 3, "GPUs")


@check
def failure() -> None:
    scripts = ["serial -- ./probe fail", "mpi --tasks 2 -- ./mpi-probe fail", "serial --checkpoint -- ./probe fail"]
    scripts += ["steps --step './probe fail' --step 'sleep 1'", "gpu --mps -- ./probe fail"]
    for job in [Job(script).submit() for script in scripts]:
        job.ends(3)
    Job("serial --folder missing -- ./probe").ends(1)


@check
def staging() -> None:
    for kind, place in [("serial", "ram"), ("mpi --tasks 1", "local")]:
        job = Job(f"{kind} --stage {place} --stage-input 'my data' -- ./stage")
        (job.folder / "my data").mkdir()
        (job.folder / "my data/input").write_text("result")
        results = job.ends(3).folder / "results"
        same((results / "output").read_text(), "RESULT", "The result of a failed program")
        same(Path((results / "folder").read_text().strip()).exists(), False, "The staging folder is left behind")


@check
def software() -> None:
    job = Job("gpu --modules 'gcc cuda/12' --conda 'my env' --venv 'my venv' --image 'my image.sif' -- ./probe")
    (job.folder / "my venv/bin").mkdir(parents=True)
    (job.folder / "my venv/bin/activate").write_text("echo venv")
    job.matches_preview()
    wanted = ["module: load gcc cuda/12", "conda: activate my env", "venv", "image: my image.sif"]
    same(job.log().splitlines()[:4], wanted, "The set-up")


@check
def dependency() -> None:
    first = Job("serial -- sleep 4").submit()
    second = Job(f"serial --dependency {first.id} -- ./probe").ends()
    same(second.shown("StartTime") >= first.shown("EndTime"), True, "The second job starts after the first")


@check
def awkward_text() -> None:
    log = 'my "log" #1 $HOME 5%%.out'
    job = Job("serial", "--name", AWKWARD, "--folder", AWKWARD, "--output", log, "--", "../probe", AWKWARD)
    (job.folder / AWKWARD).mkdir()
    job.ends()
    same(out(f"squeue -h -t all -j {job.id} -o %j").strip(), AWKWARD, "The job's name")
    text = (job.folder / log.replace("%%", "%")).read_text()
    same([process.argument for process in processes_in(text)], [AWKWARD], "The argument")
    job = Job("serial -- ./probe", "--name", AWKWARD).ends()
    same([path.name for path in job.folder.glob("*.out")], [f"{AWKWARD}-{job.id}.out"], "The log named after the job")


@check
def interactive() -> None:
    job = Job("interactive --gpus 1")
    command = next(line for line in job.script.splitlines() if line.startswith("srun"))
    typed = "echo; ./probe; exit\n"
    have_a_gpu_each(processes_in(job.run("script", "-qec", command, "/dev/null", stdin=typed)))


@check
def salloc() -> None:
    job = Job("interactive --tasks 2 --nodes 2", cluster=WITH_SALLOC)
    command = next(line for line in job.script.splitlines() if line.startswith("salloc"))
    processes = processes_in(job.run("bash", "-c", command, stdin="srun ./probe\n"))
    same(len({process.node for process in processes}), 2, "Nodes of the session")

    job = Job("interactive --gpus 1", cluster=WITH_SALLOC)
    hold, use, release = (line for line in job.script.splitlines() if not line.startswith("#"))
    job.id = job.run("bash", "-c", f"{hold} 2>&1").split("Granted job allocation ")[1].split()[0]
    have_a_gpu_each(processes_in(job.run(*use.replace("JOBID", job.id).replace("COMMAND", "./probe").split())))
    job.run(*release.replace("JOBID", job.id).split())
    until(lambda: not out(f"squeue -h -j {job.id}"), "the release")


def passes(function: Callable[[], None]) -> bool:
    began = time.monotonic()
    try:
        function()
    except (AssertionError, TimeoutError, OSError, IndexError) as error:
        print(f"FAILED {function.__name__}: {error}")
        return False
    print(f"ok     {function.__name__} ({time.monotonic() - began:.0f} s)")
    return True


if __name__ == "__main__":
    names = [name for name in sys.argv[1:] if name != "--pytorch"]
    chosen = [
        it for it in CHECKS if (it is not pytorch or "--pytorch" in sys.argv) and (not names or it.__name__ in names)
    ]
    if len(chosen) < len(names):
        sys.exit(f"The checks are: {', '.join(it.__name__ for it in CHECKS)}")
    start_lab()
    with ThreadPoolExecutor(6) as pool:
        sys.exit(0 if all(list(pool.map(passes, chosen))) else 1)
