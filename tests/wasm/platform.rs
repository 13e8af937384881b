use jobsmith::ui::platform::{read_file, read_script, storage};
use wasm_bindgen_test::wasm_bindgen_test;

fn file(bytes: &[u8]) -> web_sys::File {
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(bytes));
    web_sys::File::new_with_u8_array_sequence(&parts, "job.sh").unwrap()
}

#[wasm_bindgen_test]
async fn a_file_is_read_however_it_was_saved() {
    let text = "#SBATCH -J café\r\n";
    let utf16: Vec<u8> = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert_eq!(read_file(file(bytes), 1 << 20).await.as_deref(), Ok(text));
    }
}

#[wasm_bindgen_test]
async fn a_script_keeps_its_byte_order_mark() {
    let cases: [(&[u8], &str); 5] = [
        (b"", ""),
        (b"#", "#"),
        (b"\xef\xbb\xbf#", "\u{feff}#"),
        (b"\xff\xfe#\0", "\u{feff}#"),
        (b"\xfe\xff\0#", "\u{feff}#"),
    ];
    for (bytes, text) in cases {
        assert_eq!(read_script(file(bytes), 1 << 20).await.as_deref(), Ok(text));
    }
}

#[wasm_bindgen_test]
async fn a_file_past_the_limit_is_refused() {
    let limit = 1 << 20;
    assert_eq!(read_file(file(&vec![b'x'; limit]), limit).await.map(|text| text.len()), Ok(limit));
    let refusal = read_file(file(&vec![b'x'; limit + 1]), limit).await;
    assert_eq!(refusal, Err("job.sh is too large: the limit is 1 MiB.".into()));
}

#[wasm_bindgen_test]
fn storage_lists_only_what_this_site_stored() {
    web_sys::window().unwrap().local_storage().unwrap().unwrap().set_item("note theirs", "x").unwrap();
    storage::set("note ours", "é").unwrap();
    storage::set("other", "y").unwrap();
    assert_eq!(storage::entries("note "), [("ours".into(), "é".into())]);
    storage::remove("note ours");
    assert_eq!(storage::get("note ours"), None);
}

#[wasm_bindgen_test]
fn a_full_storage_keeps_what_it_held() {
    storage::set("kept", "before").unwrap();
    assert!(storage::set("kept", &"x".repeat(16 << 20)).unwrap_err().contains("full"));
    assert_eq!(storage::get("kept").as_deref(), Some("before"));
}
