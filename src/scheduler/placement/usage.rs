//! What the running jobs hold on one node.

use crate::cluster::{MAX_SOCKETS, Share};
use crate::script::Sharing;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::scheduler) struct Usage {
    pub cores: u32,
    pub sockets: [u16; MAX_SOCKETS],
    pub memory: u64,
    pub gpus: u64,
    /// CPUs held through partitions that have a `MaxCPUsPerNode`.
    pub capped_cpus: u32,
    pub jobs: u32,
    pub exclusive_jobs: u16,
    user_exclusive_jobs: u16,
    /// The sum and the sum of squares of the jobs' user numbers, which tell whether all are one user's.
    users: (u32, u32),
    pub asleep: bool,
}

/// Who holds a share, as far as sharing a node goes.
#[derive(Clone, Copy, Debug)]
pub(in crate::scheduler) struct Holder {
    pub user: u32,
    pub sharing: Sharing,
    pub capped: bool,
}

impl Usage {
    pub fn add(&mut self, share: &Share, holder: Holder) {
        self.count(share, holder, 1);
        self.gpus |= share.gpus;
    }

    pub fn remove(&mut self, share: &Share, holder: Holder) {
        self.count(share, holder, -1);
        self.gpus &= !share.gpus;
    }

    /// Wrapping sums undo exactly, whatever a capture claims.
    fn count(&mut self, share: &Share, holder: Holder, sign: i32) {
        let add = |sum: &mut u32, amount: u32| *sum = sum.wrapping_add(amount.wrapping_mul(sign as u32));
        let add_short = |sum: &mut u16, amount: u16| *sum = sum.wrapping_add(amount.wrapping_mul(sign as u16));
        for (sum, &cores) in self.sockets.iter_mut().zip(&share.cores) {
            add_short(sum, cores);
            add(&mut self.cores, cores.into());
        }
        self.memory = self.memory.wrapping_add(share.memory.0.wrapping_mul(sign as u64));
        add(&mut self.capped_cpus, if holder.capped { share.cpus } else { 0 });
        add(&mut self.jobs, 1);
        add_short(&mut self.exclusive_jobs, (holder.sharing == Sharing::Exclusive).into());
        add_short(&mut self.user_exclusive_jobs, (holder.sharing == Sharing::User).into());
        add(&mut self.users.0, holder.user);
        add(&mut self.users.1, holder.user.wrapping_mul(holder.user));
    }

    /// Whether the jobs here and a new one can share the node.
    pub fn admits(&self, holder: Holder) -> bool {
        let sum = holder.user.wrapping_mul(self.jobs);
        match holder.sharing {
            _ if self.jobs == 0 => true,
            _ if self.exclusive_jobs > 0 => false,
            Sharing::Exclusive => false,
            Sharing::Shared if self.user_exclusive_jobs == 0 => true,
            _ => self.users == (sum, sum.wrapping_mul(holder.user)),
        }
    }
}
