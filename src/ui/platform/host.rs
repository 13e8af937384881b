//! The loader's side of the page (`public/js/`), which knows whether this is a site or the one offline file.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = jobsmithHost)]
extern "C" {
    #[wasm_bindgen(js_name = file)]
    fn host_file(path: &str) -> Promise;

    #[wasm_bindgen(js_name = offlineCopy)]
    fn host_offline_copy(path: &str, text: &str) -> Promise;

    #[wasm_bindgen(js_name = recode)]
    fn host_recode(bytes: &[u8], inflate: bool, limit: usize) -> Promise;

    #[wasm_bindgen(js_name = beginSpan)]
    pub(super) fn begin_span(name: &str);

    #[wasm_bindgen(js_name = endSpan)]
    pub(super) fn end_span(name: &str);

    /// Whether this is the offline file, and holds a file with this path.
    #[wasm_bindgen(js_name = isPacked)]
    pub fn is_packed(path: &str) -> bool;

    /// The address of one of the site's pictures, for `<img src>`.
    #[wasm_bindgen(js_name = url)]
    pub fn site_url(path: &str) -> String;

    /// Takes away the page that stood in while the app loaded.
    pub fn ready();

    /// Hands the loader the script to offer should the app panic. Call it before working on a new text.
    #[wasm_bindgen(js_name = keepForRescue)]
    pub fn keep_for_rescue(script: &str);
}

/// A text file of the site, such as `profiles/index.toml`: from the network, the offline cache or the offline file.
pub async fn site_file(path: &str) -> Result<String, String> {
    text_of(host_file(path), &format!("load {path}")).await
}

/// The offline file, with the site's files as they are now and one more.
pub async fn offline_copy(path: &str, text: &str) -> Result<String, String> {
    text_of(host_offline_copy(path, text), "make the copy").await
}

async fn text_of(promise: Promise, action: &str) -> Result<String, String> {
    match JsFuture::from(promise).await {
        Ok(text) => Ok(text.as_string().unwrap_or_default()),
        Err(cause) => Err(format!("Could not {action}: {}.", cause.as_string().unwrap_or_default())),
    }
}

/// Deflates or inflates, and stops soon after the result has passed `limit` bytes. `None` for damaged input.
pub async fn recode(bytes: &[u8], inflate: bool, limit: usize) -> Option<Vec<u8>> {
    let result = JsFuture::from(host_recode(bytes, inflate, limit)).await.ok()?;
    Some(result.unchecked_into::<Uint8Array>().to_vec())
}
