//! `analyze`: all that is shown about a script, computed from its text.
