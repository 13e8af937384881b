//! Builds `profiles/` into the command line, so that the source names no site.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        // The page fetches its profiles, so editing one needs no new build.
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    println!("cargo::rerun-if-changed=profiles");
    let mut ids = Vec::new();
    for entry in fs::read_dir("profiles")? {
        ids.extend(entry?.file_name().to_str().and_then(|name| name.strip_suffix(".toml")).map(String::from));
    }
    ids.retain(|id| id != "index");
    ids.sort();

    let text =
        |id: &str| format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?}))", format!("/profiles/{id}.toml"));
    let mut code = format!("const INDEX: &str = {};\npub const PROFILES: &[(&str, &str)] = &[\n", text("index"));
    for id in &ids {
        writeln!(code, "    ({id:?}, {}),", text(id))?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("profiles.rs"), code + "];\n")?)
}
