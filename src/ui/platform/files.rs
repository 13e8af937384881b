//! Text in and out: opened and dropped files, downloads and the clipboard.

use gloo::file::futures::{read_as_bytes, read_as_text};
use gloo::file::{Blob, ObjectUrl};
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DragEvent, Event, File, HtmlElement, HtmlInputElement};

/// The file of a `drop` event, or of a file input's `change`. The input is emptied, so the same file can be chosen
/// again.
pub fn chosen_file(event: &Event) -> Option<File> {
    if let Some(drop) = event.dyn_ref::<DragEvent>() {
        return drop.data_transfer()?.files()?.get(0);
    }
    let input: HtmlInputElement = event.target()?.dyn_into().ok()?;
    let file = input.files()?.get(0);
    input.set_value("");
    file
}

/// A file's text. One of more than `limit` bytes, a whole number of mebibytes, is refused unread.
pub async fn read_file(file: File, limit: usize) -> Result<String, String> {
    let name = file.name();
    if file.size() > limit as f64 {
        return Err(format!("{name} is too large: the limit is {} MiB.", limit >> 20));
    }
    let blob = Blob::from(web_sys::Blob::from(file));
    read_as_text(&blob).await.map_err(|_| format!("The browser could not read {name}."))
}

/// Like [`read_file`], but text from a file with a byte-order mark starts with one, since sbatch refuses such a script.
pub async fn read_script(file: File, limit: usize) -> Result<String, String> {
    let start = Blob::from(web_sys::Blob::from(file.clone())).slice(0, 3);
    let start = read_as_bytes(&start).await.unwrap_or_default();
    let is_marked = matches!(start[..], [0xef, 0xbb, 0xbf] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    Ok(format!("{}{}", if is_marked { "\u{feff}" } else { "" }, read_file(file, limit).await?))
}

pub fn download(name: &str, text: &str) {
    // Browsers add `.txt` to the name of a download that says it is text.
    let url = ObjectUrl::from(Blob::new_with_options(text, Some("application/octet-stream")));
    if let Ok(link) = document().create_element("a") {
        _ = link.set_attribute("href", &url);
        _ = link.set_attribute("download", name);
        link.unchecked_into::<HtmlElement>().click();
    }
}

pub async fn copy(text: &str) -> Result<(), String> {
    // A page served over plain HTTP has no clipboard.
    let clipboard = window().navigator().clipboard();
    if !clipboard.is_undefined() && JsFuture::from(clipboard.write_text(text)).await.is_ok() {
        return Ok(());
    }
    Err("The browser does not let this page use the clipboard. Select the text and copy it by hand.".into())
}
