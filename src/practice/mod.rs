//! Seeded practice queues, filled by the scheduler itself.
