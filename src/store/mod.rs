//! Drafts and links, with their format versions.
