//! Some Windows editors put three invisible bytes at the start of a file. sbatch then finds no `#!` and refuses it.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let span = &job.fault(FaultKind::ByteOrderMark)?.span;
    out.add(Error, span, "The file starts with an invisible byte-order mark, so sbatch refuses it")?
        .hint("Save it as UTF-8 without BOM")
        .fix("Remove the mark", replace(span, ""));
    None
}
