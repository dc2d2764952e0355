//! Whips, groups and relations against their definitions, and against the published values.

use std::collections::BTreeSet;
use std::time::Duration;

use fearless_simd::Level;

use super::check::check;
use super::fields::Fields;
use super::tests::VARIABLES;
use super::*;
use crate::grid::{Candidate, Candidates, Outline};
use crate::patterns::{Defined, Kind, Sought, Written};
use crate::solve::{Unique, unique};
use crate::testing;
use crate::verify::path::{is_group, kills, members};

/// Every chain that the definitions allow, tried one variable after another.
struct Plain {
    rules: Rules,
    /// Each variable's candidates, and whether it is a relation.
    variables: Vec<(Vec<Candidate>, bool)>,
}

impl Plain {
    fn new(position: &Position, rules: Rules, relations: &[Candidates]) -> Self {
        let own = VARIABLES.iter().map(|&variable| (members(position, variable), false));
        let related = relations.iter().filter(|_| rules.relation).map(|each| (each.iter().collect(), true));
        Self { rules, variables: own.chain(related).filter(|(own, _)| !own.is_empty()).collect() }
    }

    /// Whether the target and right objects so far lead on to a chain, with at most `room` more variables.
    fn goes_on(
        &self,
        objects: &[Vec<Candidate>],
        lefts: &[Candidate],
        has_relation: bool,
        room: usize,
    ) -> bool {
        let is_alive = |objects: &[Vec<Candidate>], each| !objects.iter().any(|object| kills(object, each));
        self.variables.iter().filter(|(_, is_relation)| room > 0 && !(has_relation && *is_relation)).any(
            |(own, is_relation)| {
                let (is_relation, before) = (*is_relation, &objects[objects.len() - 1]);
                let can_be_left =
                    |each: &&Candidate| kills(before, **each) && (is_relation || !lefts.contains(each));
                if self.rules.whip && !own.iter().any(|each| can_be_left(&each)) {
                    return false;
                }
                let alive: Vec<Candidate> =
                    own.iter().copied().filter(|&each| is_alive(objects, each)).collect();
                let has_relation = has_relation || is_relation;
                if alive.is_empty() {
                    let is_double = is_relation
                        && objects.len() > 1
                        && own.iter().any(|&each| is_alive(&objects[1..], each));
                    return has_relation == self.rules.relation && room > usize::from(is_double);
                }
                let is_right = alive.len() == 1 || (self.rules.groups && !is_relation && is_group(&alive));
                if !is_right || objects.contains(&alive) || alive.len() == own.len() {
                    return false;
                }
                let next = |lefts: &[Candidate]| {
                    self.goes_on(
                        &[objects, std::slice::from_ref(&alive)].concat(),
                        lefts,
                        has_relation,
                        room - 1,
                    )
                };
                if self.rules.whip && !is_relation {
                    own.iter().filter(can_be_left).any(|&left| next(&[lefts, &[left]].concat()))
                } else {
                    next(lefts)
                }
            },
        )
    }
}

/// Some relations that hold, for each has a candidate of the solution.
fn random_relations(position: &Position, solution: &Puzzle, random: &mut fastrand::Rng) -> Vec<Candidates> {
    let is_true = |each: &Candidate| solution.get(each.cell) == Some(each.digit);
    let (truths, others): (Vec<_>, Vec<_>) = position.candidates().iter().partition(is_true);
    // More than one word of them, and few that are small.
    let sizes = [1, 2, 2].into_iter().chain([3, 4].into_iter().cycle().take(70));
    let relation = |size| {
        let near = random.usize(..others.len() - 12);
        let mut guardians: Candidates =
            random.choose_multiple(others[near..near + 12].iter().copied(), size).into_iter().collect();
        guardians.insert(truths[random.usize(..truths.len())]);
        guardians
    };
    sizes.map(relation).collect()
}

