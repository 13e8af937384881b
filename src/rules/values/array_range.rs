//! `--array` takes indexes, such as `1-10`, not a count: `--array=10` is one task. The cluster's limit is on the
//! highest index, however few tasks there are.

use crate::rules::prelude::*;

use crate::script::ArraySpec;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (directive, value) = job.given(Flag::Array)?;
    let (span, limit) = (&directive.span, job.cluster.config.max_array_size);
    let Some(array) = ArraySpec::parse(value) else {
        let mended = value.trim_matches(['{', '}', '(', ')']).replace("..", "-").replacen(
            ':',
            "-",
            usize::from(!value.contains(['-', '.'])),
        );
        let finding = out.add(Error, span, "Slurm cannot read this array")?;
        finding.hint("Write rising indexes, such as `1-100`, `1,3,7` or `0-99%10`");
        ArraySpec::parse(&mended)?;
        finding.fix(&format!("Write `{mended}`"), job.set(Flag::Array, &mended));
        return None;
    };
    if array.last >= limit {
        let finding =
            out.add(Error, span, &format!("This cluster allows array indexes up to {}", limit.saturating_sub(1)))?;
        finding.hint("Count from 0 and add an offset in the script, or let each task do several items");
        let uses = job.shell.variables.iter().filter(|it| it.name == "SLURM_ARRAY_TASK_ID");
        let shifted = format!("$((SLURM_ARRAY_TASK_ID + {}))", array.first);
        let mut edits: Vec<Edit> = uses.map(|it| Edit::replace(it.span.clone(), shifted.as_str())).collect();
        if !edits.is_empty() && array.tasks <= limit && array.tasks == array.last - array.first + 1 {
            edits.extend(job.set(
                Flag::Array,
                &format!("0-{}{}", array.tasks - 1, &value[value.find('%').unwrap_or(value.len())..]),
            ));
            finding.fix("Count from 0, with an offset", edits);
        }
    } else if let Some(index) = digits(value).filter(|&index| index > 1) {
        out.add(warning_if(index.is_multiple_of(5)), span, &format!("This runs one task, with index {index}"))?
            .change(&format!("Run {index} tasks"), job.set(Flag::Array, &format!("1-{index}")));
    }
    None
}
