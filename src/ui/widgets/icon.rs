//! Line icons on a 24 by 24 grid. They are decoration: the words beside them carry the meaning.

use crate::ui::view::{El, el};

/// The outline, as SVG path data.
#[derive(Clone, Copy)]
pub struct Icon(&'static str);

impl Icon {
    pub const CHECK: Self = Self("M5 12.5l4.5 4.5L19 7.5");
    pub const CLOCK: Self = Self("M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2");
    pub const CLOSE: Self = Self("M6 6l12 12M18 6L6 18");
    pub const COPY: Self = Self("M9 9h11v11H9zM5 15H4V4h11v1");
    pub const DOWNLOAD: Self = Self("M12 4v11M7 11l5 5 5-5M5 20h14");
    pub const ERROR: Self = Self("M12 3a9 9 0 100 18 9 9 0 000-18zM9 9l6 6M15 9l-6 6");
    pub const HELP: Self = Self("M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1-1.5 2M12 17v.1");
    pub const INFO: Self = Self("M12 3a9 9 0 100 18 9 9 0 000-18zM12 11v5M12 8v.1");
    pub const OPEN: Self = Self("M3 19V5h6l2 3h10v11z");
    pub const REDO: Self = Self("M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3");
    pub const SHARE: Self = Self("M12 15V4M8 8l4-4 4 4M5 13v7h14v-7");
    pub const UNDO: Self = Self("M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3");
    pub const WARNING: Self = Self("M12 4L2 20h20zM12 10v4M12 17v.1");
}

pub fn icon(icon: Icon) -> El {
    el("svg.icon").attr("viewBox", "0 0 24 24").state("aria-hidden", true).child(el("path").attr("d", icon.0))
}
