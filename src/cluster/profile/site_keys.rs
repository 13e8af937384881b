//! The keys for what Slurm's own configuration does not hold.

use super::form::{Form, Many, Name, One, Section};
use super::values::{Listed, Optional};
use crate::cluster::policy::{Action, Level, Rule, Setting, When};
use crate::cluster::{
    Advice, Assumption, Example, Interactive, Named, Paths, PracticeMix, Site, SiteOption, Software, Source, Style,
    Topic,
};
use crate::script::Argument;
use std::slice;

/// What the cluster is, and where the facts come from.
pub(super) fn identity(site: &mut Site, form: &mut dyn Form) {
    form.needed("name", &mut site.name);
    form.check("name", !site.name.is_empty(), "Write the cluster's name");
    form.key("operator", &mut site.operator);
    form.key("about", &mut site.about);
    form.key("date", &mut site.date);
    form.key("illustrative", &mut site.illustrative);
    form.key("billing_unit", &mut site.billing_unit);
    form.section("sources", &mut Many(&mut site.sources));
    form.section("assumed", &mut One(&mut site.assumptions));
}

pub(super) fn habits(site: &mut Site, form: &mut dyn Form) {
    form.section("example", &mut One(&mut site.example));
    form.section("style", &mut One(&mut site.style));
    form.section("accounts", &mut Many(&mut site.accounts));
    form.section("groups", &mut Many(&mut site.groups));
    form.section("features", &mut Many(&mut site.features));
    form.section("commands", &mut Many(&mut site.commands));
    form.section("advice", &mut Many(&mut site.advice));
    form.section("option", &mut Many(&mut site.options));
    form.section("rule", &mut Many(&mut site.rules));
    form.section("software", &mut One(&mut site.software));
    form.section("paths", &mut One(&mut site.paths));
    form.section("interactive", &mut One(&mut site.interactive));
    form.section("practice", &mut One(&mut site.practice));
}

fn partition(form: &mut dyn Form, key: &'static str, name: &mut String) {
    form.key(key, name);
    form.refers(key, Name::Partition, slice::from_ref(name));
}

fn names(form: &mut dyn Form, key: &'static str, kind: Name, names: &mut Vec<String>) {
    form.key(key, names);
    form.refers(key, kind, names);
}

pub(super) fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

impl Section for Source {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("title", &mut self.title);
        form.key("url", &mut self.url);
        form.check(
            "url",
            self.url.is_empty() || is_web_address(&self.url),
            "Write an address that starts with https://",
        );
    }
}

impl Section for Vec<Assumption> {
    fn keys(&mut self, form: &mut dyn Form) {
        let before = std::mem::take(self);
        for topic in Topic::ALL {
            let mut texts: Vec<String> =
                before.iter().filter(|it| it.topic == topic).map(|it| it.text.clone()).collect();
            form.key(topic.name(), &mut texts);
            self.extend(texts.into_iter().map(|text| Assumption { topic, text }));
        }
    }
}

impl Section for Example {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("kind", &mut Optional(&mut self.kind));
        form.key("name", &mut self.name);
        form.key("command", &mut self.command);
        for (key, count) in
            [("tasks", &mut self.tasks), ("cpus_per_task", &mut self.cpus_per_task), ("gpus", &mut self.gpus)]
        {
            form.key(key, count);
            form.check(key, *count != Some(0), "Write 1 or more");
        }
        form.key("gpu_model", &mut self.gpu_model);
        form.key("memory", &mut Optional(&mut self.memory));
        form.key("time", &mut self.time);
        partition(form, "partition", &mut self.partition);
    }
}

impl Section for Style {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("account", &mut self.account);
        form.key("account_hint", &mut self.account_hint);
        form.key("partition", &mut self.partition);
        form.key("qos", &mut self.qos);
        form.key("gpus", &mut self.gpus);
        form.key("memory", &mut self.memory);
        form.key("memory_per_cpu", &mut self.memory_per_cpu);
        form.key("output", &mut self.output);
        form.key("error", &mut self.error);
    }
}

impl Section for Named {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("name", &mut self.name);
        form.key("about", &mut self.about);
        form.key("example", &mut self.example);
    }
}

impl Section for Advice {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("option", &mut Optional(&mut self.option));
        form.needed("text", &mut self.text);
    }
}

impl Section for SiteOption {
    fn keys(&mut self, form: &mut dyn Form) {
        form.needed("key", &mut self.key);
        form.defines("key", Name::SiteOption, &self.key);
        form.needed("value", &mut self.value);
        form.check("value", !self.value.contains([';', ' ']), "Write the value without spaces or semicolons");
        form.needed("label", &mut self.label);
        form.key("about", &mut self.about);
        form.key("needs", &mut self.needs);
        form.refers("needs", Name::SiteOption, slice::from_ref(&self.needs));
        form.key("effect", &mut self.effect);
        form.check("value", self.accepts(&self.value), "Write an example of the size, such as \"1GB\"");
        form.key("path", &mut self.path);
    }
}

