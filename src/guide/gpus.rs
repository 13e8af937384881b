//! GPU requests, written the way the site wants: as a typed GRES or with a constraint.

use super::sheet::Sheet;
use crate::cluster::{Cluster, GpuSet, GpuStyle};
use crate::script::{Constraint, Flag, Gres, Options};

pub const GPU_FLAGS: [Flag; 5] = [Flag::Gres, Flag::GpusPerNode, Flag::GpusPerTask, Flag::Gpus, Flag::GpusPerSocket];

/// A GPU model that a user can ask for.
pub struct Model<'a> {
    /// Empty if the cluster gives no way to ask for it.
    pub name: &'a str,
    pub set: &'a GpuSet,
    /// The most on one node.
    pub most: u32,
    pub by_feature: bool,
}

impl Model<'_> {
    pub fn title(&self) -> &str {
        if self.set.label.is_empty() { self.name } else { &self.set.label }
    }
}

pub fn models(cluster: &Cluster) -> Vec<Model<'_>> {
    let mut models: Vec<Model> = Vec::new();
    for set in cluster.kinds.iter().flat_map(|kind| &kind.gpus) {
        if let Some(known) =
            models.iter_mut().find(|known| known.set.model == set.model && known.set.label == set.label)
        {
            known.most = known.most.max(set.count);
            continue;
        }
        let wants_feature = cluster.site.style.gpus == GpuStyle::Constraint || set.model.is_none();
        let feature = wants_feature.then(|| cluster.gpu_feature(set)).flatten();
        let name = feature.or(set.model.as_deref()).unwrap_or("");
        models.push(Model { name, set, most: set.count, by_feature: feature.is_some() });
    }
    models
}

/// The option that asks for GPUs, with what it asks.
pub fn request(options: &Options) -> Option<(Flag, Gres)> {
    GPU_FLAGS.into_iter().find_map(|flag| Some((flag, options.gres(flag).into_iter().find(Gres::is_gpu)?)))
}

/// The value of a GPU option for this count. `--gres` keeps its other devices.
pub fn spelt(options: &Options, flag: Flag, model: Option<&str>, count: u32) -> String {
    let prefix = if flag == Flag::Gres { "gpu:" } else { "" };
    let gpus = format!("{prefix}{}{}{count}", model.unwrap_or(""), if model.is_some() { ":" } else { "" });
    let is_device = |entry: &&str| flag == Flag::Gres && Gres::parse(entry).is_some_and(|gres| !gres.is_gpu());
    let others = options.text(flag).unwrap_or("").split(',').filter(is_device);
    (count > 0).then_some(gpus.as_str()).into_iter().chain(others).collect::<Vec<_>>().join(",")
}

impl Sheet<'_> {
    pub fn has_gpus(&self) -> bool {
        self.cluster.kinds.iter().any(|kind| !kind.gpus.is_empty())
    }

    /// The model that the script asks for; empty for any.
    pub fn gpu_model(&self) -> String {
        let terms = || self.text(Flag::Constraint).split('&');
        let named = || {
            models(self.cluster)
                .iter()
                .find(|model| model.by_feature && terms().any(|term| term == model.name))
                .map(|model| model.name.into())
        };
        request(&self.options).and_then(|(_, gres)| gres.model).or_else(named).unwrap_or_default()
    }

    /// Changes the count in the option that the script uses. With none go the options that need a GPU.
    pub fn set_gpus(&mut self, count: u32) {
        if count == 0 {
            self.set_gpu_model("");
            self.put(Flag::CpusPerGpu, None);
            if self.options.has(Flag::MemPerGpu) {
                self.convert_memory(Flag::Mem);
            }
            return GPU_FLAGS.into_iter().for_each(|flag| self.set(flag, &spelt(&self.options, flag, None, 0)));
        }
        let (flag, model) = request(&self.options).map_or((Flag::Gres, None), |(flag, gres)| (flag, gres.model));
        self.set(flag, &spelt(&self.options, flag, model.as_deref(), count));
    }

    /// An empty name allows any model.
    pub fn set_gpu_model(&mut self, name: &str) {
        let Some((flag, gres)) = request(&self.options) else { return };
        let models = models(self.cluster);
        let is_feature = |name: &str| models.iter().any(|model| model.by_feature && model.name == name);
        let typed = Some(name).filter(|name| !name.is_empty() && !is_feature(name));
        if gres.model.as_deref() != typed {
            self.set(flag, &spelt(&self.options, flag, typed, u32::try_from(gres.count).unwrap_or(u32::MAX)));
        }
        let old = self.text(Flag::Constraint);
        let only_models = Constraint::parse(old).is_some_and(|constraint| constraint.names().all(is_feature));
        let mut terms: Vec<&str> =
            old.split('&').filter(|term| !only_models && !term.is_empty() && !is_feature(term)).collect();
        // Slurm reads from left to right, so a last `&` holds for all that is before it.
        terms.extend(is_feature(name).then_some(name));
        self.set(Flag::Constraint, &terms.join("&"));
    }
}
