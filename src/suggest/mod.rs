//! Changes tried out through `analyze`: make it fit, start sooner.
