//! What sbatch refuses or silently skips.

mod bad_interpreter;
mod bad_value;
mod byte_order_mark;
mod conflicting_options;
mod empty_script;
mod extra_equals;
mod hash_in_value;
mod ignored_directive;
mod late_directive;
mod line_ends;
mod missing_shebang;
mod missing_value;
mod not_submitted;
mod nul_character;
mod other_scheduler;
mod pasted_character;
mod placeholder;
mod repeated_option;
mod single_dash;
mod stray_word;
mod too_long;
mod unknown_option;
mod unmatched_quote;
mod variable_in_directive;

pub const RULES: &[super::Rule] = &[
    ("empty-script", empty_script::check),
    ("byte-order-mark", byte_order_mark::check),
    ("line-ends", line_ends::check),
    ("nul-character", nul_character::check),
    ("missing-shebang", missing_shebang::check),
    ("bad-interpreter", bad_interpreter::check),
    ("pasted-character", pasted_character::check),
    ("placeholder", placeholder::check),
    ("variable-in-directive", variable_in_directive::check),
    ("unmatched-quote", unmatched_quote::check),
    ("single-dash", single_dash::check),
    ("unknown-option", unknown_option::check),
    ("stray-word", stray_word::check),
    ("missing-value", missing_value::check),
    ("extra-equals", extra_equals::check),
    ("hash-in-value", hash_in_value::check),
    ("bad-value", bad_value::check),
    ("conflicting-options", conflicting_options::check),
    ("ignored-directive", ignored_directive::check),
    ("late-directive", late_directive::check),
    ("repeated-option", repeated_option::check),
    ("other-scheduler", other_scheduler::check),
    ("not-submitted", not_submitted::check),
    ("too-long", too_long::check),
];
