//! The nested steps of a step that is written out. A branch keeps only their effects, so they are found again.

use super::bits::{Bits, Id};
use super::explain;
use super::inner::{Deduction, Inner, Rule};
use super::net::{Net, State};
use crate::Control;
use crate::grid::Candidates;
use crate::techniques::marked::constraint;
use crate::techniques::sets::{Lock, houses};
use crate::techniques::step::Why;
use crate::techniques::{Chain, Flow, Hint, Step, Technique};
use crate::words::listed;

const FOUND_AGAIN: &str = "the same candidates give the same nested steps";

pub(super) struct Nested<'a, const W: usize> {
    pub net: &'a Net<W>,
    /// Where the outer step is made.
    pub source: &'a State<W>,
    /// The candidates on whose absence the steps so far may rest.
    pub support: Bits<W>,
    steps: Vec<Step>,
    /// The last search for chains: its candidates, its rule, and the search as it ended.
    last: Option<(Bits<W>, Rule, Box<Inner<W>>)>,
}

impl<'a, const W: usize> Nested<'a, W> {
    pub fn new(net: &'a Net<W>, source: &'a State<W>) -> Self {
        Self { net, source, support: Bits::NONE, steps: Vec::new(), last: None }
    }

    /// The place of the step that removes `id` once `gone` are gone, and those of them that it needs.
    pub fn add(&mut self, technique: Technique, signature: u64, gone: Bits<W>, id: Id) -> (usize, Bits<W>) {
        let (state, rule) = (self.source.without(self.net, gone), Rule::of(technique));
        let is_it = |each: &Deduction<W>| {
            (each.technique, each.signature) == (technique, signature)
                && each.removes.has(id)
                && each.support.meets(gone)
        };
        let (mut step, support) = match rule {
            Rule::Simple | Rule::Forcing(_) => self.chain(&state, rule, is_it),
            _ => self.pattern(&state, rule, is_it),
        };
        self.support |= support;
        // Only what the chains use of its eliminations is kept.
        step.eliminations = Candidates::default();
        let is_same = |known: &Step| Step { eliminations: step.eliminations, ..known.clone() } == step;
        let place = self.steps.iter().position(is_same).unwrap_or(self.steps.len());
        self.steps.extend((place == self.steps.len()).then_some(step));
        if self.steps[place].placements.is_empty() {
            self.steps[place].eliminations.insert(self.net.candidate(id));
        }
        (place, support & gone)
    }

    /// The steps, numbered anew as the chains come to them.
    pub fn in_order_of_use(self, chains: &mut [Chain]) -> Vec<Step> {
        let mut order = Vec::new();
        for place in
            chains.iter_mut().flat_map(|chain| &mut chain.inferences).flat_map(|node| &mut node.nested)
        {
            let new = order.iter().position(|old| old == place).unwrap_or(order.len());
            order.extend((new == order.len()).then_some(*place));
            *place = new;
        }
        order.into_iter().map(|place| self.steps[place].clone()).collect()
    }

    fn pattern(
        &mut self,
        state: &State<W>,
        rule: Rule,
        is_it: impl Fn(&Deduction<W>) -> bool,
    ) -> (Step, Bits<W>) {
        let (net, mut found) = (self.net, None);
        let _ = rule.locks(&self.source.marks, &state.marks, |technique, lock| {
            found = Deduction::of_lock(net, state, technique, &lock).filter(&is_it).map(|own| (own, lock));
            if found.is_some() { Flow::Break(()) } else { Flow::Continue(()) }
        });
        let (deduction, Lock { base, cover }) = found.expect(FOUND_AGAIN);
        // An outer step that put one of its candidates back would make it another pattern.
        self.support |= net.within_any(&base);
        let why = || {
            let [own, other] =
                [&base, &cover].map(|sets| listed(sets.iter().map(|&set| constraint(set)), "and"));
            let candidates = net.named(net.within_any(&base) & net.within_any(&cover) & self.source.alive);
            Why::new(candidates, houses(&base) | houses(&cover), format!("All of {own} lies in {other}."))
        };
        (Hint::removing(deduction.technique, net.named(deduction.removes), &why).step(), deduction.support)
    }

    fn chain(
        &mut self,
        state: &State<W>,
        rule: Rule,
        is_it: impl Fn(&Deduction<W>) -> bool,
    ) -> (Step, Bits<W>) {
        // A search that answers from its memo would not end with its chains at hand.
        let kept = self.last.take().filter(|last| (last.0, last.1) == (state.alive, rule));
        let fresh = || (state.alive, rule, Inner::new(&Control::default()));
        let (net, (_, _, inner)) = (self.net, self.last.insert(kept.unwrap_or_else(fresh)));
        let mut all = inner.deductions(net, self.source, state, rule).iter().copied().enumerate();
        let (place, deduction) = all.find(|(_, each)| is_it(each)).expect(FOUND_AGAIN);
        let (Rule::Forcing(mode), Some(search)) = (rule, &inner.forcing) else {
            let chain = &inner.simple.found[place];
            let why = || explain::simple(net, &inner.simple, chain);
            return (explain::simple_hint(net, chain, &why).step(), deduction.support);
        };
        let mut proofs = search.found.iter();
        let proof = proofs.find(|each| net.removed_by(each.conclusion, state.alive) == deduction.removes);
        let proof = proof.expect(FOUND_AGAIN);
        // Sudoku Explainer leaves out what the innermost steps need, but a proof cannot.
        let (why, innermost) = explain::forcing(net, state, search, proof);
        (explain::forcing_hint(net, mode, proof, &|| why.clone()).step(), deduction.support | innermost)
    }
}
