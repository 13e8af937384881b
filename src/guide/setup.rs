//! Edits to the lines before the program: modules, the working folder and Python environments. They work on any script.

use super::body::{ACTIVATE, Setting};
use super::sheet::Sheet;
use crate::script::{Edit, quote};

impl Sheet<'_> {
    /// Adds a whole line to the set-up, or removes it.
    pub fn keep_line(&mut self, line: &str, wanted: bool, early: bool) {
        match self.body.line(&self.script, line) {
            None if wanted => self.edit(&[self.body.add(&self.script, line, early)]),
            Some(command) if !wanted => self.edit(&[self.body.remove(&self.script, command)]),
            _ => {}
        }
    }

    /// Where several lines load modules, each keeps those of its own that remain and the last takes the new ones.
    pub fn set_modules(&mut self, names: &[String]) {
        let (old, software) = (self.body.modules(), &self.site.software);
        if old == names {
            return;
        }
        let written = |names: &[&String]| names.iter().map(|name| quote::shell(name)).collect::<Vec<_>>().join(" ");
        let loads = self.body.loads();
        if loads.is_empty() {
            software.preamble.iter().for_each(|line| self.keep_line(line, true, true));
            return self.keep_line(
                &format!("{} {}", software.load, written(&names.iter().collect::<Vec<_>>())),
                true,
                true,
            );
        }
        let mut edits = Vec::new();
        for (index, load) in loads.iter().enumerate() {
            let own: Vec<&String> = load.words[2..].iter().map(|word| &word.text).collect();
            let stays = |name: &&String| own.contains(name) || (index + 1 == loads.len() && !old.contains(name));
            let kept: Vec<&String> = names.iter().filter(stays).collect();
            if kept.is_empty() {
                edits.push(self.body.remove(&self.script, load));
            } else if kept != own {
                let as_written = |name: &&String| match load.words.iter().find(|word| word.text == **name) {
                    Some(word) => format!(" {}", &self.script.text[word.span.clone()]),
                    None => format!(" {}", quote::shell(name)),
                };
                let span = load.words[1].span.end..load.words[load.words.len() - 1].span.end;
                edits.push(Edit::replace(span, kept.iter().map(as_written).collect::<String>()));
            }
        }
        self.edit(&edits);
    }

    /// Trades one list of modules for another, and keeps the rest.
    pub fn swap_modules(&mut self, old: &[String], new: &[String]) {
        let own = self.body.modules().into_iter().filter(|name| !old.contains(name) && !new.contains(name));
        self.set_modules(&new.iter().cloned().chain(own).collect::<Vec<_>>());
    }

    pub fn setting(&self, setting: Setting) -> &str {
        let value = self.body.setting(setting).map_or("", |(_, word)| &word.text);
        if setting == Setting::Venv { value.strip_suffix(ACTIVATE).unwrap_or(value) } else { value }
    }

    /// An empty value removes the line.
    pub fn set_setting(&mut self, setting: Setting, value: &str) {
        let (word, command) = match setting {
            Setting::Folder => (self.path(value), "cd"),
            Setting::Conda => (self.path(value), "conda activate"),
            Setting::Venv => {
                (self.path(&format!("{}{ACTIVATE}", value.trim_end_matches(ACTIVATE).trim_end_matches('/'))), "source")
            }
        };
        match self.body.setting(setting) {
            _ if self.setting(setting) == value => {}
            Some((old, _)) if value.is_empty() => {
                self.edit(&[self.body.remove(&self.script, old)]);
                self.prepare_conda(setting, false);
            }
            Some((_, old)) => self.edit(&[Edit::replace(old.span.clone(), word)]),
            None => {
                self.prepare_conda(setting, true);
                self.keep_line(&format!("{command} {word} || exit"), true, setting == Setting::Folder);
            }
        }
    }

    /// A batch job reads no `.bashrc`, so `conda activate` needs conda's shell hook first.
    fn prepare_conda(&mut self, setting: Setting, wanted: bool) {
        if setting != Setting::Conda {
            return;
        }
        let software = &self.site.software;
        if !software.conda_module.is_empty() {
            let mut modules = self.body.modules();
            modules.retain(|name| *name != software.conda_module);
            modules.extend(wanted.then(|| software.conda_module.clone()));
            self.set_modules(&modules);
        }
        let installed = software.conda_module.is_empty() && !software.conda_root.is_empty();
        let conda = if installed { quote::expanding(&software.conda_root, "/bin/conda") } else { "conda".into() };
        self.keep_line(&format!("eval \"$({conda} shell.bash hook)\""), wanted, false);
    }

    /// A path as a shell word. It arrives as typed, but for a start of `~`, `$HOME` or the site's scratch folder.
    pub fn path(&self, path: &str) -> String {
        let under = |folder: &str| path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let scratch = self.site.paths.scratch.as_str();
        match (under(scratch).filter(|_| !scratch.is_empty()), under("~").or_else(|| under("$HOME"))) {
            (Some(rest), _) => quote::expanding(scratch, rest),
            (_, Some(rest)) => quote::expanding("$HOME", rest),
            _ => quote::expanding(if path.starts_with('-') { "./" } else { "" }, path),
        }
    }
}
