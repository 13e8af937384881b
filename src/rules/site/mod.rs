//! This cluster's names, rules and advice.

rules! {
    other_cluster "other-cluster"
    site_rule "site-rule"
    unknown_name "unknown-name"
    site_preamble "site-preamble"
    not_modelled "not-modelled"
}
