use super::*;
use crate::techniques::Group;
use crate::testing;
use crate::verify::path::Replay;

fn holds(start: &Start, steps: &[Step]) -> bool {
    let mut replay = Replay::of_marks(start.position(), start.givens());
    steps.iter().all(|step| replay.make(step).is_ok()) && replay.position().open().is_empty()
}

fn with_chains(ladder: &Ladder) -> impl Iterator<Item = (Start, Path)> {
    let with_path = |start: Start| (start.clone(), ladder.path(&start));
    testing::unsolved_puzzles(6)
        .map(|unique| Start::new(&unique))
        .map(with_path)
        .filter(|(_, path)| path.hard_steps > 2)
}

#[test]
fn a_short_path_holds_is_no_harder_and_needs_every_step() {
    let (ladder, mut counts) = (Ladder::extended().with(Group::EXOTIC), [0, 0]);
    for (start, usual) in with_chains(&ladder).take(5) {
        let short = ladder.short_path(&start, Shortening::default(), &Control::default());
        assert!(holds(&start, &short.steps) && short.ratings.er <= usual.ratings.er);
        assert!(cost(&short.steps) <= cost(&usual.steps));
        for place in 0..short.steps.len() {
            assert!(!holds(&start, &[&short.steps[..place], &short.steps[place + 1..]].concat()), "{place}");
        }
        counts = [counts[0] + short.hard_steps, counts[1] + usual.hard_steps];
    }
    assert!(5 * counts[0] <= 3 * counts[1], "{counts:?}");
}

#[test]
fn a_seed_gives_one_path_and_harder_steps_may_shorten_it() {
    let ladder = Ladder::extended();
    let (start, usual) =
        with_chains(&ladder).find(|(_, path)| path.hard_steps > 6 && path.ratings.er < Rating(75)).unwrap();
    let short =
        |allow| ladder.short_path(&start, Shortening { allow, seed: 3, effort: 1 }, &Control::default());
    let (one, freer) = (short(None), short(Some(Rating(90))));
    assert_eq!(one.steps, short(None).steps);
    assert!(holds(&start, &freer.steps) && freer.hard_steps < one.hard_steps);
    assert!(usual.ratings.er < freer.ratings.er && freer.ratings.er <= Rating(90));
}
