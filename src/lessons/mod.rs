//! Exercises as data, checked against a report.
