//! Reading and writing profiles.

use crate::support::{CLUSTERS, cluster, read_profile};
use jobsmith::cluster::profile;

#[test]
fn shipped_profiles_read_back_as_they_were_written() {
    for id in CLUSTERS {
        assert_eq!(read_profile(id, &profile::write(&cluster(id))), cluster(id));
    }
}
