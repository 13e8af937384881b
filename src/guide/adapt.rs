//! Carries a script over to another cluster: the work stays, and the names and habits of the old site go.

use super::answer::without_array_input;
use super::body::Setting;
use super::derive::Free;
use super::example::{example, usual_output};
use super::sheet::{Sheet, Size};
use super::{Change, Context, Kind, gpus};
use crate::cluster::policy::Level;
use crate::cluster::{Ask, Effect, Launcher, MemoryStyle, User};
use crate::scheduler::{Cause, Scene, submit};
use crate::script::{Edit, Flag, Script};

/// Options whose values are names on one cluster.
const LOCAL: [Flag; 9] = {
    use Flag::*;
    [Account, Partition, Qos, Constraint, Prefer, Nodelist, Exclude, Reservation, Licenses]
};

/// The edits that make a script from elsewhere run on this cluster; `None` if it needs none, or none would do.
pub fn adapt(script: &Script, scene: &Scene, user: &User) -> Option<Vec<Edit>> {
    let mut sheet = Sheet::new(&Context { text: &script.text, scene, user, pins: &[] });
    sheet.drop_foreign_names();
    if sheet.script.text == script.text && !sheet.is_refused_by_site() {
        return None;
    }
    let partition = !sheet.site_picks_partition() && !sheet.options.has(Flag::Partition);
    sheet.follow_site(Free { partition, ..Free::default() });
    let works = sheet.script.text != script.text && sheet.fits(&sheet.options) && !sheet.is_refused_by_site();
    works.then(|| vec![difference(&script.text, &sheet.script.text)])
}

/// The script for a user who switches from one cluster to the context's. An untouched example gives way to the new one.
pub fn switch(context: &Context, from: &Scene) -> Change {
    let (old, mut sheet) = (Sheet::new(&Context { scene: from, ..*context }), Sheet::new(context));
    sheet.pin("partition", false);
    if context.text == example(from, context.user) {
        return Change { text: example(context.scene, context.user), pins: Vec::new(), user: sheet.user };
    }
    let (mut free, model) = (old.free(), old.gpu_model());
    if from.cluster().site.id != sheet.site.id {
        let is_own = sheet.associations().any(|own| own.account == old.text(Flag::Account));
        sheet.set(Flag::Account, if is_own { old.text(Flag::Account) } else { "" });
        [Flag::Partition, Flag::Qos, Flag::Reservation].into_iter().for_each(|flag| sheet.put(flag, None));
        free.partition = !sheet.site_picks_partition();
    }
    sheet.carry_site_options(&old);
    sheet.carry_software(&old);
    let command = old.body.recipe.as_ref().and_then(|recipe| recipe.commands.first()).map(|it| without_array_input(it));
    if command.is_some_and(|command| old.is_stand_in(command) && !sheet.is_stand_in(command)) {
        // The old site's example would pass for a real program here. A recipe never refuses the usual stand-in.
        _ = sheet.answer("command", "");
    }
    sheet.drop_foreign_names();
    if gpus::models(sheet.cluster).iter().any(|known| known.name == model) {
        sheet.set_gpu_model(&model);
    }
    if free.memory {
        sheet.convert_memory(sheet.memory_flag());
    }
    sheet.follow_site(free);
    sheet.finish()
}

/// One edit that covers all that differs.
fn difference(old: &str, new: &str) -> Edit {
    let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let start: usize = old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let end: usize =
        old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev()).map_while(same).sum();
    Edit::replace(start..old.len() - end, &new[start..new.len() - end])
}

