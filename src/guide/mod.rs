//! Questions about the work, and the directives and launch recipes that answer them.
