//! The patterns and chains that a dynamic branch may use when singles give nothing more.

use super::bits::Bits;
use super::branch::{Cause, Mode};
use super::forcing::{Forcing, Kind};
use super::memo::Memo;
use super::net::{Literal, Net, State};
use super::simple::SimpleChains;
use super::{Outlook, Want};
use crate::Control;
use crate::techniques::marked::size;
use crate::techniques::sets::Lock;
use crate::techniques::{Flow, Technique, fish, locked, subsets};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    Locked,
    HiddenPair,
    NakedPair,
    XWing,
    Simple,
    Forcing(Mode),
}

#[derive(Clone, Copy)]
pub(super) struct Deduction<const W: usize> {
    pub technique: Technique,
    pub removes: Bits<W>,
    /// Those of these candidates that are false in the branch are its premises.
    pub support: Bits<W>,
    /// The nodes of a chain. A pattern has none.
    pub weight: u32,
    /// A hash of a chain's nodes, for a chain that is used twice counts once.
    pub signature: u64,
}

pub(super) struct Inner<const W: usize> {
    pub control: Control,
    simple: SimpleChains<W>,
    forcing: Option<Box<Forcing<W>>>,
    found: Vec<Deduction<W>>,
    queue: Vec<Literal>,
    /// For each rule of chains: those depend on nothing but the candidates left.
    memos: [Memo<Box<[Deduction<W>]>, W>; 4],
}

#[inline(always)]
fn mix(hash: u64, value: usize) -> u64 {
    (hash.rotate_left(26) ^ (value as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

const END_OF_CHAIN: usize = 1 << 16;

impl<const W: usize> Inner<W> {
    pub fn new(control: &Control) -> Box<Self> {
        Box::new(Self {
            control: control.clone(),
            simple: SimpleChains::new(),
            forcing: None,
            found: Vec::new(),
            queue: Vec::new(),
            memos: std::array::from_fn(|_| Memo::new()),
        })
    }

    pub fn rules(level: usize) -> &'static [Rule] {
        use Rule::*;
        const PLAIN: [Rule; 6] = [Locked, HiddenPair, NakedPair, XWing, Simple, Forcing(Mode::Static)];
        const DEEP: [Rule; 6] =
            [Locked, HiddenPair, NakedPair, XWing, Forcing(Mode::Dynamic(0)), Forcing(Mode::Dynamic(2))];
        if level < 4 { &PLAIN[..3 + level] } else { &DEEP[..1 + level] }
    }

    /// All that a rule finds, in order.
    pub fn deductions(
        &mut self,
        net: &Net<W>,
        source: &State<W>,
        state: &State<W>,
        rule: Rule,
    ) -> &[Deduction<W>] {
        self.found.clear();
        let mut pattern = |technique, lock: Lock| {
            let (base, cover) = (net.within_any(&lock.base), net.within_any(&lock.cover));
            let (removes, support) = ((cover - base) & state.alive, base - cover);
            if !removes.is_empty() {
                self.found.push(Deduction { technique, removes, support, weight: 0, signature: 0 });
            }
            Flow::Continue(())
        };
        let _ = match rule {
            Rule::Locked => locked::each(&state.marks, |crossing, digit| {
                pattern(crossing.technique(), crossing.lock(digit))
            }),
            Rule::HiddenPair => subsets::each_hidden(&state.marks, 2, |pair| {
                // In a house with four open cells the other two are a naked pair, and are left to that rule.
                let open = source.marks.of_house(pair.house).iter().fold(0, |open, places| open | places);
                if size(open) > 4 {
                    pattern(Technique::HiddenPair, pair.hidden_lock())
                } else {
                    Flow::Continue(())
                }
            }),
            Rule::NakedPair => {
                subsets::each_naked(&state.marks, 2, |pair| pattern(Technique::NakedPair, pair.naked_lock()))
            }
            Rule::XWing => fish::each(&state.marks, 2, |lock, _| pattern(Technique::XWing, lock)),
            Rule::Simple | Rule::Forcing(_) => return self.chains(net, state, rule),
        };
        &self.found
    }

    fn chains(&mut self, net: &Net<W>, state: &State<W>, rule: Rule) -> &[Deduction<W>] {
        let kind = match rule {
            Rule::Forcing(Mode::Static) => 1,
            Rule::Forcing(Mode::Dynamic(0)) => 2,
            Rule::Forcing(_) => 3,
            _ => 0,
        };
        if self.memos[kind].get(state.alive).is_none() {
            match rule {
                Rule::Forcing(mode) => self.forcing_chains(net, state, mode),
                _ => self.simple_chains(net, state),
            }
            self.memos[kind].insert(state.alive, self.found[..].into());
        }
        self.memos[kind].get(state.alive).map_or(&[], |found| found)
    }

    fn simple_chains(&mut self, net: &Net<W>, state: &State<W>) {
        self.simple.search(net, state, Want::Each);
        for chain in &self.simple.found {
            let (mut support, mut signature) = (Bits::NONE, mix(0, chain.start.index()));
            let mut from = chain.start.id;
            for hop in self.simple.path(chain) {
                support |= net.within(hop.set);
                // A cycle is also read backwards, and then its weak links count as if they were strong.
                if chain.is_cycle() {
                    support |= net.within(net.shared_set(from, hop.off));
                }
                (from, signature) =
                    (hop.on, mix(signature, usize::from(hop.off) << 16 | usize::from(hop.on)));
            }
            let (technique, removes) = (chain.technique, chain.removes);
            self.found.push(Deduction { technique, removes, support, weight: chain.nodes, signature });
        }
    }

    fn forcing_chains(&mut self, net: &Net<W>, state: &State<W>, mode: Mode) {
        let forcing = self.forcing.get_or_insert_with(|| Forcing::new(&self.control));
        let outlook = match mode {
            Mode::Static => {
                self.simple.links.gather(net, state);
                self.simple.links.close(net, false, state.alive);
                Outlook::Opposed(&self.simple.links)
            }
            _ => Outlook::Unknown,
        };
        forcing.search(net, state, mode, outlook, Want::Each);
        let mut removed = Bits::NONE;
        for proof in &forcing.found {
            let removes = net.removed_by(proof.conclusion, state.alive);
            if (removes - removed).is_empty() {
                continue;
            }
            removed |= removes;
            let mut support = match proof.kind {
                Kind::Cases(set) => net.within(set),
                _ => Bits::NONE,
            };
            let mut signature = 0;
            for (branch, end, end_node) in forcing.ends(net, state, proof) {
                // The nodes, breadth first from the end.
                let mut seen = [Bits::<W>::NONE; 2];
                self.queue.clear();
                self.queue.push(end);
                let mut next = 0;
                while let Some(&literal) = self.queue.get(next) {
                    let node = if next == 0 { end_node } else { branch.node(literal) };
                    if let (true, Cause::Last { set, .. }) =
                        (literal.on, branch.causes[usize::from(node.cause)])
                    {
                        support |= net.within(set);
                    }
                    signature = mix(signature, literal.index());
                    branch.parents(net, state.alive, literal, node, |parent| {
                        let seen = &mut seen[usize::from(parent.on)];
                        if !seen.meets(net.only[parent.id]) {
                            *seen |= net.only[parent.id];
                            self.queue.push(parent);
                        }
                    });
                    next += 1;
                }
                signature = mix(signature, END_OF_CHAIN);
            }
            self.found.push(Deduction {
                technique: proof.technique(mode),
                removes,
                support,
                weight: proof.nodes,
                signature,
            });
        }
    }
}