impl Sheet<'_> {
    fn is_refused_by_site(&self) -> bool {
        submit(&self.scene.emptied(), &self.script, &self.user)
            .notices
            .iter()
            .any(|notice| notice.level == Level::Refusal)
    }

    fn drop_foreign_names(&mut self) {
        let model = self.gpu_model();
        let is_type = |name: &str| self.cluster.kinds.iter().any(|kind| kind.gpu_mask(Some(name)) != 0);
        if gpus::request(&self.options).and_then(|(_, gres)| gres.model).is_some_and(|name| !is_type(&name)) {
            let known = gpus::models(self.cluster).iter().any(|known| known.name == model);
            self.set_gpu_model(if known { &model } else { "" });
        }
        for _ in LOCAL {
            match submit(&self.scene.emptied(), &self.script, &self.user).inadmissible.map(|refusal| refusal.cause) {
                Some(Cause::Value(flag)) if LOCAL.contains(&flag) && self.options.has(flag) => self.put(flag, None),
                _ => break,
            }
        }
    }

    /// Writes the request as this site wants it, with the remedies that its own rules name.
    fn follow_site(&mut self, mut free: Free) {
        if self.site.style.account == Ask::Never || !self.options.has(Flag::Account) {
            self.set(Flag::Account, self.first_account());
        }
        if self.site_picks_partition() {
            self.put(Flag::Partition, None);
        }
        if self.is_refused_by_site() && self.site.style.memory != MemoryStyle::Auto {
            self.convert_memory(self.memory_flag());
        }
        for _ in &self.site.rules {
            let notices = submit(&self.scene.emptied(), &self.script, &self.user).notices;
            let Some(notice) = notices.iter().find(|notice| notice.level == Level::Refusal && !notice.fix.is_empty())
            else {
                break;
            };
            for setting in &notice.fix {
                match setting.flag {
                    Flag::Ntasks => self.set_count(Flag::Ntasks, Size::of(&self.options).tasks),
                    flag => self.put(flag, setting.value.as_deref()),
                }
            }
        }
        self.settle(free);
        if !self.fits(&self.options)
            && !self.is_pinned("nodes")
            && self.kind() != Kind::PyTorch
            && !self.options.wants_gpus()
        {
            (free.nodes, free.partition) = (true, !self.site_picks_partition());
            self.settle(free);
        }
    }

    /// Options that the old site read from `--comment` become this site's, or plain Slurm.
    fn carry_site_options(&mut self, old: &Sheet) {
        let comment = old.text(Flag::Comment);
        for option in &old.site.options {
            self.set(Flag::Comment, &old.site.comment_with(self.text(Flag::Comment), &option.key, None));
        }
        for (option, value) in old.site.options.iter().filter_map(|option| Some((option, option.value_in(comment)?))) {
            let same = self
                .site
                .options
                .iter()
                .find(|new| new.effect == option.effect && (new.effect != Effect::None || new.key == option.key));
            match same {
                Some(new) => {
                    self.set_site_option(&new.key, Some(if new.effect == Effect::RamDisk { value } else { &new.value }))
                }
                None if option.effect == Effect::Requeue => self.switch(Flag::Requeue, true),
                None => {}
            }
        }
        let logs = [
            (Flag::Output, usual_output(old.site), usual_output(self.site)),
            (Flag::Error, &old.site.style.error, &self.site.style.error),
        ];
        let pattern = |text: &str| if old.options.has(Flag::Array) { text.replace("%j", "%A_%a") } else { text.into() };
        if logs.iter().all(|(flag, usual, _)| old.text(*flag) == pattern(usual)) {
            logs.into_iter().for_each(|(flag, _, new)| self.set(flag, &pattern(new)));
        }
    }

    /// Trades the lines that the old site's profile supplied for this site's. The user's own stay.
    fn carry_software(&mut self, old: &Sheet) {
        let (was, now, kind, gpus) = (&old.site.software, &self.site.software, old.kind(), old.options.wants_gpus());
        let Some(mut recipe) = old.body.recipe.clone().filter(|_| was != now) else { return };
        let (conda, usual) = (old.setting(Setting::Conda), kind.modules(was, gpus));
        let mut own = old.body.modules();
        own.retain(|name| !usual.contains(name) && *name != was.conda_module);
        let mut cleared = old.clone();
        cleared.edit(&[Edit::replace(0..old.script.text.len(), self.script.text.as_str())]);
        cleared.set_setting(Setting::Conda, "");
        cleared.set_modules(&[]);
        was.preamble.iter().chain(&was.gpu_setup).for_each(|line| cleared.keep_line(line, false, false));
        self.edit(&[Edit::replace(0..self.script.text.len(), cleared.script.text)]);

        now.preamble.iter().for_each(|line| self.keep_line(line, true, true));
        self.set_modules(&own);
        self.swap_modules(&[], &kind.modules(now, gpus));
        self.set_setting(Setting::Conda, conda);
        now.gpu_setup.iter().for_each(|line| self.keep_line(line, gpus && kind != Kind::Interactive, false));
        recipe.mpirun = now.launcher == Launcher::Mpirun;
        recipe.mps = old.shares_gpus() && kind != Kind::PyTorch && self.site.option_with(Effect::Mps).is_none();
        if let Some(mps) = self.site.option_with(Effect::Mps).filter(|_| old.shares_gpus()) {
            self.set_site_option(&mps.key, Some(&mps.value));
        }
        if let Some(container) = recipe.container.as_mut().filter(|_| !now.container.is_empty()) {
            container.runtime.clone_from(&now.container);
        }
        self.set_recipe(recipe);
        // The script is a recipe and the place is one of its own, so this cannot be refused.
        _ = self.set_stage(old.stage_place());
    }
}
