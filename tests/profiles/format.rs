//! Reading and writing profiles and the index.

use crate::support::{CLUSTERS, cluster, read_profile, script};
use jobsmith::cluster::profile::{self, Index, document, shipped};
use jobsmith::cluster::{Load, PowerSaving, Resource, Topic, User};
use jobsmith::scheduler::Scene;
use jobsmith::script::Memory;
use jobsmith::units::{Mib, Minutes, Random, Version};
use std::rc::Rc;

const EVERY_KEY: &str = include_str!("samples/every-key.toml");

const SMALL: &str = r#"format = 1
name = "Lab"

[[nodes]]
names = "c[1-4]"
cores_per_socket = 8
memory = "64G"

[[partition]]
name = "main"
nodes = "ALL"
default = true
"#;

fn errors(text: &str) -> String {
    document::describe(&profile::read("lab.toml", text).expect_err("a mistake"))
}

/// Changing `from` to `to` gives one error, which starts with `place` and has `advice`.
#[track_caller]
fn check_mistake(from: &str, to: &str, place: &str, advice: &str) {
    let errors = errors(&if from.is_empty() { format!("{SMALL}{to}") } else { SMALL.replacen(from, to, 1) });
    assert!(errors.starts_with(&format!("lab.toml:{place}: ")) && errors.contains(advice), "{errors}");
    assert_eq!(errors.lines().count(), 1, "{errors}");
}

#[test]
fn the_stored_sample_keeps_its_meaning() {
    let cluster = read_profile("sites/sample.toml", EVERY_KEY);
    assert_eq!((cluster.site.id.as_str(), cluster.site.date.as_str()), ("sample", "2026-03-01"));
    assert_eq!(
        (cluster.config.version, cluster.config.default_memory),
        (Version(23, 2), Some(Memory::PerCpu(Mib(1536))))
    );
    assert_eq!(
        (cluster.config.backfill_depth, cluster.config.power_saving),
        (1000, Some(PowerSaving { idle: 600, boot: 90 }))
    );
    assert_eq!(cluster.host_list(&[0, 1, 2, 3]), "a1,g1,a[2-3]");
    assert_eq!((cluster.kind_of(0).cpus(), cluster.kind_of(1).gpu_count()), (30, 3));
    assert_eq!(cluster.kind_of(0).features, ["fast", "6240"]);
    let [main, own] = &cluster.partitions[..] else { panic!() };
    assert_eq!((main.default_time, main.preempted_by.as_deref()), (Some(Minutes(60)), Some(&[1][..])));
    assert_eq!(main.billing[1..], [(Resource::Memory, 250), (Resource::Gpus(Some("a100".into())), 12_500)]);
    assert_eq!(cluster.qos[own.qos.unwrap()].limits.group, [(Resource::Gpus(None), 2)]);
    assert_eq!((cluster.associations.len(), cluster.qos[1].usage_factor), (5, Some(500)));
}

#[test]
fn profiles_read_back_as_they_were_written() {
    for cluster in CLUSTERS.map(cluster).into_iter().chain([read_profile("sample", EVERY_KEY)]) {
        assert_eq!(read_profile(&cluster.site.id, &profile::write(&cluster)), cluster);
    }
}

#[test]
fn the_writer_leaves_out_defaults() {
    assert_eq!(profile::write(&read_profile("lab", SMALL)), SMALL);
}

#[test]
fn the_manual_has_every_key_and_a_valid_example() {
    let manual = include_str!("../../docs/profiles.md");
    for key in EVERY_KEY.lines().filter_map(|line| Some(line.split_once(" = ")?.0)) {
        assert!(manual.contains(&format!("`{key}`")), "{key}");
    }
    let blocks = manual.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let (index, parts): (Vec<_>, Vec<_>) = blocks.partition(|block| block.contains("clusters = "));
    assert_eq!(read_profile("lab", &parts.concat()).nodes().len(), 20);
    assert_eq!(Index::read("index.toml", index[0]).unwrap().default, "lab");
}

#[test]
fn shipped_profiles_say_where_they_come_from() {
    assert_eq!(shipped::index().clusters, CLUSTERS);
    assert_eq!(shipped::PROFILES.len(), CLUSTERS.len());
    for id in CLUSTERS {
        let site = &cluster(id).site;
        assert!(!site.sources.is_empty() && !site.date.is_empty(), "{id}");
        assert_eq!(site.illustrative, ["workshop", "g2", "pat"].contains(&id));
        assert_eq!(site.assumed(Topic::Hardware).count(), usize::from(id != "workshop"));
    }
}

