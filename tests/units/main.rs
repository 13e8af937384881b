//! Memory, time, host lists and words.

#![cfg(not(target_arch = "wasm32"))]

use jobsmith::units::{Mib, Minutes, Random, Version, duration_in_words, hostlist, words};

#[test]
fn slurm_takes_only_whole_amounts_of_memory() {
    for (text, mib) in [("16", 16), ("16G", 16384), ("16gb", 16384), ("100K", 1), ("2T", 2 << 20), ("0", 0)] {
        assert_eq!(Mib::from_slurm(text), Some(Mib(mib)), "{text}");
    }
    for text in ["", "G", "1.5G", "16GiB", "16 G", "-1", "4,000", "99999999999999999999", "9999999999999999T"] {
        assert_eq!(Mib::from_slurm(text), None, "{text}");
    }
}

#[test]
fn typed_memory_is_read_as_people_write_it() {
    for (text, mib) in [("16 GB", 16384), (" 1.5G ", 1536), ("16384", 16384), ("0.5 tib", 524_288), (".1g", 103)] {
        assert_eq!(Mib::from_typed(text), Ok(Mib(mib)), "{text}");
    }
    assert!(Mib::from_typed("1,5 GB").unwrap_err().contains("comma"));
    assert!(Mib::from_typed("lots").unwrap_err().contains("16 GB"));
}

#[test]
fn memory_is_shown_rounded_and_written_exactly() {
    let shown = [500, 16384, 16000, 364_800, 3 << 20].map(|mib| Mib(mib).to_string());
    assert_eq!(shown, ["500 MB", "16 GB", "15.6 GB", "356 GB", "3 TB"]);
    assert_eq!([16384, 16000].map(|mib| Mib(mib).to_slurm()), ["16G", "16000M"]);
}

#[test]
fn slurm_reads_two_fields_as_minutes_and_seconds() {
    let cases = [("90", 90), ("1:30", 2), ("1:30:00", 90), ("2-0", 2880), ("1-2:30", 1590), ("00:90:00", 90)];
    for (text, minutes) in cases {
        assert_eq!(Minutes::from_slurm(text), Some(Minutes(minutes)), "{text}");
    }
    assert_eq!(["0", "infinite"].map(Minutes::from_slurm), [Some(Minutes::UNLIMITED); 2]);
    assert_eq!(["1h", "=30", "1:2:3:4", "99999999999999999999"].map(Minutes::from_slurm), [None; 4]);
}

#[test]
fn typed_time_is_read_as_people_write_it() {
    let cases = [("90 min", 90), ("2d", 2880), ("1:30:00", 90), ("1h30", 90), ("1.5 hours", 90), ("1 day 2 h", 1560)];
    for (text, minutes) in cases {
        assert_eq!(Minutes::from_typed(text), Ok(Minutes(minutes)), "{text}");
    }
    assert!(Minutes::from_typed("1:30").unwrap_err().contains("minutes and seconds"));
    assert!(["0", "0 h", "soon", ""].iter().all(|text| Minutes::from_typed(text).is_err()));
}

#[test]
fn what_is_written_or_shown_reads_back() {
    let mut random = Random::new(1);
    for _ in 0..2000 {
        let (time, memory) = (Minutes(random.between(1, 100_000)), Mib(random.below(1 << 22)));
        assert_eq!(Minutes::from_slurm(&time.to_slurm()), Some(time));
        assert_eq!(Minutes::from_typed(&time.to_string()), Ok(time));
        assert_eq!(Mib::from_slurm(&memory.to_slurm()), Some(memory));
    }
}

#[test]
fn waits_are_rounded_to_what_matters() {
    let shown = [150, 2400, 11_460, 190_000].map(duration_in_words);
    assert_eq!(shown, ["150 s", "40 min", "3 h 10 min", "2 days 5 h"]);
}

#[test]
fn host_lists_expand_in_order() {
    let names = hostlist::expand("c[08-10,7],gpu1,r[1-2]n[1-2]-ib").unwrap();
    assert_eq!(names.join(" "), "c08 c09 c10 c7 gpu1 r1n1-ib r1n2-ib r2n1-ib r2n2-ib");
}

#[test]
fn bad_or_huge_host_lists_are_refused_unexpanded() {
    for (list, cause) in [
        ("n[1-999999999]", "100,000 nodes"),
        ("n[1-1000]m[1-1000]", "100,000 nodes"),
        ("n[0-18446744073709551615]", "100,000 nodes"),
        ("n[5-1]", "rising"),
        ("n[1-2", "closing"),
        ("n1-2]", "opening"),
    ] {
        assert!(hostlist::expand(list).unwrap_err().contains(cause), "{list}");
    }
}

#[test]
fn compressed_host_lists_expand_to_the_same_names() {
    assert_eq!(hostlist::compress(["c09", "c10", "c12", "login", "g1"]), "c[09-10,12],login,g1");
    let mut random = Random::new(2);
    for _ in 0..500 {
        let mut name = |_| {
            let (stem, width) = (*random.pick(&["c", "c", "gpu-1-", ""]), random.below(3) as usize);
            format!("{stem}{:0width$}{}", random.between(7, 12), random.pick(&["", "", "x"]))
        };
        let names: Vec<String> = (0..12).map(&mut name).collect();
        assert_eq!(hostlist::expand(&hostlist::compress(names.iter().map(String::as_str))).unwrap(), names);
    }
}

#[test]
fn words_count_list_and_suggest() {
    assert_eq!([words::count(1u32, "node"), words::count(1200u32, "node")], ["1 node", "1,200 nodes"]);
    assert_eq!(words::list(&["a".into(), "b".into(), "c".into()], "or"), "a, b or c");
    assert_eq!(words::closest("Partiton", ["account", "partition"]), Some("partition"));
    assert_eq!(words::closest("gpu", ["account", "partition"]), None);
    assert_eq!(Version::parse("22.05.8").unwrap().to_string(), "22.05");
}

/// Links name practice queues by seed.
#[test]
fn the_random_sequence_never_changes() {
    assert_eq!(Random::new(0).below(u64::MAX), 0xe220_a839_7b1d_cdaf);
}
