//! The two deepest levels of nesting, against the closures, which they do not use.

use super::branch::{Blank, Branch, Cause, Limit};
use super::inner::{Inner, Rule};
use super::net::Literal;
use super::tests::{steps, walk};
use super::*;
use crate::grid::{Candidates, Position};
use crate::solve::solutions;
use crate::techniques::Technique;
use crate::verify::path::Replay;

/// What singles leave of `alive`, and what dynamic forcing chains of a level then remove at once.
fn forced(net: &Net<4>, source: &State<4>, level: usize, alive: Bits<4>) -> Bits<4> {
    let mut closures = Closures::new(net, source);
    closures.update(net, level, alive);
    let either_way = alive.iter().map(|id| {
        let mut without = source.clone();
        Closures::new(net, source).narrow(net, level, &mut without, alive - net.only[id], true);
        closures.alive(level, id) | without.alive
    });
    let left_by_any =
        |cases: Bits<4>| cases.iter().fold(Bits::NONE, |left, id| left | closures.alive(level, id));
    let open = net.members.iter().filter(|members| members.meets(source.alive));
    let by_cases = open.map(|&members| left_by_any(members & alive));
    either_way.chain(by_cases).fold(alive, |left, more| left & more)
}

/// What is left once those chains remove nothing more. After a contradiction, nothing.
fn settled(net: &Net<4>, source: &State<4>, level: usize, mut alive: Bits<4>) -> Bits<4> {
    loop {
        match forced(net, source, level, alive) {
            left if left == alive || left.is_empty() => return left,
            left => alive = left,
        }
    }
}

/// A position that needs nested dynamic chains. Nothing less applies there without an assumption.
fn deep_position() -> Position {
    let mut path = walk(6, 0).into_iter();
    path.rfind(|(_, step)| step.technique == Technique::NestedDynamic).unwrap().0
}

struct Bench {
    net: Box<Net<4>>,
    source: State<4>,
    branch: Branch<4>,
    inner: Box<Inner<4>>,
}

impl Bench {
    fn new() -> Self {
        let marked = MarkedPosition::new(&deep_position());
        let net = Net::new(&marked);
        Self {
            source: net.state(&marked),
            net,
            branch: Branch::new(),
            inner: Inner::new(&Control::default()),
        }
    }

    /// What a branch leaves, and what the closures of the level that it nests leave.
    fn follow(&mut self, level: usize, nested: usize, assumption: Literal) -> [Bits<4>; 2] {
        let Self { net, source, branch, inner } = self;
        branch.follow(
            net,
            (source, &Blank::new(source)),
            Mode::Dynamic(level),
            assumption,
            Some(inner),
            Limit::NONE,
        );
        let gone = if assumption.on { net.rivals[assumption.id] } else { net.only[assumption.id] };
        let left = if branch.clash.is_some() { Bits::NONE } else { source.alive - branch.off };
        [left, settled(net, source, nested, source.alive - gone)]
    }

    /// The last branch's false nodes that a technique gave, each with its premises.
    fn given_by(&self, wanted: Technique) -> impl Iterator<Item = (Id, Bits<4>)> {
        let branch = &self.branch;
        branch.nested.iter().filter_map(move |id| {
            match branch.causes[usize::from(branch.node(Literal::off(id)).cause)] {
                Cause::Inner { technique, premises, .. } if technique == wanted => {
                    Some((id, branch.premises[usize::from(premises)]))
                }
                _ => None,
            }
        })
    }
}

#[test]
fn nested_dynamic_chains_reach_what_the_closures_do_and_list_all_their_premises() {
    let mut bench = Bench::new();
    let (alive, mut nested) = (bench.source.alive, 0);
    for assumption in alive.iter().step_by(8).flat_map(|id| [Literal::on(id), Literal::off(id)]) {
        let [left, closed] = bench.follow(4, 0, assumption);
        assert_eq!(left, closed, "{assumption:?}");
        for (id, premises) in bench.given_by(Technique::DynamicForcing).step_by(5) {
            assert!(!forced(&bench.net, &bench.source, 0, alive - premises).has(id), "{assumption:?}");
            nested += 1;
        }
    }
    assert!(nested > 20, "{nested}");
}

#[test]
fn chains_nested_twice_reach_what_the_closures_do_but_for_findings_without_parents() {
    let mut bench = Bench::new();
    let (mut further, mut short) = (0, 0);
    for assumption in bench.source.alive.iter().step_by(36).map(Literal::off) {
        let [once, _] = bench.follow(4, 0, assumption);
        let [left, closed] = bench.follow(5, 2, assumption);
        assert!((closed - left).is_empty() && (left - once).is_empty(), "{assumption:?}");
        if left != once {
            assert!(bench.given_by(Technique::NestedChains).next().is_some(), "{assumption:?}");
            further += 1;
        }
        if left != closed {
            let Bench { net, source, branch, inner } = &mut bench;
            let state = source.without(net, branch.off);
            let found = inner.deductions(net, source, &state, Rule::Forcing(Mode::Dynamic(2)));
            assert!(!found.is_empty() && found.iter().all(|each| !each.support.meets(branch.off)));
            short += 1;
        }
    }
    assert!(further > 1 && short > 0, "{further} {short}");
}

#[test]
fn nested_chains_that_are_remembered_are_those_that_a_fresh_search_finds() {
    let (mut kept, mut fresh, mut nested) = (Bench::new(), Branch::new(), 0);
    let Bench { net, source, branch, inner } = &mut kept;
    let (start, assumptions) = ((&*source, &Blank::new(source)), source.alive);
    for (level, id) in
        [2, 3, 4, 3].into_iter().flat_map(|level| assumptions.iter().step_by(5).map(move |id| (level, id)))
    {
        let (mode, assumption) = (Mode::Dynamic(level), Literal::on(id));
        branch.follow(net, start, mode, assumption, Some(inner), Limit::NONE);
        fresh.follow(net, start, mode, assumption, Some(&mut Inner::new(&Control::default())), Limit::NONE);
        let [one, other] =
            [&*branch, &fresh].map(|each| (each.on, each.off, each.nested, each.premises.clone()));
        assert_eq!(one, other, "{level} {assumption:?}");
        nested += usize::from(!fresh.nested.is_empty());
    }
    assert!(nested > 20, "{nested}");
}

#[test]
#[ignore = "a long check"]
fn steps_nested_twice_are_true_and_prove_more() {
    let position = deep_position();
    let truth: Candidates = solutions(&position, 1).examples[0].unwrap().givens().collect();
    let (marked, mut chains) = (MarkedPosition::new(&position), Chains::new(&Control::default()));
    let [once, twice] =
        [4, 5].map(|level| steps(|found| chains.forcing(&marked, Mode::Dynamic(level), Want::Each, found)));
    for step in &twice {
        assert!((step.eliminations & truth).is_empty() && (step.placements - truth).is_empty(), "{step:?}");
        let shown = step.chains.iter().map(|chain| chain.inferences.len() as u32).sum();
        assert!(step.rating >= Technique::NestedTwice.rating().plus(length::tenths(shown)), "{step:?}");
        assert_eq!(Replay::of_marks(&position, None).check(step), Ok(()));
    }
    let [once, twice]: [Candidates; 2] =
        [once, twice].map(|steps| steps.iter().map(|step| step.eliminations).collect());
    assert!((once - twice).is_empty() && twice != once);
}
