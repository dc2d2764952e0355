//! The fast searches against plain ones, which follow `docs/scales.md` word for word.

use std::collections::{HashSet, VecDeque};

use super::*;
use crate::grid::{Candidate, Candidates, Constraint, Morph, Position, Puzzle};
use crate::rate::{Ladder, Start};
use crate::solve::unique;
use crate::techniques::{Group, Step, Technique};

/// elev-91, by eleven.
const HARD: &str = "1......8...71....6.9.....5...56....7..17.4..5......34.57.2.............2..2.61...";

/// The positions of a path, each with its step. The puzzle is a morph with some digits added.
pub(super) fn walk(seed: u64, added: usize) -> Vec<(Position, Step)> {
    let mut puzzle = Morph::random(seed).puzzle(&HARD.parse::<Puzzle>().unwrap());
    let solution = *unique(&puzzle).unwrap().solution();
    let spare = solution.givens().filter(|given| puzzle.get(given.cell).is_none());
    for given in fastrand::Rng::with_seed(seed).choose_multiple(spare, added) {
        puzzle.set(given.cell, Some(given.digit));
    }
    let start = Start::new(&unique(&puzzle).unwrap());
    let mut position = start.position().clone();
    let before = |step: Step| {
        let before = position.clone();
        step.apply(&mut position);
        (before, step)
    };
    Ladder::explainer().steps(&start).map(before).collect()
}

type Fact = (Candidate, bool);

#[derive(Clone)]
struct Node {
    fact: Fact,
    parents: Vec<Fact>,
}

/// Cell, box, row, column.
fn around(candidate: Candidate, one_digit: bool) -> impl Iterator<Item = Candidates> {
    let [cell, row, column, block] = Constraint::around(candidate).map(Constraint::candidates);
    [cell, block, row, column].into_iter().skip(one_digit.into())
}

/// The nodes in the order found. After a contradiction the last is the opposite of an earlier one.
fn branch(all: Candidates, assumption: Fact, dynamic: bool, one_digit: bool) -> (Vec<Node>, bool) {
    let (mut left, mut nodes) = (all, vec![Node { fact: assumption, parents: Vec::new() }]);
    let mut waiting = [VecDeque::new(), VecDeque::new()];
    waiting[usize::from(!assumption.1)].push_back(assumption);
    while let Some(fact @ (candidate, holds)) = waiting.iter_mut().find_map(VecDeque::pop_front) {
        let own: Candidates = [candidate].into_iter().collect();
        for set in around(candidate, one_digit) {
            let others = (set & left) - own;
            for other in others.iter().filter(|_| holds || others.len() == 1) {
                let gone = ((set & all) - left).iter().map(|gone| (gone, false)).filter(|_| !holds);
                let node = Node { fact: (other, !holds), parents: gone.chain([fact]).collect() };
                if nodes.iter().any(|known| known.fact == (other, holds)) {
                    nodes.push(node);
                    return (nodes, true);
                } else if nodes.iter().all(|known| known.fact != node.fact) {
                    waiting[usize::from(holds)].push_back(node.fact);
                    nodes.push(node);
                }
            }
        }
        if dynamic && !holds {
            left = left - own;
        }
    }
    (nodes, false)
}

fn lineage(nodes: &[Node], end: Fact) -> usize {
    let (mut seen, mut waiting) = (HashSet::new(), vec![end]);
    while let Some(fact) = waiting.pop() {
        if seen.insert(fact) {
            waiting.extend(&nodes.iter().find(|node| node.fact == fact).unwrap().parents);
        }
    }
    seen.len()
}

