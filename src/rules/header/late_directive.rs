//! sbatch stops reading directives at the first line that is neither blank nor a comment, and says nothing about the
//! rest. Directives in a here-document or a quoted string belong to another script, and are not reported.

use crate::rules::prelude::*;

use crate::rules::facts::is_shell;

pub fn check(job: &Facts, out: &mut Out) -> Done {
    let (script, start) = (job.script, job.script.body_start);
    let template = if is_shell(script) || script.directives.is_empty() { None } else { script.body().find("\"\"\"") };
    let end = template.map_or(job.text.len(), |at| start + at);
    let (mut moved, mut edits) = (String::new(), Vec::new());
    for (index, line) in script.lines.iter().enumerate() {
        if line.kind == LineKind::LateDirective && line.span.start < end && !job.shell.in_text(line.span.start) {
            moved += job.source(&line.span);
            moved.push('\n');
            edits.push(Edit::delete(line.span.start..script.line_end(index)));
        }
    }
    let (first, late) = (job.line(edits.first()?.span.start), count(edits.len() as u32, "directive"));
    edits.push(Edit::insert(start, moved));
    let message =
        format!("sbatch ignores {late} from here on, because line {} is a command", script.line_at(start) + 1);
    out.add(Warning, &first, &message)?
        .hint("Directives must come before the first command, even before `set -e` or a variable")
        .change("Move the directives up", edits);
    None
}
