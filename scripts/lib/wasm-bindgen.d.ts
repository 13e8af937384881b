/** The start function in the glue that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: Promise<Response> }): Promise<unknown>;
