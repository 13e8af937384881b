//! Files as people save them, and input that cannot be used.

use super::{BUSY, Run, SMALL, check, jobsmith, read, scratch, script};

#[track_caller]
fn is_unusable(run: &Run, message: &str) {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.contains(message), "{}", run.stderr);
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_wrong_name_gets_a_suggestion() {
    is_unusable(&check("-n1", &["--cluster", "torhc"]), "no cluster or file named torhc. Did you mean torch?");
    is_unusable(&check("-n1", &["--cluster", "g2", "--queue", "full"]), "one of empty, quiet, typical, busy");
    is_unusable(&jobsmith(&["check", "missing.sh", "--cluster", "g2"], b""), "Cannot read the script missing.sh");
    is_unusable(&check("-n1", &["--cluster", "g2", "--run-time", "soon"]), "Enter a time, such as 90 min");
    is_unusable(&check("-n1", &["--cluster", "-"]), "Only one file can come from standard input");
}

#[test]
fn a_broken_file_names_its_fault() {
    let profile = scratch("broken.toml", read(SMALL).replace("sockets", "socket").as_bytes());
    is_unusable(&check("-n1", &["--cluster", &profile]), "sockets");
    let capture = scratch("not-a-capture.txt", b"Welcome to the cluster\n");
    is_unusable(&check("-n1", &["--cluster", &capture]), "not-a-capture.txt: ");
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    for (name, megabytes, arguments, message) in [
        ("huge.sh", 4, ["check", "FILE", "--cluster", "g2"], "larger than the limit of 4 MB"),
        ("huge.txt", 256, ["check", "-", "--cluster", "FILE"], "larger than the limit of 256 MB"),
    ] {
        let path = scratch(name, b"");
        std::fs::File::create(&path).unwrap().set_len((megabytes << 20) + 1).unwrap();
        is_unusable(&jobsmith(&arguments.map(|word| if word == "FILE" { &path } else { word }), b""), message);
        std::fs::remove_file(path).unwrap();
    }
    is_unusable(&jobsmith(&["check", "-", "--cluster", "g2"], &vec![b'#'; (4 << 20) + 1]), "limit of 4 MB");
}

#[test]
fn a_cluster_reads_the_same_however_it_was_saved() {
    for (name, source) in [("profile.txt", SMALL), ("capture.txt", BUSY)] {
        let outcome = |bytes: &[u8]| check("-t8:00:00", &["--cluster", &scratch(name, bytes), "--json"]).stdout;
        let (text, windows) = (read(source), read(source).replace('\n', "\r\n"));
        let clean = outcome(text.as_bytes());
        assert!(clean.contains("\"time_limit_minutes\": 480"), "{clean}");
        assert_eq!(outcome(format!("\u{feff}{windows}").as_bytes()), clean);
        assert_eq!(outcome(&utf16(&windows)), clean);
    }
}

#[test]
fn a_script_with_a_byte_order_mark_is_refused_as_sbatch_would() {
    for bytes in [format!("\u{feff}{}", script("-n4")).into_bytes(), utf16(&script("-n4"))] {
        let run = jobsmith(&["check", "-", "--cluster", SMALL], &bytes);
        assert_eq!(run.status, 1);
        assert!(run.stdout.contains("[byte-order-mark]") && run.stdout.contains("4 tasks × 1 CPU"), "{}", run.stdout);
    }
}

#[test]
fn a_snapshot_gives_the_forecast_of_its_capture_and_its_age() {
    let snapshot = scratch("queue.txt", jobsmith(&["snapshot", BUSY], b"").stdout.as_bytes());
    for queue in [BUSY, &snapshot] {
        let report = check("-t8:00:00", &["--cluster", SMALL, "--queue", queue]).stdout;
        assert!(report.contains("Starts in about 3 h on") && report.contains("The queue was saved"), "{report}");
    }
}

#[test]
fn a_script_cannot_steer_the_terminal() {
    let run = check("--partition=\u{1b}[2J\u{7}", &["--cluster", SMALL]);
    assert!(run.status == 1 && !run.stdout.contains(|c: char| c.is_control() && c != '\n'), "{:?}", run.stdout);
}