/// Takes shortest chains of up to `longest` while there are any, each of which must be the one that the
/// definition gives, and returns their lengths.
fn compare(unique: &Unique, rules: Rules, longest: usize, level: Level) -> BTreeSet<usize> {
    let (mut position, mut random, mut lengths) =
        (unique.position().clone(), fastrand::Rng::with_seed(5), BTreeSet::new());
    let fields = Fields::new(&position, &Morph::IDENTITY, rules.groups);
    let order = fields.candidates.clone();
    let mut engine = engine::new(level, fields, unique.solution(), Limits::default());
    while position.candidates().len() > 60 {
        let relations = if rules.relation {
            random_relations(&position, unique.solution(), &mut random)
        } else {
            Vec::new()
        };
        engine.relate(&mut relations.iter().copied().enumerate());
        // Groups rely on there being no whip of length 1.
        let first = engine.chain(Rules { whip: true, groups: false, relation: false }, 1);
        let chain = first.clone().or_else(|| (1..=longest).find_map(|length| engine.chain(rules, length)));
        let first_target = |most_guardians: usize, length| {
            let relations =
                Vec::from_iter(relations.iter().copied().filter(|each| each.len() <= most_guardians));
            let plain = Plain::new(&position, rules, &relations);
            let mut targets = order.iter().copied().filter(|&target| position.candidates().contains(target));
            targets.find(|&target| plain.goes_on(&[vec![target]], &[], false, length))
        };
        let Some(mut step) = chain.map(Step::Chain) else { break };
        let (length, target) = (step.length(), step.eliminations());
        if first.is_none() {
            let guardians = step.rests_on().map(|used| relations[*used].len());
            assert_eq!(
                first_target(guardians.unwrap_or(0), length),
                target.iter().next(),
                "{step:?} {position}"
            );
            assert_eq!(first_target(usize::MAX, length - 1), None, "{step:?} {position}");
            assert_eq!(
                guardians.and_then(|count| first_target(count - 1, length)),
                None,
                "{step:?} {position}"
            );
            lengths.insert(length);
        }
        engine.remove(&target);
        position.eliminate(&target);
        position = after_singles(&position).unwrap();
    }
    lengths
}

#[test]
fn the_shortest_chain_of_each_kind_is_that_of_the_definition() {
    let kinds = [
        (false, true, false),
        (true, false, false),
        (true, true, false),
        (true, false, true),
        (true, true, true),
    ];
    let hard = testing::examples(1).nth(4).unwrap();
    let puzzles: Vec<Unique> = testing::unsolved_puzzles(6).take(4).chain([hard]).collect();
    for rules in kinds.map(|(whip, groups, relation)| Rules { whip, groups, relation }) {
        let longest = if rules.whip && !rules.relation { 7 } else { 4 };
        let each = puzzles.iter().zip([Level::new(), Level::baseline()].into_iter().cycle());
        let lengths: BTreeSet<usize> =
            each.flat_map(|(unique, level)| compare(unique, rules, longest, level)).collect();
        assert!(lengths.len() >= longest - 2, "{rules} {lengths:?}");
    }
}

/// These are the puzzles in which the rules of whips matter most.
#[test]
#[ignore = "a long check"]
fn the_whips_of_public_puzzles_are_those_of_the_definition() {
    for (row, groups) in
        public_rows("rated/whips-differ.tsv").iter().step_by(25).zip([false, true].into_iter().cycle())
    {
        compare(
            &unique(&row[..81].parse().unwrap()).unwrap(),
            Rules { whip: true, groups, relation: false },
            7,
            Level::new(),
        );
    }
}

/// Puzzles of our own whose tridagons do not solve them at once.
fn with_tridagons() -> impl Iterator<Item = Unique> {
    include_str!("../../../../examples/tridagons.txt")
        .lines()
        .map(|line| unique(&line.parse().unwrap()).unwrap())
}

fn rate(scale: &Scale, unique: &Unique, morph: Morph) -> Rated {
    let [puzzle, solution] = [unique.puzzle(), unique.solution()].map(|grid| morph.puzzle(grid));
    scale.rate(&Position::new(&puzzle), &solution, Limits::default())
}

/// The path, once it has been checked, and found to have the rating that a morph has.
fn checked_path(scale: &Scale, unique: &Unique, seed: u64) -> Path {
    let position = Position::new(unique.puzzle());
    let path = scale.path(&position, unique.solution(), Limits::default());
    check(&position, scale, &path);
    assert_eq!(rate(scale, unique, Morph::random(seed)), path.rating, "{} {scale:?}", unique.puzzle());
    path
}

#[test]
fn every_path_passes_the_check_and_has_the_rating_of_any_morph() {
    let tridagon = Outline::of_cells("r1c14 r25c25 r3c36 r4c16 r6c34".parse().unwrap());
    let lacking = Written { max_missing: Some(2), ..Written::new("lacking", Kind::Impossible, 3, tridagon) };
    let others = [
        Sought::default(),
        Sought { cyclic: true, ..Sought::default() },
        Sought { defined: Some(Defined::of_written(&[lacking]).unwrap()), ..Sought::default() },
        Sought { all: Some(1), ..Sought::default() },
    ];
    let levels =
        others.iter().flat_map(|others| Scale::levels(false, others)).chain(Scale::levels(true, &others[0]));
    let scales: Vec<Scale> = levels.chain(Scale::WHIPS).chain([Scale::B]).collect();
    let mut met = BTreeSet::new();
    for (seed, unique) in (0..).zip(testing::unsolved_puzzles(2).take(12).chain(with_tridagons())) {
        for step in scales.iter().flat_map(|scale| checked_path(scale, &unique, seed).steps) {
            met.insert(serde_json::to_value(step).unwrap()["technique"].as_str().unwrap().to_owned());
        }
        let position = Position::new(unique.puzzle());
        let together = Scale::rate_all(&Scale::WHIPS, &position, unique.solution(), &Limits::default());
        assert_eq!(together, Scale::WHIPS.map(|scale| rate(&scale, &unique, Morph::IDENTITY)));
    }
    let kinds = "braid finned-fish g-braid g-whip guardians hidden-subset naked-subset or-g-whip or-whip pattern single split whip";
    assert!(kinds.split(' ').all(|kind| met.contains(kind)), "{met:?}");
}

