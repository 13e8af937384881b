//! Valid inputs for each target, and the clusters that targets share.

use super::PART;
use jobsmith::capture;
use jobsmith::cluster::{Cluster, Load, User, profile};
use jobsmith::scheduler::Scene;
use jobsmith::{guide, practice};
use std::cell::OnceCell;
use std::rc::Rc;

const PROFILES: [(&str, &str); 6] = [
    ("workshop", include_str!("../../../profiles/workshop.toml")),
    ("pat", include_str!("../../../profiles/pat.toml")),
    ("g2", include_str!("../../../profiles/g2.toml")),
    ("torch", include_str!("../../../profiles/torch.toml")),
    ("grace", include_str!("../../../profiles/grace.toml")),
    ("lichtenberg", include_str!("../../../profiles/lichtenberg.toml")),
];
const CAMPUS: &str = include_str!("../../capture/samples/campus.txt");

const REQUESTS: [&str; 6] = [
    "-n 12 -c 2 -t 60 --mem-per-cpu=1000",
    "-N 2 --ntasks-per-node=2 --mem=4G -t 1-0 --exclusive",
    "--gres=gpu:1 --cpus-per-gpu=2 --mem-per-gpu=8G -t 2:00:00 --time-min=30",
    "-n 2 --gpus-per-task=1 --ntasks-per-socket=1 --mincpus=2 -t 30 --signal=B:USR1@60 --requeue",
    "-G 2 --ntasks-per-gpu=2 -N 1-2 -t 30 --nice=5 --begin=now+60",
    "--array=0-9:1%2 -c 4 --threads-per-core=1 --ntasks-per-core=1 -t 10 -o %A_%3a.out -d afterany:100",
];
const BODY: &str = "module load gcc/12\nexport OMP_NUM_THREADS=4\nfor i in {1..3}; do\n  srun -n 2 -c 1 --mem=1G ./a \
    \"${SLURM_ARRAY_TASK_ID:-0}\" &\ndone\nwait\nmpirun -np 4 ./b <<E\n$(date)\nE\n";
const ANSWERS: [&str; 4] = [
    "kind=mpi\ntasks=8\ntime=90 min\nmemory=2 GB\n",
    "kind=hybrid\nnodes=2\ncpus=4\nmemory-per=cpu\ncommand=./a 1\n",
    "kind=gpu\ngpus=2\nname=run 1\nmodules=cuda/12\ncomments=\n",
    "kind=array\narray=1-20\nthrottle=4\nfolder=/tmp/a\n",
];

fn script(options: &str) -> String {
    format!("#!/bin/bash\n#SBATCH {options}\n{BODY}")
}

/// Each file with each request.
fn with_scripts(files: &[&str]) -> Vec<String> {
    files.iter().flat_map(|file| REQUESTS.map(|options| format!("{file}{PART}{}", script(options)))).collect()
}

/// A shipped cluster with a typical queue.
pub fn scene(id: &str) -> Option<Scene> {
    thread_local!(static SCENES: [OnceCell<Scene>; PROFILES.len()] = Default::default());
    let index = PROFILES.iter().position(|profile| profile.0 == id)?;
    let build = || {
        let cluster = Rc::new(profile::read(id, PROFILES[index].1).unwrap());
        Scene::new(cluster.clone(), practice::queue(&cluster, Load::Typical, 1))
    };
    Some(SCENES.with(|scenes| scenes[index].get_or_init(build).clone()))
}

pub fn campus() -> Rc<Cluster> {
    thread_local!(static CLUSTER: Rc<Cluster> = Rc::new(capture::read(CAMPUS).unwrap().cluster));
    CLUSTER.with(Rc::clone)
}

pub fn scripts() -> Vec<String> {
    let mut inputs = with_scripts(&["workshop", "pat"]);
    for ((id, _), answers) in PROFILES.iter().chain([&PROFILES[0]; 4]).zip(ANSWERS.iter().cycle()) {
        inputs.push(format!("{id}{PART}{}{PART}{answers}", guide::example(&scene(id).unwrap(), &User::default())));
    }
    inputs
}

pub fn profiles() -> Vec<String> {
    let every_key = include_str!("../../profiles/samples/every-key.toml");
    with_scripts(&[every_key, include_str!("../../report/small.toml"), PROFILES[0].1, PROFILES[1].1])
}

pub fn captures() -> Vec<String> {
    with_scripts(&[CAMPUS, include_str!("../../capture/samples/slurm.conf")])
}

pub fn snapshots() -> Vec<String> {
    with_scripts(&[include_str!("../../capture/samples/snapshot-1.txt")])
}

pub fn drafts() -> Vec<String> {
    let files = [
        include_str!("../../store/samples/draft-1.toml"),
        include_str!("../../store/samples/bundle-1.toml"),
        include_str!("../../store/samples/link-1.txt"),
    ];
    files.map(String::from).into()
}

pub fn lessons() -> Vec<String> {
    let files = [
        include_str!("../../lessons/samples/lesson-1.toml"),
        include_str!("../../../public/lessons/arrays.toml"),
        include_str!("../../../public/lessons/backfill.toml"),
        include_str!("../../../public/lessons/out-of-memory.toml"),
        include_str!("../../../public/lessons/the-free-gpu.toml"),
    ];
    files.map(String::from).into()
}

pub fn values() -> Vec<String> {
    ["c[01-04,7]x[1-2],g1", "[a*2&(b|c)*1]", "1-9:2%3", "afterok:1:2", "1.5 GB", "1 h 30 min", "2-12:00:00"]
        .map(String::from)
        .into()
}
