use gloo::timers::future::TimeoutFuture;
use jobsmith::ui::view::{El, Var, el, live, mount};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{HtmlElement, HtmlInputElement};

async fn drawn(view: impl Fn() -> El + 'static) -> HtmlElement {
    let document = web_sys::window().unwrap().document().unwrap();
    let root: HtmlElement = document.create_element("div").unwrap().unchecked_into();
    document.body().unwrap().append_child(&root).unwrap();
    mount(&root, Box::new(|| live(view)));
    TimeoutFuture::new(0).await;
    root
}

#[wasm_bindgen_test]
async fn text_never_becomes_markup() {
    let root = drawn(|| el("p").attr("title", "\"><b>").text("<b>bold</b>")).await;
    assert_eq!(root.text_content().as_deref(), Some("<b>bold</b>"));
    assert_eq!(root.query_selector("b").unwrap(), None);
}

#[wasm_bindgen_test]
async fn a_field_keeps_its_focus_and_caret_while_rows_come_and_go() {
    let rows = Var::new(vec!["b"]);
    let row = |list: El, name: &&str| list.child(el("input").key(name).id(name).value("text"));
    let root = drawn(move || rows.get().iter().fold(el("div"), row)).await;
    let field: HtmlInputElement = root.query_selector("#b").unwrap().unwrap().unchecked_into();
    field.focus().unwrap();
    field.set_selection_range(2, 2).unwrap();
    for names in [vec!["a", "b", "c"], vec!["b", "c"]] {
        rows.set(names.clone());
        TimeoutFuture::new(0).await;
        assert_eq!(root.query_selector_all("input").unwrap().length() as usize, names.len());
        assert_eq!(root.owner_document().unwrap().active_element().as_ref(), Some(field.as_ref()));
        assert_eq!(field.selection_start(), Ok(Some(2)));
    }
}