#[test]
fn the_check_refuses_a_whip_that_breaks_a_rule() {
    let unique = testing::unsolved_puzzles(2)
        .find(|each| rate(&Scale::W, each, Morph::IDENTITY) == Ok(Some(4)))
        .unwrap();
    let faults: [fn(&mut Chain); 5] = [
        |chain| chain.length -= 1,
        |chain| chain.links.swap(0, 1),
        |chain| chain.left = chain.links[0].left,
        |chain| chain.empty = chain.links[0].variable,
        |chain| chain.target = chain.links[0].left.unwrap(),
    ];
    for fault in faults {
        let mut path = checked_path(&Scale::W, &unique, 0);
        let Some(Step::Chain(chain)) = path.steps.iter_mut().max_by_key(|step| step.length()) else {
            panic!()
        };
        fault(chain);
        assert!(
            std::panic::catch_unwind(|| check(&Position::new(unique.puzzle()), &Scale::W, &path)).is_err()
        );
    }
}

#[test]
fn past_a_limit_there_is_no_level() {
    let [scale, _] = Scale::levels(false, &Sought::default());
    let unique = with_tridagons()
        .find(|each| rate(&scale, each, Morph::IDENTITY).is_ok_and(|level| level > Some(3)))
        .unwrap();
    let within = |limits| scale.rate(unique.position(), unique.solution(), limits);
    assert_eq!(within(Limits { longest: 3, ..Limits::default() }), Err(Unrated::TooLong(3)));
    let control = Control::default().within(Some(Duration::ZERO));
    assert_eq!(within(Limits { control, ..Limits::default() }), Err(Unrated::OutOfTime));
}

/// Checks the path of each row that has a value, and gives the share of those that equal it. None may be higher.
fn share_equal(rows: &[String], column: usize, scale: &Scale) -> f64 {
    let (mut equal, mut all) = (0, 0);
    for (seed, row) in (0..).zip(rows) {
        let fields: Vec<&str> = row.split('\t').collect();
        let Ok(published) = fields[column].parse::<usize>() else { continue };
        // Berthier writes 99 for a level over 8.
        let own = checked_path(scale, &unique(&fields[0].parse().unwrap()).unwrap(), seed)
            .rating
            .unwrap()
            .unwrap_or(99);
        assert!(own <= published, "{scale:?} is {own} for {row}");
        (equal, all) = (equal + u32::from(own == published), all + 1);
    }
    f64::from(equal) / f64::from(all)
}

fn public_rows(name: &str) -> Vec<String> {
    testing::public_list(name).lines().skip(1).map(Into::into).collect()
}

#[test]
#[ignore = "a long check"]
fn public_ratings_by_whips_are_met_and_their_paths_pass_the_check() {
    let (puzzles, values) =
        (testing::public_list("rated/controlled-bias.txt"), public_rows("rated/controlled-bias.whips.tsv"));
    let ordinary =
        puzzles.lines().zip(values).map(|(line, values)| format!("{}\t{values}", &line[..81])).collect();
    for (rows, least) in [(ordinary, 0.999), (public_rows("rated/whips-differ.tsv"), 0.95)] {
        assert!(share_equal(&rows, 1, &Scale::W) >= least && share_equal(&rows, 2, &Scale::GW) >= least);
        assert!(share_equal(&rows, 4, &Scale::GB) >= 1.0);
    }
}

#[test]
#[ignore = "a long check"]
fn public_levels_are_met_and_their_paths_pass_the_check() {
    let rows = public_rows("rated/te3-mith-1000.ork.tsv");
    let [[tridagon, impossible], [with_groups, _]] =
        [false, true].map(|groups| Scale::levels(groups, &Sought::default()));
    assert!(share_equal(&rows, 1, &tridagon) >= 0.97 && share_equal(&rows, 2, &with_groups) >= 0.97);
    assert!(share_equal(&rows, 3, &impossible) >= 0.93);
}
