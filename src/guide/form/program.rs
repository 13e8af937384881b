//! Software, the command, and the job's name, logs and mail.

use super::Form;
use crate::guide::Control::*;
use crate::guide::answer::{log_example, without_array_input};
use crate::guide::body::Setting;
use crate::guide::export::FILE_NAME;
use crate::guide::recipe::{Recipe, unquoted};
use crate::guide::{Field, Kind};
use crate::script::Flag;

impl Form<'_> {
    pub(super) fn software(&mut self) {
        let (sheet, software) = (self.sheet, &self.sheet.site.software);
        let first = sheet.body.recipe.as_ref().and_then(|recipe| Some((recipe, recipe.commands.first()?)));
        let own = sheet.body.main_command().map(|main| &sheet.script.text[main.span.clone()]);
        let session = self.kind == Kind::Interactive;
        let summary = first.map(|(_, command)| command.as_str()).or(own).and_then(|text| text.lines().next());
        self.step("software", "Software and command", session, summary.unwrap_or("No command").into());
        match first {
            Some((recipe, _)) if self.kind == Kind::Steps => {
                let hint = "One on each line. The job fails if any of them does.";
                self.launch("steps", Lines, "Which commands run side by side?", hint)
                    .value(&recipe.commands.join("\n"));
            }
            Some((recipe, command)) => self.command(recipe, command),
            None if session => {}
            None => {
                let main = sheet.body.main_command().map(|main| main.span.clone());
                let text = main.clone().map_or("", |span| &sheet.script.text[span]);
                let lines: Vec<&str> = text.lines().map(|line| line.trim_end_matches('\\').trim()).collect();
                let hint = "Your own line, with its launcher. The rest of the script stays as it is.";
                self.ask("command", Text, "Which command does the work?", hint)
                    .value(&lines.join(" "))
                    .spans
                    .extend(main);
            }
        }
        let (known, loaded) = (software.known_modules(), sheet.body.modules());
        let hint = "Names with spaces between them. `module avail` on the cluster lists them all.";
        let field = self.ask("modules", Text, "Which modules does it need?", hint).value(&loaded.join(" "));
        field.empty_means("None").rare(known.is_empty() && loaded.is_empty()).flag = software.load.clone();
        field.spans.extend(sheet.body.loads().iter().map(|load| load.span.clone()));
        for name in known.into_iter().filter(|name| !loaded.iter().any(|other| other == name)) {
            field.offer(format!("{} {name}", field.value).trim_start(), name, "");
        }
        let has_conda = !software.conda_module.is_empty() || !software.conda_root.is_empty();
        self.setting("conda", Setting::Conda, "Conda environment", "Its name or its folder.").rare(!has_conda);
        self.setting("venv", Setting::Venv, "Python virtual environment", "The folder that `python -m venv` made.")
            .rare(true);
        let question = "Which folder does it run in?";
        if sheet.options.has(Flag::Chdir) {
            self.option("folder", Text, Flag::Chdir, question, "It must exist. The path is taken as typed.");
        } else {
            let hint = "It must exist. The path is taken as typed, but for a `~` at its start.";
            let (field, scratch) = (self.setting("folder", Setting::Folder, question, hint), &sheet.site.paths.scratch);
            field.hint.extend(sheet.site.advice_on(Some(Flag::Chdir)).flat_map(|advice| [" ", advice]));
            field.empty_means("Where you run sbatch").flag = "cd".into();
            if !scratch.is_empty() {
                field.offer(scratch, scratch, "Your scratch folder");
            }
        }
        if let Some((recipe, command)) = first {
            self.container(recipe);
            self.stage(recipe, command);
        }
    }

    fn setting(&mut self, id: &str, setting: Setting, question: &str, hint: &str) -> &mut Field {
        let sheet = self.sheet;
        let field = self.ask(id, Text, question, hint).value(sheet.setting(setting)).empty_means("None");
        field.spans.extend(sheet.body.setting(setting).map(|(command, _)| command.span.clone()));
        field
    }

    /// Adds a rare field for a path in the launch section.
    fn path(&mut self, id: &str, word: &str, question: &str, hint: &str) -> &mut Field {
        self.launch(id, Text, question, hint).value(&unquoted(word)).empty_means("None").rare(true)
    }

    fn command(&mut self, recipe: &Recipe, command: &str) {
        let (sheet, kind) = (self.sheet, self.kind);
        let hint = match kind {
            Kind::PyTorch => "Such as `python train.py --epochs 10`. The script adds torchrun.",
            _ if kind.is_mpi() => "The program and its arguments. The script adds the launcher.",
            _ => "The program and its arguments, as you would type them.",
        };
        let field = self.launch("command", Text, "Which command runs your program?", hint).value(command);
        if sheet.is_stand_in(without_array_input(command)) {
            field.echo("This command is only an example. Replace it with your own.");
        }
        if sheet.options.has(Flag::Array) {
            let hint = "Slurm puts each copy's number in `SLURM_ARRAY_TASK_ID`.";
            let field = self.launch("array-input", Choice, "How does each copy know its work?", hint);
            field.offer("index", "Its number is an argument", "").offer("line", "It gets one line of a file", "");
            field.offer("variable", "It reads the variable itself", "").value(sheet.array_input());
            if !recipe.list.is_empty() {
                let hint = "Copy 1 gets line 1 as `$line`, and so on. `wc -l` counts the lines.";
                self.path("array-file", &recipe.list, "Which file?", hint).rare(false);
            }
        }
        if kind.is_mpi() {
            let field = self.launch("launcher", Choice, "MPI launcher", "The options for `mpirun` are Open MPI's.");
            field.offer("srun", "srun", "").offer("mpirun", "mpirun", "").rare(true);
            field.value(if recipe.mpirun { "mpirun" } else { "srun" });
        }
    }

    fn container(&mut self, recipe: &Recipe) {
        let (software, container) = (&self.sheet.site.software, recipe.container.clone().unwrap_or_default());
        let hint = "A `.sif` file to run the program in, if the cluster has Apptainer or Singularity.";
        let field = self.path("image", &container.image, "Container image", hint);
        if !software.image.is_empty() {
            field.offer(&software.image, software.image.rsplit('/').next().unwrap_or(""), "");
        }
        if recipe.container.is_some() {
            self.path(
                "overlay",
                &container.overlay,
                "Overlay",
                "A file of your own software, mounted read-only on the image.",
            );
        }
    }

    fn stage(&mut self, recipe: &Recipe, command: &str) {
        let (place, hint) =
            (self.sheet.stage_place(), "Much faster for many small files. A RAM disk counts in the job's memory.");
        let field = self.launch("stage", Choice, "Work on the node's own storage?", hint).value(place).rare(true);
        field.offer("", "No", "").offer("local", "Local disk", "").offer("ram", "RAM disk", "");
        if let Some(stage) = &recipe.stage {
            if !command.contains("STAGE") {
                field.echo("Have your command write into `\"$STAGE/results\"`: only that is copied back.");
            }
            self.path(
                "stage-input",
                &stage.input,
                "Which file or folder is copied there?",
                "Your command finds it in `\"$STAGE\"`.",
            );
        }
    }

    pub(super) fn name(&mut self) {
        let (sheet, session) = (self.sheet, self.kind == Kind::Interactive);
        let name = sheet.text(Flag::JobName);
        self.step("name", "Name, logs and mail", false, name.into());
        let hint = "Other users can see the name in the queue.";
        self.option("name", Text, Flag::JobName, "What is the job called?", hint).empty_means(FILE_NAME);
        let logs = [
            (Flag::Output, "Where does its output go?", "`%x` becomes the job's name and `%j` its id.", "slurm-%j.out"),
            (Flag::Error, "Where do error messages go?", "A second file, if you want them apart.", "With the output"),
        ];
        for (flag, question, hint, default) in logs.into_iter().filter(|_| !session) {
            let field =
                self.option(flag.long(), Text, flag, question, hint).empty_means(default).rare(flag == Flag::Error);
            let example = log_example(&field.value, if name.is_empty() { FILE_NAME } else { name }, &sheet.user.name);
            if let Some(example) = example.ok().filter(|example| !example.is_empty()) {
                field.echo = format!("Such as `{example}`");
            }
        }
        let field = self.option(
            "mail",
            Multi,
            Flag::MailType,
            "Send mail when the job…",
            if sheet.options.has(Flag::Array) { "One mail covers all the copies." } else { "" },
        );
        field.offer("BEGIN", "starts", "").offer("END", "ends", "").offer("FAIL", "fails", "");
        field.offer("TIME_LIMIT_90", "nears its limit", "").offer("ALL", "changes state in any way", "");
        field.value(&sheet.text(Flag::MailType).to_ascii_uppercase()).offer_own();
        if sheet.options.has(Flag::MailType) || sheet.options.has(Flag::MailUser) {
            let hint = "Without one, Slurm writes to your account on the cluster.";
            self.option("mail-user", Text, Flag::MailUser, "To which address?", hint).empty_means("Your account's");
        }
        let hint = "Comments change nothing that the job does.";
        self.ask("comments", Toggle, "Explain each line in a comment", hint).on(sheet.script.is_annotated());
    }
}