#[test]
fn a_misspelt_key_or_choice_gets_the_nearest() {
    check_mistake("", "max_tim = 60", "13: partition.max_tim", "Did you mean `max_time`?");
    check_mistake("", "colour = 1", "13: partition.colour", "Use `name`, `about`");
    check_mistake("", "[sofware]", "13: sofware", "Did you mean `software`?");
    check_mistake("", "sharing = \"exclusiv\"", "13: partition.sharing", "Did you mean `exclusive`?");
    check_mistake("", "limits = { per_user = \"cpus=4\" }", "13: partition.limits.per_user", "Did you mean `cpu`?");
    check_mistake("", "[[rule]]\nrequire = \"--acount\"", "14: rule.require", "Did you mean `account`?");
    let of_a_needed_key = errors(&SMALL.replace("memory =", "memroy ="));
    assert!(of_a_needed_key.ends_with("lab.toml:7: nodes.memroy: Unknown key. Did you mean `memory`?"));
}

#[test]
fn a_wrong_value_says_what_to_write() {
    check_mistake("\"64G\"", "\"lots\"", "7: nodes.memory", "such as 16 GB");
    check_mistake("= 8", "= -8", "6: nodes.cores_per_socket", "whole number");
    check_mistake("= 8", "= 0", "6: nodes.cores_per_socket", "1 or more");
    check_mistake("", "max_time = \"01:30\"", "13: partition.max_time", "minutes and seconds");
    check_mistake("", "default_memory = \"4G\"", "13: partition.default_memory", "4G per cpu");
    check_mistake("", "grace = 30", "13: partition.grace", "Add the unit");
    check_mistake("", "allow_groups = \"lab\"", "13: partition.allow_groups", "must be a list");
    check_mistake("\nname = \"main\"", "", "9: partition.name", "missing");
    check_mistake("", "[[rule]]\nset = [\"--time=soon\"]", "14: rule.set", "Invalid --time");
    check_mistake("", "[[rule]]\nwarn = \"a\"\nrefuse = \"b\"", "13: rule.action", "one of require");
}

#[test]
fn names_must_be_defined_once() {
    check_mistake("\"ALL\"", "\"c[1-5]\"", "11: partition.nodes", "No node is named `c5`");
    check_mistake("c[1-4]", "c[1-4],c2", "5: nodes.names", "`c2` is named twice");
    check_mistake("", "qos = \"long\"", "13: partition.qos", "No QOS is named `long`");
    check_mistake("", "[[rule]]\nroute = [\"mian\"]", "14: rule.route", "Did you mean `main`?");
    check_mistake("", "[[partition]]\nname = \"main\"\nnodes = \"c1\"", "14: partition.name", "is taken");
    check_mistake(
        "",
        "[[partition]]\nname = \"b\"\nnodes = \"c1\"\ndefault = true",
        "16: partition.default",
        "already",
    );
    check_mistake("\n\n", "\nnode_order = \"c[2-4]\"\n", "3: node_order", "`c1` is left out");
}

#[test]
fn text_that_is_not_toml_is_told_why() {
    check_mistake("\"Lab\"", "“Lab”", "2: name", "straight quotes");
    check_mistake("\"Lab\"", "Lab", "2: name", "\"quotes\"");
    check_mistake("", "default = false", "13: default", "each key once");
    check_mistake("format", "```toml\nformat", "1", "Remove the lines of backticks");
    check_mistake("\n", "\r", "1: format", "LF or CRLF");
    check_mistake("format = 1", "format = 2", "1: format", "newer Jobsmith");
    check_mistake("format = 1", "", "1: format", "`format = 1`");
}

#[test]
fn every_mistake_is_reported_in_line_order() {
    let text = SMALL.replace("= 8", "= \"eight\"") + "qos = \"a\"\ntier = -1\n[example]\npartition = \"b\"";
    let lines: Vec<usize> = profile::read("lab.toml", &text).unwrap_err().iter().map(|error| error.line).collect();
    assert_eq!(lines, [6, 13, 14, 16]);
}

#[test]
fn nothing_hides_in_a_profiles_text() {
    check_mistake("", "[software]\nmpi = [\"mpi\\nrm x\"]", "14: software.mpi", "line break");
    check_mistake("\"Lab\"", "\"La\\u202Eb\"", "2: name", "unseen character");
    check_mistake("", "[paths]\nlogin = \"a; b\"", "14: paths.login", "host name alone");
    check_mistake("", "[[sources]]\ntitle = \"a\"\nurl = \"javascript:1\"", "15: sources.url", "https://");
}