/// The length and the conclusion of the best forcing chains that nest nothing.
fn plain_forcing(position: &Position, mode: Mode) -> Option<(usize, Fact)> {
    let all = position.candidates();
    let follow = |fact| branch(all, fact, mode != Mode::Static, mode == Mode::Nishio);
    let mut proofs = Vec::new();
    for candidate in all.iter() {
        for holds in [true, false].into_iter().filter(|_| mode != Mode::Static) {
            if let (nodes, true) = follow((candidate, holds)) {
                let torn = nodes.last().unwrap().fact.0;
                proofs.push((
                    lineage(&nodes, (torn, true)) + lineage(&nodes, (torn, false)),
                    3,
                    (candidate, !holds),
                ));
            }
        }
        let size = position.digits(candidate.cell).len();
        let mut choices = Vec::new();
        if mode == Mode::Dynamic(0) && size > 2 {
            choices.push((0, vec![(candidate, true), (candidate, false)]));
        }
        for (index, set) in around(candidate, false).enumerate() {
            let cases: Vec<Fact> = (set & all).iter().map(|case| (case, true)).collect();
            if cases[0].0 == candidate && (mode == Mode::Dynamic(0) || mode == Mode::Static && size > 2) {
                choices.push((1 + index.min(1), cases));
            }
        }
        for (kind, cases) in choices {
            let whole = |(mut nodes, broken): (Vec<Node>, bool)| {
                nodes.truncate(nodes.len() - usize::from(broken));
                nodes
            };
            let branches: Vec<_> = cases.into_iter().map(follow).map(whole).collect();
            let mut agreed: Vec<Fact> = branches[0].iter().map(|node| node.fact).collect();
            agreed.retain(|&fact| branches.iter().all(|nodes| nodes.iter().any(|node| node.fact == fact)));
            agreed.sort_by_key(|fact| !fact.1);
            proofs.extend(
                agreed
                    .iter()
                    .map(|&fact| (branches.iter().map(|nodes| lineage(nodes, fact)).sum(), kind, fact)),
            );
        }
    }
    proofs.into_iter().min_by_key(|&(length, kind, _)| (length, kind)).map(|(length, _, fact)| (length, fact))
}

/// The nodes of the first shortest simple chain from a fact to its opposite.
fn plain_chain(all: Candidates, start: Fact, one_digit: bool) -> Option<Vec<Fact>> {
    let (mut seen, mut waiting) = (HashSet::from([start]), VecDeque::from([vec![start]]));
    while let Some(nodes) = waiting.pop_front() {
        let (candidate, holds) = nodes[nodes.len() - 1];
        if (candidate, !holds) == start {
            return Some(nodes);
        }
        for set in around(candidate, one_digit).map(|set| set & all).filter(|set| holds || set.len() == 2) {
            let next = set.iter().filter(|&other| other != candidate).map(|other| (other, !holds));
            waiting.extend(next.filter(|&fact| seen.insert(fact)).map(|fact| [&nodes[..], &[fact]].concat()));
        }
    }
    None
}

