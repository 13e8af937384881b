//! The script as it leaves, with the commands that get it running.

use super::sheet::Sheet;
use super::{Command, Context, Export, Kind};
use crate::script::{Flag, quote};

pub const FILE_NAME: &str = "job.sh";

pub fn export(context: &Context) -> Export {
    let mut text = context.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if !text.ends_with('\n') {
        text.push('\n');
    }
    let sheet = Sheet::new(&Context { text: &text, ..*context });
    let interactive = sheet.kind() == Kind::Interactive;
    let commands = if interactive { session(&sheet) } else { batch(&sheet) };
    Export { file_name: FILE_NAME.into(), text, interactive, commands }
}

fn command(about: &str, line: &str) -> Command {
    Command { about: about.into(), line: line.into() }
}

fn batch(sheet: &Sheet) -> Vec<Command> {
    let login = &sheet.site.paths.login;
    let (host, about) = match login.is_empty() {
        true => (
            "LOGIN_NODE",
            "On your computer: copy it to the cluster. Put in your user name and the login node's address",
        ),
        false => (login.as_str(), "On your computer: copy it to the cluster. Put in your user name"),
    };
    let mut commands = vec![command(about, &format!("scp {FILE_NAME} {}", quote::shell(&format!("USER@{host}:"))))];
    // Before Slurm 23.02, a job whose log has no folder fails without a word.
    let folder = |log| {
        sheet
            .text(log)
            .rsplit_once('/')
            .map(|(folder, _)| folder)
            .filter(|folder| !folder.is_empty() && !folder.contains('%'))
    };
    let mut folders: Vec<&str> = [Flag::Output, Flag::Error].into_iter().filter_map(folder).collect();
    folders.dedup();
    for folder in folders {
        let start =
            if folder.starts_with('/') || !sheet.options.has(Flag::Chdir) { "" } else { sheet.text(Flag::Chdir) };
        let path = [start, if start.is_empty() { "" } else { "/" }, folder].concat();
        commands.push(command(
            "On the cluster: make the folder for the log",
            &format!("mkdir -p -- {}", quote::shell(&path)),
        ));
    }
    commands.extend([
        command("On the cluster: submit it. Slurm prints the job's id", &format!("sbatch {FILE_NAME}")),
        command("Watch it: PD is waiting and R is running", "squeue --me"),
        command("Cancel it, with its id for JOBID", "scancel JOBID"),
        command(
            "Afterwards: see how it ended, and the time and memory that it used",
            "sacct -j JOBID -o JobID,State,Elapsed,MaxRSS",
        ),
    ]);
    commands
}

fn session(sheet: &Sheet) -> Vec<Command> {
    use Flag::*;
    let (site, options) = (&sheet.site.interactive, &sheet.options);
    let batch_only = |flag: &Flag| {
        matches!(flag, Output | Error | Input | OpenMode | Array | Requeue | NoRequeue | Signal | Wait | Parsable)
    };
    let mut request = String::new();
    for flag in options.flags().filter(|flag| !batch_only(flag)) {
        let value = options.text(flag).filter(|value| !value.is_empty());
        request += &value.map_or_else(|| format!(" {flag}"), |value| format!(" {flag}={}", quote::shell(value)));
    }
    if !site.hold_partition.is_empty() && sheet.text(Partition) == site.hold_partition {
        return vec![
            command(
                "On the cluster: hold the resources. Slurm prints the job's id",
                &format!("salloc{request} --no-shell"),
            ),
            command("Run a command on them, with the job's id for JOBID", "srun --jobid=JOBID COMMAND"),
            command("Release them when you are done", "scancel JOBID"),
        ];
    }
    let extra: String = site.options.iter().flat_map(|option| [" ", option]).collect();
    let shell = if site.shell.is_empty() { "bash" } else { &site.shell };
    let line =
        if site.salloc { format!("salloc{request}{extra}") } else { format!("srun{request}{extra} --pty {shell}") };
    let about = format!("On the cluster: open the session, and wait for its prompt. {}", site.advice);
    let setup =
        sheet.script.text[sheet.script.body_start.min(sheet.body.launch.start)..sheet.body.launch.start].lines();
    let setup: Vec<&str> = setup
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.trim_end_matches(" || exit"))
        .collect();
    let mut commands = vec![command(about.trim_end().trim_end_matches('.'), &line)];
    commands.extend((!setup.is_empty()).then(|| command("In the session: set up your software", &setup.join("; "))));
    commands.push(command("End it when you are done, which frees the node", "exit"));
    commands
}