impl Section for Rule {
    fn keys(&mut self, form: &mut dyn Form) {
        const SAYINGS: [(&str, Level); 3] =
            [("note", Level::Note), ("warn", Level::Warning), ("refuse", Level::Refusal)];
        form.section("when", &mut One(&mut self.when));
        let (mut require, mut hint, mut route, mut set) = (None, String::new(), Vec::new(), Vec::new());
        let mut said = None;
        match std::mem::take(&mut self.action) {
            Action::Require(flag, words) => (require, hint) = (Some(flag), words),
            Action::Say(level, message) => said = Some((level, message)),
            Action::Route(partitions) => route = partitions,
            Action::Set(settings) => set = settings,
        }
        form.key("require", &mut Optional(&mut require));
        form.key("hint", &mut hint);
        form.check("hint", hint.is_empty() || require.is_some(), "Only a `require` rule takes a hint");
        let mut actions: Vec<Action> = require.map(|flag| Action::Require(flag, hint)).into_iter().collect();
        for (key, level) in SAYINGS {
            let mut message = said.take_if(|said| said.0 == level).map(|said| said.1);
            form.key(key, &mut message);
            actions.extend(message.map(|message| Action::Say(level, message)));
        }
        names(form, "route", Name::Partition, &mut route);
        settings(form, "set", &mut set);
        actions.extend((!route.is_empty()).then_some(Action::Route(route)));
        actions.extend((!set.is_empty()).then_some(Action::Set(set)));
        form.check("action", actions.len() == 1, "Give each rule one of require, refuse, warn, note, route and set");
        self.action = actions.pop().unwrap_or_default();

        let mut dropped: Vec<_> = self.fix.iter().filter(|it| it.value.is_none()).map(|it| it.flag).collect();
        self.fix.retain(|setting| setting.value.is_some());
        settings(form, "fix", &mut self.fix);
        form.key("fix_by_dropping", &mut Listed(&mut dropped));
        self.fix.extend(dropped.into_iter().map(|flag| Setting { flag, value: None }));
        form.key("assumed", &mut self.assumed);
    }
}

fn settings(form: &mut dyn Form, key: &'static str, settings: &mut Vec<Setting>) {
    form.key(key, &mut Listed(settings));
    for setting in settings.iter_mut().filter(|setting| setting.value.is_none()) {
        form.check(key, setting.flag.argument() != Argument::Required, "Give each option its value: \"--qos=long\"");
        setting.value = Some(String::new());
    }
}

impl Section for When {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("has", &mut Listed(&mut self.has));
        form.key("lacks", &mut Listed(&mut self.lacks));
        form.key("relative", &mut Listed(&mut self.relative));
        names(form, "partition", Name::Partition, &mut self.partition);
        names(form, "option", Name::SiteOption, &mut self.option);
        form.key("group", &mut self.group);
        form.key("gpus", &mut self.gpus);
        form.key("model", &mut self.model);
        form.key("time_over", &mut self.time_over);
        form.key("time_up_to", &mut self.time_up_to);
        form.key("cpus_over", &mut self.cpus_over);
        form.key("cpus_up_to", &mut self.cpus_up_to);
        form.key("memory_over", &mut self.memory_over);
        form.key("tasks_not_multiple_of", &mut self.tasks_not_multiple_of);
        form.key("cpus_per_gpu_over", &mut self.cpus_per_gpu_over);
        form.key("memory_per_gpu_over", &mut self.memory_per_gpu_over);
    }
}

impl Section for Software {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("preamble", &mut self.preamble);
        form.key("load", &mut self.load);
        form.key("modules", &mut self.modules);
        form.key("threads", &mut self.threads);
        form.key("mpi", &mut self.mpi);
        form.key("gpu", &mut self.gpu);
        form.key("gpu_setup", &mut self.gpu_setup);
        form.key("launcher", &mut self.launcher);
        form.key("conda_module", &mut self.conda_module);
        form.key("conda_root", &mut self.conda_root);
        form.key("container", &mut self.container);
        form.key("image", &mut self.image);
        form.key("overlay_setup", &mut self.overlay_setup);
    }
}

impl Section for Paths {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("login", &mut self.login);
        let is_host = |c: char| c.is_ascii_alphanumeric() || ".-_".contains(c);
        let plain = self.login.chars().all(is_host) && !self.login.starts_with('-');
        form.check("login", plain, "Write a host name alone, such as \"login.example.edu\"");
        form.key("scratch", &mut self.scratch);
        form.key("local", &mut self.local);
    }
}

impl Section for Interactive {
    fn keys(&mut self, form: &mut dyn Form) {
        form.key("salloc", &mut self.salloc);
        form.key("shell", &mut self.shell);
        form.key("options", &mut self.options);
        partition(form, "partition", &mut self.partition);
        partition(form, "gpu_partition", &mut self.gpu_partition);
        partition(form, "hold_partition", &mut self.hold_partition);
        form.key("advice", &mut self.advice);
    }
}

impl Section for PracticeMix {
    fn keys(&mut self, form: &mut dyn Form) {
        for (key, percents) in [("fill", &mut self.fill), ("waiting", &mut self.waiting)] {
            form.key(key, percents);
            let valid = percents.len() == 3 && percents.iter().all(|&percent| percent <= 100);
            form.check(key, valid, "Write three numbers from 0 to 100, for the quiet, typical and busy queue");
        }
        for (key, sizes) in [("gpus", &mut self.gpus), ("nodes", &mut self.nodes)] {
            form.key(key, sizes);
            form.check(key, !sizes.is_empty() && !sizes.contains(&0), "Write sizes of 1 or more, as in [1, 1, 2, 4]");
        }
        form.key("longest", &mut self.longest);
        names(form, "rare", Name::Partition, &mut self.rare);
    }
}
