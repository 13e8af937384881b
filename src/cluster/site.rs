//! What a profile says beyond Slurm's own configuration.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub id: String,
    pub name: String,
}
