use crate::awkward_text;
use jobsmith::cluster::{Load, User};
use jobsmith::store::{Bundle, Draft, QueueChoice, Source};
use jobsmith::units::Random;

const DRAFT: &str = include_str!("samples/draft-1.toml");

fn error(text: &str) -> String {
    Draft::read("draft", text).unwrap_err()
}

#[test]
fn the_stored_draft_is_read_and_written_alike() {
    let draft = Draft {
        script: "#!/bin/bash\n#SBATCH --job-name=\"naïve run\"\n#SBATCH --ntasks=4\nsrun ./solver\n".into(),
        cluster: Source::Site("workshop".into()),
        user: User { name: "ada".into(), groups: vec!["physics".into()] },
        queue: QueueChoice::Practice(Load::Busy),
        seed: 7,
        pins: vec!["nodes".into()],
        lesson: Some(Source::Own("format = 1\n".into())),
        unread: false,
    };
    assert_eq!(Draft::read("draft", DRAFT).as_ref(), Ok(&draft));
    assert_eq!(draft.write(), DRAFT);
}

#[test]
fn the_stored_bundle_is_read_and_written_alike() {
    let text = include_str!("samples/bundle-1.toml");
    let bundle = Bundle::read(text).unwrap();
    assert_eq!(Draft::read("draft", &bundle.draft), Ok(Draft::new(Source::Site("workshop".into()))));
    assert_eq!(bundle.shelves[0], [("Our lab".into(), "format = 1\nname = \"Our lab\"\n".into())]);
    assert_eq!(bundle.shelves[1][0].0, "First job");
    assert_eq!(bundle.write(), text);
}

#[test]
fn any_draft_survives_being_stored() {
    for seed in 0..500 {
        let random = &mut Random::new(seed);
        let mut text = || awkward_text(random);
        let sources = [Source::Site("g2".into()), Source::Own(text().into()), Source::Linked(text().into())];
        let queues = [QueueChoice::Live, QueueChoice::Snapshot(text().into()), QueueChoice::Practice(Load::Empty)];
        let draft = Draft {
            script: text(),
            user: User { name: text(), groups: vec![text(), text()] },
            pins: vec![text()],
            cluster: random.pick(&sources).clone(),
            lesson: random.chance(50).then(|| random.pick(&sources).clone()),
            queue: random.pick(&queues).clone(),
            seed: random.between(0, u32::MAX - 1),
            unread: random.chance(50),
        };
        assert_eq!(Draft::read("draft", &draft.write()), Ok(draft), "seed {seed}");
    }
}

#[test]
fn a_draft_that_cannot_be_read_says_why() {
    assert!(error(&DRAFT.replace("format = 1\ns", "format = 2\ns")).contains("newer Jobsmith"));
    assert!(error(&DRAFT.replace("busy", "frantic")).contains("no such queue"));
    assert!(error(&DRAFT.replace("seed = 7", "seed = 99999999999")).contains("whole number"));
    assert!(error(&DRAFT.replace("workshop", "../../uploads/x")).contains("not a path"));
    assert_eq!(error("format = 1\n"), "draft names no cluster");
}