pub(super) fn steps(search: impl FnOnce(Found<'_>) -> Flow) -> Vec<Step> {
    let mut steps = Vec::new();
    let _ = search(&mut |hint| {
        steps.push(hint.step());
        Flow::Continue(())
    });
    steps
}

fn positions_for_chains(seed: u64, every: usize) -> impl Iterator<Item = Position> {
    let hard = |(_, step): &(Position, Step)| step.technique.group() >= Group::Chains;
    walk(seed, 2).into_iter().filter(hard).map(|(position, _)| position).step_by(every)
}

#[test]
fn forcing_chains_are_the_plain_search_s_best() {
    let mut found = [0; 3];
    for position in (0..3).flat_map(|seed| positions_for_chains(seed, 9)) {
        let (marked, mut chains) = (MarkedPosition::new(&position), Chains::new(&Control::default()));
        for (index, mode) in [Mode::Nishio, Mode::Static, Mode::Dynamic(0)].into_iter().enumerate() {
            let fast = steps(|found| chains.forcing(&marked, mode, Want::Best, found)).pop().map(|step| {
                let length = step.chains.iter().map(|chain| chain.inferences.len()).sum();
                (
                    length,
                    (
                        (step.placements | step.eliminations).iter().next().unwrap(),
                        !step.placements.is_empty(),
                    ),
                )
            });
            assert_eq!(fast, plain_forcing(&position, mode), "{position}");
            found[index] += usize::from(fast.is_some());
        }
    }
    assert!(found.iter().all(|&count| count > 0), "{found:?}");
}

#[test]
fn simple_chains_remove_all_that_the_plain_search_does_and_none_is_longer() {
    let mut removed = 0;
    for position in (3..6).flat_map(|seed| positions_for_chains(seed, 2)) {
        let (all, marked) = (position.candidates(), MarkedPosition::new(&position));
        let fast = steps(|found| Chains::new(&Control::default()).simple(&marked, Want::Each, found));
        assert_eq!(
            steps(|found| Chains::new(&Control::default()).simple(&marked, Want::Best, found)).first(),
            fast.first()
        );
        for candidate in all.iter() {
            let plain =
                [(Technique::XChain, true), (Technique::MixedChain, false)].map(|(technique, one_digit)| {
                    let nodes = plain_chain(all, (candidate, true), one_digit)?;
                    Some(technique.rating().plus(length::tenths(nodes.len() as u32)))
                });
            let removes = |step: &&Step| {
                step.eliminations.contains(candidate)
                    || step
                        .placements
                        .iter()
                        .any(|placed| placed.cell == candidate.cell && placed != candidate)
            };
            match (fast.iter().find(removes), plain.into_iter().flatten().min()) {
                (Some(step), Some(rating)) => assert!(step.rating <= rating, "{candidate} in {position}"),
                (fast, plain) => assert_eq!(fast.is_some(), plain.is_some(), "{candidate} in {position}"),
            }
            removed += usize::from(plain[1].is_some());
        }
        for step in
            fast.iter().filter(|step| matches!(step.technique, Technique::XChain | Technique::MixedChain))
        {
            let nodes = &step.chains[0].inferences;
            let plain =
                plain_chain(all, (nodes[0].candidate, nodes[0].holds), step.technique == Technique::XChain);
            assert_eq!(
                Some(nodes.iter().map(|node| (node.candidate, node.holds)).collect()),
                plain,
                "{position}"
            );
        }
    }
    assert!(removed > 50, "{removed}");
}

#[test]
fn looking_only_where_a_cycle_can_close_changes_no_step() {
    let mut cycles = 0;
    let ordinary = crate::testing::unsolved_puzzles(7).take(100).map(|unique| unique.position().clone());
    for position in positions_for_chains(3, 1).chain(ordinary) {
        let marked = MarkedPosition::new(&position);
        let [fast, plain] = [false, true].map(|tries_all| {
            let mut engine = Engine::<12>::new(&marked, &Control::default());
            engine.simple.tries_all = tries_all;
            let steps = steps(|found| engine.simple(&marked, Want::Each, found));
            cycles += engine.simple.found.iter().filter(|chain| chain.is_cycle()).count();
            steps
        });
        assert_eq!(fast, plain, "{position}");
    }
    assert!(cycles > 40, "{cycles}");
}

#[test]
fn starting_from_the_links_of_an_earlier_position_changes_no_opponent() {
    let path: Vec<_> = positions_for_chains(3, 2).map(|position| MarkedPosition::new(&position)).collect();
    let (net, mut fast, mut plain) = (Net::<4>::new(&path[0]), Links::new(), Links::new());
    for [earlier, later] in path.array_windows() {
        let (base, state) = (fast.base(&net, &net.state(earlier)), net.state(later));
        let removed = [fast.oppose_all(&net, &state, Some(&base)), plain.oppose_all(&net, &state, None)];
        assert_eq!(removed[0] & state.alive, removed[1] & state.alive, "{}", later.position());
        for id in state.alive.iter() {
            assert_eq!(
                fast.opposed[id] & state.alive,
                plain.opposed[id] & state.alive,
                "{}",
                later.position()
            );
        }
    }
    assert!(path.len() > 5, "{}", path.len());
}

/// What is left once singles and patterns refute no more, with each candidate tried anew.
fn plain_unrefuted(net: &Net<4>, mut state: State<4>) -> Bits<4> {
    loop {
        let refuted = |&id: &Id| {
            let mut left = state.clone();
            Closures::new(net, &state).narrow(net, 1, &mut left, state.alive - net.rivals[id], true);
            left.alive.is_empty()
        };
        match state.alive.iter().filter(refuted).fold(Bits::NONE, |all, id| all | net.only[id]) {
            gone if gone.is_empty() => return state.alive,
            gone => state = state.without(net, gone),
        }
    }
}

#[test]
fn refutations_kept_from_step_to_step_leave_what_fresh_ones_do() {
    let path = walk(6, 0);
    let hard = path.iter().filter(|(_, step)| step.technique.group() >= Group::Forcing);
    let path: Vec<_> = hard.step_by(12).map(|(position, _)| MarkedPosition::new(position)).collect();
    let (net, mut answers) = (Net::<4>::new(&path[0]), HashSet::new());
    let mut kept = Closures::new(&net, &net.state(&path[0]));
    for marked in &path {
        let state = net.state(marked);
        kept.update(&net, 1, net.possible(marked));
        let left = kept.unrefuted(&net, net.possible(marked)) & state.alive;
        assert_eq!(left, plain_unrefuted(&net, state), "{}", marked.position());
        answers.insert(left.len() as usize == marked.position().open().len());
    }
    assert_eq!(answers.len(), 2);
}

/// What singles, locked candidates and simple chains leave, the true candidates among it.
fn plain_closure(mut all: Candidates) -> Candidates {
    loop {
        let sets: HashSet<Candidates> =
            all.iter().flat_map(|each| around(each, false)).map(|set| set & all).collect();
        let stays = |&candidate: &Candidate| {
            let rivals =
                around(candidate, false).collect::<Candidates>() - Candidates::from_iter([candidate]);
            sets.iter().all(|&set| !(set - rivals).is_empty())
                && plain_chain(all, (candidate, true), false).is_none()
        };
        match all.iter().filter(stays).collect() {
            left if left == all => return all,
            left => all = left,
        }
    }
}

#[test]
fn simple_chains_kept_from_step_to_step_leave_what_the_plain_search_does() {
    let mut answers = HashSet::new();
    for seed in 3..6 {
        let path: Vec<Position> = positions_for_chains(seed, 3).collect();
        let Some(first) = path.first() else { continue };
        let mut engine = Engine::<4>::new(&MarkedPosition::new(first), &Control::default());
        for position in &path {
            let falls = engine.falls_to_simple_chains(&MarkedPosition::new(position));
            let left = engine.net.named(engine.chained.as_ref().unwrap().alive) & position.candidates();
            assert_eq!(left, plain_closure(position.candidates()), "{position}");
            assert_eq!(falls, left.len() == position.open().len(), "{position}");
            answers.insert(falls);
        }
    }
    assert_eq!(answers.len(), 2);
}

#[test]
fn what_is_kept_between_steps_changes_no_proof() {
    let path = walk(6, 0);
    let mut kept = Engine::<12>::new(&MarkedPosition::new(&path[0].0), &Control::default());
    let mut proofs = 0;
    for (position, _) in path.iter().filter(|(_, step)| step.technique.group() >= Group::Forcing).step_by(16)
    {
        let marked = MarkedPosition::new(position);
        for mode in [Mode::Nishio, Mode::Static].into_iter().chain((0..LEVELS).map(Mode::Dynamic)) {
            let _ = kept.forcing(&marked, mode, Want::Each, &mut |_| Flow::Break(()));
            let mut plain = Forcing::new(&Control::default());
            plain.search(&kept.net, &kept.net.state(&marked), mode, Outlook::Unknown, Want::Each);
            assert_eq!(kept.forcing.found, plain.found, "{position}");
            plain.search(&kept.net, &kept.net.state(&marked), mode, Outlook::Ignored, Want::Each);
            assert_eq!(kept.forcing.found, plain.found, "{position}");
            let _ = kept.forcing(&marked, mode, Want::Best, &mut |_| Flow::Break(()));
            assert_eq!(kept.forcing.found.first(), plain.found.first(), "{position}");
            proofs += plain.found.len();
        }
    }
    assert!(proofs > 100, "{proofs}");
}

#[test]
fn ending_branches_early_leaves_the_best_nested_proof() {
    let (path, mode, mut proofs) = (walk(6, 0), Mode::Dynamic(LEVELS), 0);
    for (position, _) in path.iter().filter(|(_, step)| step.technique.group() >= Group::Forcing).step_by(24)
    {
        let marked = MarkedPosition::new(position);
        let first = |want| {
            let mut engine = Engine::<4>::new(&marked, &Control::default());
            let _ = engine.forcing(&marked, mode, want, &mut |_| Flow::Break(()));
            engine.forcing.found.into_iter().next()
        };
        let best = first(Want::Best);
        assert_eq!(best, first(Want::Each), "{position}");
        proofs += usize::from(best.is_some());
    }
    assert!(proofs > 1, "{proofs}");
}

#[test]
fn each_inference_shown_follows_from_its_premises() {
    let mut checked = 0;
    for (position, step) in (7..9).flat_map(|seed| walk(seed, 1)) {
        for nodes in step.chains.iter().map(|chain| &chain.inferences) {
            for (place, node) in nodes.iter().enumerate().skip(1) {
                assert!(
                    !node.after.is_empty() && node.after.iter().all(|&earlier| earlier < place),
                    "{step:?}"
                );
                let with = |holds| {
                    node.after
                        .iter()
                        .map(|&earlier| &nodes[earlier])
                        .filter(move |premise| premise.holds == holds)
                };
                let [true_ones, false_ones]: [Candidates; 2] =
                    [true, false].map(|holds| with(holds).map(|premise| premise.candidate).collect());
                let follows = around(node.candidate, false).any(|set| match node.holds {
                    true => ((set & position.candidates()) - false_ones).iter().eq([node.candidate]),
                    false => (set & true_ones).iter().any(|rival| rival != node.candidate),
                });
                assert!(follows || node.by.is_some(), "{node:?} of {step:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}
