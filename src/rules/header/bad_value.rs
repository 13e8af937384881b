//! sbatch refuses a value that it cannot read: a fraction or `GiB` in memory, a unit in a time, a word for a count, a
//! GPU type after the count. `-m` is `--distribution`, and sets neither memory nor CPUs.

use crate::rules::prelude::*;

use crate::script::Argument;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    for fault in job.faults() {
        let (FaultKind::BadValue(flag) | FaultKind::UnwantedValue(flag)) = fault.kind else { continue };
        let message = format!("sbatch refuses `{}`", job.excerpt(&fault.span));
        let finding = out.add(Error, &fault.span, &message)?;
        if flag.argument() == Argument::No {
            finding
                .hint("This option takes no value")
                .fix(&format!("Write `{flag}`"), replace(&fault.span, &flag.to_string()));
            continue;
        }
        let directive = job.script.directives.iter().find(|it| it.span == fault.span);
        let value = directive.and_then(|it| it.value.as_deref()).unwrap_or("").trim_matches([',', ';', '.', ' ']);
        let (hint, mended) = advice(flag, value);
        finding.hint(if hint.is_empty() { &fault.message } else { hint });
        if flag == Flag::Distribution && digits(value).is_some() {
            finding.change(&format!("Write `-c {value}`"), replace(&fault.span, &format!("-c {value}")));
        } else if flag == Flag::Distribution && Mib::from_slurm(value).is_some() {
            finding.change(&format!("Write `--mem={value}`"), replace(&fault.span, &format!("--mem={value}")));
        } else if let Some(directive) = directive.filter(|it| it.value.as_deref() != Some(&mended))
            && crate::script::Options::default().set(flag, &mended).is_ok()
        {
            finding.fix(&format!("Write `{mended}`"), replace(&directive.value_span, &mended));
        }
    }
    None
}

/// What the option takes, and a guess at the value that was meant.
fn advice(flag: Flag, value: &str) -> (&'static str, String) {
    use Flag::*;
    let parts: Vec<&str> = value.split(':').collect();
    let (hint, mended) = match flag {
        Mem | MemPerCpu | MemPerGpu | Tmp => {
            let thousands =
                value.split(',').skip(1).all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
            let typed = value.replace(',', if thousands { "" } else { "." });
            let amount = Mib::from_typed(typed.trim_end_matches('i')).ok();
            ("Memory is a whole number with M, G or T, such as `16G`", amount.map(Mib::to_slurm))
        }
        Time | TimeMin => {
            let typed = if parts.len() == 4 { value.replacen(':', "-", 1) } else { value.into() };
            ("Time is `hours:minutes:seconds` or `days-hours`", Minutes::from_typed(&typed).ok().map(Minutes::to_slurm))
        }
        Gres => {
            let swapped =
                if let [name, count, model] = parts[..] { Some(format!("{name}:{model}:{count}")) } else { None };
            ("The order is `gpu:TYPE:COUNT`, and the type may be left out", swapped)
        }
        MailType => ("It takes BEGIN, END, FAIL, ALL or NONE, joined by commas", Some("END,FAIL".into())),
        Distribution => ("`-m` is `--distribution`. CPUs are `-c`, and memory is `--mem`", None),
        Ntasks | CpusPerTask | NtasksPerNode | Nodes | CpusPerGpu => {
            ("It takes a whole number above zero", value.strip_suffix(".0").map(String::from))
        }
        _ => ("", None),
    };
    (hint, mended.unwrap_or(value.into()))
}
