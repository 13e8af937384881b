//! The profiles and lessons that the user keeps in this browser, and the lessons that they have solved. A view that
//! reads them is drawn again when they change.

pub use crate::store::Shelf;

use super::sharing;
use crate::store::Kept;
use crate::ui::platform::storage;
use crate::units::sort_by_key;

fn key(shelf: Shelf, name: &str) -> String {
    format!("{} {name}", shelf.key())
}

/// Replaces any of the same name.
pub fn keep(shelf: Shelf, name: &str, text: &str) -> Result<(), String> {
    let result = storage::set(&key(shelf, name), text);
    sharing().stored.set(());
    result.map_err(|cause| format!("{cause}, so the {} was not kept. Download it instead.", shelf.key()))
}

pub fn forget(shelf: Shelf, name: &str) {
    storage::remove(&key(shelf, name));
    sharing().stored.set(());
}

/// The user's own and those that came with an offline copy, by the first letters of their names.
pub fn list(shelf: Shelf) -> Vec<Kept> {
    sharing().stored.get();
    let mut list: Vec<Kept> =
        storage::entries(&key(shelf, "")).into_iter().map(|(name, text)| (name, text.into())).collect();
    for packed in &sharing().bundle.shelves[shelf as usize] {
        if list.iter().all(|(name, _)| *name != packed.0) {
            list.push(packed.clone());
        }
    }
    let letters = |name: &str, from: usize| {
        let letter = |at| name.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase);
        (from..from + 7).fold(0, |rank, at| rank << 8 | i64::from(letter(at)))
    };
    sort_by_key(&mut list, |(name, _)| (letters(name, 0), letters(name, 7)));
    list
}

/// Where storage fails, the notices say so, and the progress lasts as long as the page.
pub fn mark_solved(id: &str) {
    if !sharing().solved.borrow().iter().any(|solved| solved == id) {
        sharing().solved.borrow_mut().push(id.into());
        if let Err(cause) = storage::set(&format!("solved {id}"), "1") {
            sharing().unsaved.change(cause);
        }
        sharing().stored.set(());
    }
}

pub fn is_solved(id: &str) -> bool {
    sharing().stored.get();
    sharing().solved.borrow().iter().any(|solved| solved == id) || storage::get(&format!("solved {id}")).is_some()
}
