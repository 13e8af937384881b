use crate::awkward_text;
use jobsmith::store::{Draft, Source, link};
use jobsmith::units::Random;

#[test]
fn a_link_is_read_as_mail_delivers_it() {
    let bytes: Vec<u8> = (0..=255).collect();
    let fragment = link::fragment(&bytes);
    let (start, end) = fragment.split_at(70);
    for delivered in [fragment.clone(), format!("{fragment})."), format!("{start}%20%0A{end}%3E")] {
        assert_eq!(link::deflated(&delivered), Some(Ok(bytes.clone())), "{delivered}");
    }
}

#[test]
fn other_fragments_are_no_links() {
    for fragment in ["", "#", "#lessons", "#view=queue", "#v=1"] {
        assert_eq!(link::deflated(fragment), None, "{fragment}");
    }
}

#[test]
fn a_newer_or_damaged_link_is_named_as_such() {
    assert!(link::deflated("#v2=AAAA").unwrap().unwrap_err().contains("newer"));
    assert_eq!(link::deflated("#v1=A"), Some(Err(link::DAMAGED.into())));
    assert_eq!(link::open(&[0xff]), Err(link::DAMAGED.into()));
}

#[test]
fn a_link_cannot_pass_for_the_users_own_work() {
    let sent = Draft { lesson: Some(Source::Own("lesson".into())), ..Draft::new(Source::Own("profile".into())) };
    let opened = link::open(sent.write().as_bytes()).unwrap();
    assert_eq!(opened.cluster, Source::Linked("profile".into()));
    assert_eq!(opened.lesson, Some(Source::Linked("lesson".into())));
    assert!(opened.unread && opened.draws_on_a_link());
}

#[test]
fn a_spoilt_link_is_refused_or_marked_unread() {
    let sample = include_bytes!("samples/draft-1.toml");
    for seed in 0..2000 {
        let random = &mut Random::new(seed);
        let at = random.below(sample.len() as u64) as usize;
        let spoilt = [&sample[..at], awkward_text(random).as_bytes(), &sample[at + 1..]].concat();
        assert!(link::open(&spoilt).map_or_else(|error| !error.is_empty(), |draft| draft.unread), "seed {seed}");
    }
}

#[test]
fn a_qr_code_is_made_only_where_it_fits() {
    assert_eq!(link::qr_code(&"x".repeat(2953)).map(|(side, _)| side), Some(177));
    assert_eq!(link::qr_code(&"x".repeat(2954)), None);
}

#[test]
fn a_review_counts_only_if_it_showed_all_that_the_link_could_add() {
    let draft = Draft { script: "#SBATCH -n 4\nsrun ./solver\n".into(), ..Draft::new(Source::Site("g2".into())) };
    assert!(draft.is_all_in("# Tasks\n#SBATCH -n 4  # four\nsrun ./solver\n"));
    assert!(!draft.is_all_in("sbatch job.sh"));
    assert!(!Draft { cluster: Source::Linked("profile".into()), ..draft.clone() }.is_all_in(&draft.script));
}
