//! The loader's side of the page (`public/start.js`), which knows whether this is a site or the one offline file.

use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;

#[wasm_bindgen(js_namespace = jobsmithHost)]
extern "C" {
    #[wasm_bindgen(js_name = file)]
    fn host_file(path: &str) -> js_sys::Promise;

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
    match JsFuture::from(host_file(path)).await {
        Ok(text) => Ok(text.as_string().unwrap_or_default()),
        Err(cause) => Err(format!("Could not load {path}: {}.", cause.as_string().unwrap_or_default())),
    }
}
