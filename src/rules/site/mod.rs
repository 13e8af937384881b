//! This cluster's names, rules and advice.

mod module_not_loaded;
mod not_modelled;
mod other_cluster;
mod site_preamble;
mod site_rule;
mod unknown_name;

pub const RULES: &[super::Rule] = &[
    ("other-cluster", other_cluster::check),
    ("site-rule", site_rule::check),
    ("unknown-name", unknown_name::check),
    ("site-preamble", site_preamble::check),
    ("module-not-loaded", module_not_loaded::check),
    ("not-modelled", not_modelled::check),
];
