//! The Share button and its dialog: the link with its QR code, the offline copy, and earlier drafts.

use super::shelf::{self, Shelf};
use super::{ago, drafts, links, sharing};
use crate::script::{Flag, Script};
use crate::store::{Bundle, Draft, Source, link};
use crate::ui::platform;
use crate::ui::state::{View, app};
use crate::ui::view::{El, Var, component, el, live, nothing};
use crate::ui::widgets::{self, Icon, Tone, dialog, field, icon_button, input, notice, sentence};
use crate::units::Version;
use wasm_bindgen_futures::spawn_local;

/// Mail and chat programs begin to cut links at about this length.
const LONG_LINK: usize = 8000;

pub fn button() -> El {
    component(|| {
        let open = Var::new(false);
        let content = move || {
            let parts = el("div.share").child(component(link_section)).child(component(copy_section));
            parts.child(live(move || drafts_section(open)))
        };
        let show = move || {
            drafts::save_now();
            open.set(true);
        };
        let button = icon_button("quiet", Icon::SHARE, "Share").on_click(show);
        el("div").child(button).child(live(move || dialog(open, "Share and keep", &content)))
    })
}

/// How the last click went. The page's own messages would be hidden behind the dialog.
fn status(words: Var<String>) -> El {
    live(move || el("span.hint").attr("role", "status").text(&words.get()))
}

fn link_section() -> El {
    let (made, done) = (Var::new(None), Var::new(String::new()));
    spawn_local(async move { made.set(Some(links::make().await)) });
    live(move || {
        let address = match &*made.get() {
            None => return nothing(),
            Some(Err(cause)) => return notice(Tone::Error, sentence("p", cause)),
            Some(Ok(address)) => address.clone(),
        };
        let is_file = address.starts_with("file:");
        let hint = match () {
            () if is_file => "This address works only on this computer. For others, save an offline copy below.",
            () if address.len() > LONG_LINK => {
                "This link is long, and some programs will cut it. An offline copy is safer."
            }
            () => {
                "It carries the script, the cluster, your groups, the queue and the lesson, so everyone sees what you see. Nothing is uploaded."
            }
        };
        let code = link::qr_code(&address).filter(|_| !is_file).map(|(side, path)| {
            let picture = el("svg.qr").attr("viewBox", &format!("-4 -4 {0} {0}", side + 8)).attr("role", "img");
            picture
                .style(&format!("--side:{}", side + 8))
                .label("QR code of the link")
                .child(el("path").attr("d", &path))
        });
        let shown = field("share-link", "Link", hint, "", input(&address).attr("readonly", ""));
        let copy = icon_button("primary", Icon::COPY, "Copy link").on_click(move || {
            let address = address.clone();
            spawn_local(
                async move { done.set(platform::copy(&address).await.err().unwrap_or_else(|| "Copied.".into())) },
            );
        });
        el("section.stack").child(shown).child(el("div.row").child(copy).child(status(done))).maybe(code)
    })
}

fn copy_section() -> El {
    let done = Var::new(String::new());
    let save = move || {
        done.set("Packing…".into());
        spawn_local(async move {
            let copy = platform::offline_copy(Bundle::FILE, &bundle().write()).await;
            done.set(
                copy.map(|page| platform::download("jobsmith-offline.html", &page))
                    .err()
                    .unwrap_or_else(|| "Saved.".into()),
            );
        });
    };
    let about = "The whole of Jobsmith in one file that needs no network. It opens on what you see now, and holds your own profiles and lessons.";
    let button = icon_button("", Icon::DOWNLOAD, "Save an offline copy").on_click(save);
    el("section.stack.tight")
        .add("h3", "For a class or a USB stick")
        .add("p.hint", about)
        .child(el("div.row").child(button).child(status(done)))
}

fn bundle() -> Bundle {
    let (draft, mut shelves) = (links::frozen(), Shelf::ALL.map(shelf::list));
    // A profile that is in use but was never kept must still be there after a look at another cluster.
    let profiles = &mut shelves[Shelf::Profiles as usize];
    if let Source::Own(text) = &draft.cluster
        && profiles.iter().all(|(_, kept)| kept != text)
    {
        profiles.push((app().cluster().site.name.clone(), text.clone()));
    }
    Bundle { draft: draft.write(), shelves }
}

fn drafts_section(open: Var<bool>) -> El {
    sharing().saved.get();
    let mut list = el("ul.plain.drafts");
    let mut any = false;
    for slot in drafts::slots().into_iter().filter(|slot| !slot.is_this_tabs()) {
        let Some(draft) = slot.draft() else { continue };
        let (title, doomed) = (title(&draft), slot.clone());
        let age = ago(slot.saved_ms() / 1000);
        let resume = widgets::link(&title).on_click(move || {
            slot.open();
            app().view.set(View::Build);
            open.set(false);
        });
        let delete = widgets::button("quiet small", "Delete").label(&format!("Delete {title}, {age}"));
        list.push(el("li").child(resume).add("span.hint", &age).child(delete.on_click(move || doomed.delete())));
        any = true;
    }
    let about = if any {
        ""
    } else {
        "Your work is saved in this browser as you type. Drafts from other tabs and earlier visits appear here."
    };
    el("section.stack.tight").add("h3", "Earlier drafts").add("p.hint", about).maybe(any.then_some(list))
}

/// `solver on torch`.
fn title(draft: &Draft) -> String {
    let script = Script::parse(&draft.script, Version::default());
    let name = script.value(Flag::JobName).unwrap_or("Unnamed job");
    let cluster = match &draft.cluster {
        Source::Site(id) => id,
        Source::Own(_) => "your own cluster",
        Source::Linked(_) => "a cluster from a link",
    };
    format!("{name} on {cluster}{}", if draft.lesson.is_some() { " (lesson)" } else { "" })
}
