//! Slurm's own output and `slurm.conf`, read into a cluster and a queue.
