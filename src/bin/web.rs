//! The page's entry point. Off the web there is nothing for it to do.

fn main() {
    #[cfg(target_arch = "wasm32")]
    jobsmith::ui::start();
}
