//! The script that a cluster opens on, and the stand-ins in it that the user must replace.

use super::answer::{DEFAULT_COMMANDS, LIST};
use super::body::Body;
use super::derive::Free;
use super::recipe::Launch;
use super::sheet::Sheet;
use super::{Context, Kind};
use crate::cluster::{Ask, Association, Cluster, Site, User};
use crate::scheduler::Scene;
use crate::script::{Flag, Memory, Script, Span};
use crate::units::Minutes;

/// Where a site wants an account and its profile names none.
const ACCOUNT: &str = "my_account";
const TIMES: [Minutes; 3] = [Minutes(60), Minutes(30), Minutes(10)];

/// A first script that the cluster accepts.
pub fn example(scene: &Scene, user: &User) -> String {
    let (cluster, example) = (scene.cluster(), &scene.cluster().site.example);
    let mut sheet = Sheet::new(&Context { text: "", scene, user, pins: &[] });
    sheet.begin();
    sheet.set(Flag::JobName, if example.name.is_empty() { "my-job" } else { &example.name });
    sheet.set(Flag::Account, sheet.first_account());
    sheet.set_count(Flag::Ntasks, 1);
    sheet.set(Flag::Time, &example.time.unwrap_or(TIMES[0]).to_slurm());
    sheet.set(Flag::Output, usual_output(&cluster.site));
    sheet.set(Flag::Error, &cluster.site.style.error);
    if cluster.site.style.qos == Ask::Always {
        let own = sheet.associations().find_map(|own| own.default_qos.as_ref().or(own.qos.first()));
        sheet.set(Flag::Qos, own.or(cluster.qos.first().map(|qos| &qos.name)).map_or("", |name| name));
    }
    cluster.site.software.preamble.iter().for_each(|line| sheet.keep_line(line, true, true));

    let number = |count: Option<u32>| count.map_or(String::new(), |count| count.to_string());
    let (unit, memory) = match example.memory {
        Some(Memory::PerNode(amount)) => ("node", amount.to_slurm()),
        Some(Memory::PerCpu(amount)) => ("cpu", amount.to_slurm()),
        Some(Memory::PerGpu(amount)) => ("gpu", amount.to_slurm()),
        Some(Memory::All) => ("node", "all".into()),
        None => ("", String::new()),
    };
    let answers = [
        ("kind", example.kind.map_or(Kind::Serial, Kind::from).name()),
        ("tasks", &number(example.tasks)),
        ("gpus", &number(example.gpus)),
        ("gpu-type", &example.gpu_model),
        ("cpus", &number(example.cpus_per_task)),
        ("memory-per", unit),
        ("memory", &memory),
        ("partition", &example.partition),
        ("command", &example.command),
    ];
    sheet.edit(&sheet.script.annotate(true));
    sheet.derive_all();
    for (field, input) in answers.into_iter().filter(|(_, input)| !input.is_empty()) {
        // An answer that a profile got wrong leaves the guide's own choice in place.
        _ = sheet.answer(field, input);
    }
    if sheet.fits(&sheet.options) { sheet.script.text } else { sheet.mended().unwrap_or(sheet.script.text) }
}

pub(super) fn usual_output(site: &Site) -> &str {
    if site.style.output.is_empty() { "%x-%j.out" } else { &site.style.output }
}

impl<'a> Sheet<'a> {
    /// The user's own associations.
    pub fn associations(&self) -> impl Iterator<Item = &'a Association> {
        self.cluster.associations.iter().filter(|own| own.user.as_ref() == Some(&self.user.name))
    }

    /// The account to write; empty where the site wants none.
    pub fn first_account(&self) -> &'a str {
        let own = self.associations().next().map(|own| own.account.as_str());
        let first = own.or(self.site.accounts.first().map(|account| account.name.as_str())).unwrap_or(ACCOUNT);
        if self.site.style.account == Ask::Always { first } else { "" }
    }

    fn derive_all(&mut self) {
        self.settle(Free { partition: !self.site_picks_partition(), nodes: true, memory: true, ..Default::default() });
    }

    /// The script with a shorter time, or with another of the user's accounts and QOS, if that makes it fit.
    fn mended(&self) -> Option<String> {
        const TRIED: usize = 12;
        let own = self.associations().flat_map(|own| own.qos.iter().map(|qos| (own.account.as_str(), qos.as_str())));
        let choices = [(self.text(Flag::Account), self.text(Flag::Qos))].into_iter().chain(own).take(TRIED);
        choices.flat_map(|choice| TIMES.map(|time| (choice, time))).find_map(|((account, qos), time)| {
            let mut sheet = self.clone();
            sheet.set(Flag::Account, account);
            sheet.set(Flag::Qos, qos);
            sheet.set(Flag::Time, &time.to_slurm());
            sheet.derive_all();
            sheet.fits(&sheet.options).then_some(sheet.script.text)
        })
    }
}

/// The stand-ins that the guide wrote, each with what to put there.
pub fn placeholders(script: &Script, cluster: &Cluster) -> Vec<(Span, String)> {
    let (site, mut found) = (&cluster.site, Vec::new());
    let is_example = |name: &str| name == ACCOUNT || site.is_example_account(name);
    if let Some(account) =
        script.directive(Flag::Account).filter(|account| account.value.as_deref().is_some_and(is_example))
    {
        found.push((account.value_span.clone(), "Put your own account in its place".into()));
    }
    // A site's example may be a common command, so it counts only beside the example's name or the guide's comments.
    let ours = script.is_annotated() || script.value(Flag::JobName) == Some(&site.example.name);
    let example = Some(site.example.command.as_str()).filter(|command| ours && !DEFAULT_COMMANDS.contains(command));
    let commands = DEFAULT_COMMANDS.into_iter().chain(example).filter(|command| !command.is_empty());
    let programs = commands.map(|command| (command.trim_start_matches("python "), "Put your own program in its place"));
    for (name, advice) in programs.chain([(LIST, "Name the file that lists your inputs")]) {
        let is_word = |span: &Span| {
            let (before, after) = (&script.text[..span.start], &script.text[span.end..]);
            before.ends_with([' ', '\n']) && (after.is_empty() || after.starts_with([' ', '\n', '\r', ')']))
        };
        let start = script.body().rfind(name).map(|at| script.body_start + at);
        found.extend(start.map(|start| start..start + name.len()).filter(is_word).map(|span| (span, advice.into())));
    }
    found
}

/// Whether the script describes an interactive session, which is exported as a command instead of being submitted.
pub fn is_interactive(script: &Script, cluster: &Cluster) -> bool {
    Body::read(script, &cluster.site.software).recipe.is_some_and(|recipe| recipe.launch == Launch::Session)
}
