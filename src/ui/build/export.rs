//! Ways out.

use super::{Board, import};
use crate::ui::platform;
use crate::ui::state::app;
use crate::ui::view::{El, el, nothing};
use crate::ui::widgets::{Icon, file_button, icon_button};

pub fn download() {
    let text = app().draft.peek().script.clone();
    crate::ui::share::export(text.clone(), Box::new(move || platform::download("job.sh", &text)));
}

pub fn toolbar(_: Board) -> El {
    let download = icon_button("primary small", Icon::DOWNLOAD, "Download").on_click(download);
    el("div.toolbar.row").add("h2", "job.sh").child(file_button("small", "Open", import::open_file)).child(download)
}

pub fn closing(_: Board) -> El {
    nothing()
}
