//! A link is the page's address, `#v1=`, and a draft: deflated, then in URL-safe base64. The browser deflates and
//! inflates, which keeps that code out of the page.

use super::{Draft, Source};
use crate::script::MAX_SCRIPT_BYTES;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use qrcodegen::{QrCode, QrCodeEcc};

/// The most that a link may inflate to.
pub const MAX_BYTES: usize = 8 << 20;
pub const TOO_LARGE: &str = "A link can hold 8 MiB at most, and this is more.";
pub const DAMAGED: &str = "The link is damaged, or was cut short on its way. Ask for it again.";
const VERSION: u64 = 1;

/// The fragment for a deflated draft, with its `#`.
pub fn fragment(deflated: &[u8]) -> String {
    format!("#v{VERSION}={}", URL_SAFE_NO_PAD.encode(deflated))
}

/// The deflated draft in a fragment. `None` if the fragment is no link.
pub fn deflated(fragment: &str) -> Option<Result<Vec<u8>, String>> {
    let (version, data) = fragment.strip_prefix("#v")?.split_once('=')?;
    if crate::units::digits(version)? != VERSION {
        return Some(Err("The link was made by a newer Jobsmith than this one.".into()));
    }
    // Mail wraps long links, and the end of a sentence clings to them.
    let is_data = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    let (first, escaped) = data.split_once('%').unwrap_or((data, ""));
    let unescaped = escaped.split('%').map(|part| part.get(2..).unwrap_or(""));
    let data: String = [first].into_iter().chain(unescaped).flat_map(str::chars).filter(is_data).collect();
    Some(URL_SAFE_NO_PAD.decode(data).map_err(|_| DAMAGED.into()))
}

/// The draft in an inflated link. Whatever the link claims, all that it carries is marked as somebody else's.
pub fn open(inflated: &[u8]) -> Result<Draft, String> {
    if inflated.len() > MAX_BYTES {
        return Err(TOO_LARGE.into());
    }
    let text = str::from_utf8(inflated).map_err(|_| DAMAGED)?;
    let mut draft = Draft::read("The link", text)?;
    if draft.script.len() > MAX_SCRIPT_BYTES {
        return Err(format!("The link's script is larger than the limit of {} MiB.", MAX_SCRIPT_BYTES >> 20));
    }
    for source in [Some(&mut draft.cluster), draft.lesson.as_mut()].into_iter().flatten() {
        if let Source::Own(text) = source {
            *source = Source::Linked(text.clone());
        }
    }
    draft.unread = true;
    Ok(draft)
}

/// A QR code's side in modules, and its dark modules as an SVG path. `None` if the link is too long for one.
pub fn qr_code(link: &str) -> Option<(i32, String)> {
    let code = QrCode::encode_binary(link.as_bytes(), QrCodeEcc::Low).ok()?;
    let mut path = String::new();
    for y in 0..code.size() {
        for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
            path += &format!("M{x} {y}h1v1h-1z");
        }
    }
    Some((code.size(), path))
}