#[test]
fn stated_limits_are_refused() {
    check_mistake("c[1-4]", "c[1-999999999]", "5: nodes.names", "100,000 nodes");
    check_mistake("= 8", "= 65536", "6: nodes.cores_per_socket", "65,535 cores");
    check_mistake("= 8", "= 8\ngpu = { count = 65 }", "7: nodes.gpu", "64 GPUs");
    check_mistake("\"64G\"", "\"99999999T\"", "7: nodes.memory", "less memory");
    assert!(errors(&"#".repeat(document::MAX_BYTES + 1)).contains("limit of 16 MiB"));
    assert!(errors(&format!("a = {}", "[".repeat(100_000))).contains("not valid TOML"));
    let partitions: String = (0..2000).map(|n| format!("[[partition]]\nname = \"p{n}\"\nnodes = \"ALL\"\n")).collect();
    assert!(errors(&format!("{SMALL}{partitions}")).contains("2,000 of these"));
    let names = "\"a\",".repeat(5000);
    check_mistake(
        "",
        &format!("[[association]]\naccount = \"a\"\nusers = [{names}]\nqos = [{names}]"),
        "13: association",
        "too many",
    );
    assert_eq!(errors(&format!("sources = [{}]\n{SMALL}", "{},".repeat(50_000))).lines().count(), 1);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    assert_eq!(read_profile("lab", &format!("\u{feff}{}", SMALL.replace('\n', "\r\n"))), read_profile("lab", SMALL));
}

#[test]
fn a_profile_can_be_published_without_its_people() {
    let cluster = read_profile("sample", EVERY_KEY);
    assert!(profile::write(&cluster).starts_with("# The [[association]] sections name"));
    let terms = |user| {
        let anonymous = profile::without_people(&cluster, user);
        assert!(!profile::has_people(&anonymous) && !profile::write(&anonymous).contains("\"ann\""));
        let own = anonymous.associations.into_iter().filter(|association| association.user.is_some());
        own.map(|association| format!("{} {:?}", association.account, association.limits.jobs_per_user))
            .collect::<Vec<_>>()
    };
    assert_eq!(terms(None), ["proj0 None", "proj1 Some(2)"]);
    assert_eq!(terms(Some("ann")), ["proj0 None", "proj1 Some(9)"]);
    assert_eq!(terms(Some("bo")), ["proj1 Some(2)"]);
}

#[test]
fn the_index_names_only_what_is_on_the_site() {
    let read = |rest: &str| Index::read("index.toml", &format!("format = 1\nclusters = [\"lab\", \"uni\"]\n{rest}"));
    let index =
        read("logo = \"logo.svg\"\nhelp = \"mailto:hpc@example.edu\"\n[snapshots]\nuni = \"uni.queue\"").unwrap();
    assert_eq!((index.default.as_str(), &index.snapshots[..]), ("lab", &[("uni".into(), "uni.queue".into())][..]));
    for (mistake, advice) in [
        ("default = \"lob\"", "Did you mean `lab`?"),
        ("logo = \"//example.edu/logo.svg\"", "site's own folder"),
        ("help = \"javascript:1\"", "https://"),
        ("snapshots = { uno = \"a\" }", "Did you mean `uni`?"),
    ] {
        assert!(document::describe(&read(mistake).unwrap_err()).contains(advice), "{mistake}");
    }
}

/// `JOBSMITH_ROUNDS` lengthens the run.
#[test]
fn a_mangled_profile_is_refused_or_usable() {
    const VALUES: [&str; 14] = [
        "0",
        "1",
        "65535",
        "4294967295",
        "\"\"",
        "[]",
        "[0]",
        "{}",
        "true",
        "\"unlimited\"",
        "\"1048576T\"",
        "\"é\"",
        "\"1 s\"",
        "[4294967295]",
    ];
    let rounds = std::env::var("JOBSMITH_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let mut usable = 0;
    for seed in 0..rounds {
        let mut random = Random::new(seed);
        let sample = *random.pick(&[EVERY_KEY, shipped::text("workshop").unwrap(), shipped::text("pat").unwrap()]);
        let mut lines: Vec<String> = sample.lines().map(String::from).collect();
        for _ in 0..random.between(1, 3) {
            let at = random.below(lines.len() as u64) as usize;
            lines[at] = match (lines[at].split_once(" = "), random.below(5)) {
                (Some((key, _)), 0..3) => format!("{key} = {}", random.pick(&VALUES)),
                (_, 3) => lines[at].chars().take(random.below(30) as usize).collect(),
                _ => String::new(),
            };
        }
        match profile::read("mangled", &lines.join("\n")) {
            Err(errors) => assert!(errors.iter().all(|error| (1..=lines.len()).contains(&error.line)), "{seed}"),
            Ok(cluster) => {
                let cluster = Rc::new(cluster);
                assert_eq!(read_profile("mangled", &profile::write(&cluster)).partitions, cluster.partitions, "{seed}");
                let scene = Scene::new(cluster.clone(), jobsmith::practice::queue(&cluster, Load::Busy, 1));
                jobsmith::report::analyze(&script("-n 2 --gres=gpu:1"), &scene, &User::default());
                usable += 1;
            }
        }
    }
    assert!(usable > rounds / 10);
}

#[test]
fn the_name_alone_can_be_read() {
    for id in crate::support::CLUSTERS {
        assert_eq!(
            profile::name(profile::shipped::text(id).unwrap()),
            Some(crate::support::cluster(id).site.name.clone())
        );
    }
    assert_eq!(profile::name("format = 1\n[[partition]]\nname = \"cpu\""), None);
}
