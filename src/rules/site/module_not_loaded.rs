//! The site offers this program as a module. Without the module, the job gets the system's old version or none.

use crate::rules::prelude::*;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    if job.mentions("conda mamba activate source apptainer singularity spack PATH=") {
        return None;
    }
    for module in &job.cluster.site.software.modules {
        let name = module.split('/').next()?;
        let is_it = |word: &str| word.trim_end_matches('3').eq_ignore_ascii_case(name);
        let Some(call) = job.work().find(|call| is_it(call.name) && !call.text.contains("bin/")) else { continue };
        let usual = |word: &str| {
            let software = &job.cluster.site.software;
            listed("module ml load add purge", word)
                || software.threads.iter().chain(&software.mpi).chain(&software.gpu).any(|known| known == word)
        };
        let mut loads = job.calls.iter().filter(|call| listed("module ml", call.name));
        // A module that the profile does not know may well bring the program along.
        if loads.all(|load| load.text.split_ascii_whitespace().all(usual)) {
            out.add(Note, call.span(), &format!("Here `{}` comes from a module, which is not loaded", call.name))?
                .fix(&format!("Load `{module}`"), job.run_before(call.span().start, &format!("module load {module}")));
        }
    }
    None
}
