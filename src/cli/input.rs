//! Reads the files and options that the commands share.

use crate::units::Mib;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The bytes of a file, or of standard input for `-`. `what` names the kind of file in errors.
pub fn read_bytes(path: &Path, limit: usize, what: &str) -> Result<Vec<u8>, String> {
    let (name, limit) = (path.display(), limit as u64);
    let unreadable = |error| format!("Cannot read the {what} {name}: {error}");
    let too_large = || format!("The {what} {name} is larger than the limit of {}", Mib(limit >> 20));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > limit {
            return Err(too_large());
        }
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// [`read_bytes`] as text: UTF-8, unless a byte-order mark says otherwise.
pub fn read_text(path: &Path, limit: usize, what: &str) -> Result<String, String> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path, limit, what)?).0.into_owned())
}
