//! The patterns and chains that a dynamic branch may use when singles give nothing more.

use super::bits::Bits;
use super::branch::{Cause, Mode};
use super::forcing::{Forcing, Kind};
use super::links::Base;
use super::memo::Memo;
use super::net::{Literal, Net, State};
use super::simple::SimpleChains;
use super::{Outlook, Want};
use crate::Control;
use crate::techniques::marked::{Marks, size};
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

impl Rule {
    /// The one that finds a nested step of this technique.
    pub fn of(technique: Technique) -> Self {
        use Technique::*;
        match technique {
            Pointing | Claiming => Self::Locked,
            HiddenPair => Self::HiddenPair,
            NakedPair => Self::NakedPair,
            XWing => Self::XWing,
            CellForcing | HouseForcing => Self::Forcing(Mode::Static),
            DynamicForcing => Self::Forcing(Mode::Dynamic(0)),
            NestedChains => Self::Forcing(Mode::Dynamic(2)),
            _ => Self::Simple,
        }
    }

    /// Its patterns. A rule of chains has none.
    #[inline(always)]
    pub fn locks(
        self,
        source: &Marks,
        marks: &Marks,
        mut found: impl FnMut(Technique, Lock) -> Flow,
    ) -> Flow {
        match self {
            Self::Locked => {
                locked::each(marks, |crossing, digit| found(crossing.technique(), crossing.lock(digit)))
            }
            Self::HiddenPair => subsets::each_hidden(marks, 2, |pair| {
                // In a house with four open cells the other two are a naked pair, and are left to that rule.
                let open = source.of_house(pair.house).iter().fold(0, |open, places| open | places);
                if size(open) > 4 {
                    found(Technique::HiddenPair, pair.hidden_lock())
                } else {
                    Flow::Continue(())
                }
            }),
            Self::NakedPair => {
                subsets::each_naked(marks, 2, |pair| found(Technique::NakedPair, pair.naked_lock()))
            }
            Self::XWing => fish::each(marks, 2, |lock, _| found(Technique::XWing, lock)),
            Self::Simple | Self::Forcing(_) => Flow::Continue(()),
        }
    }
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

impl<const W: usize> Deduction<W> {
    /// What a pattern gives, if anything.
    #[inline(always)]
    pub fn of_lock(net: &Net<W>, state: &State<W>, technique: Technique, lock: &Lock) -> Option<Self> {
        let (base, cover) = (net.within_any(&lock.base), net.within_any(&lock.cover));
        let (removes, support) = ((cover - base) & state.alive, base - cover);
        (!removes.is_empty()).then_some(Self { technique, removes, support, weight: 0, signature: 0 })
    }
}

pub(super) struct Inner<const W: usize> {
    pub control: Control,
    pub simple: SimpleChains<W>,
    pub forcing: Option<Box<Forcing<W>>>,
    /// Of the position in which the branch began.
    base: Option<Box<Base<W>>>,
    found: Vec<Deduction<W>>,
    queue: Vec<Literal>,
    /// For each rule of chains: those depend on nothing but the candidates left.
    memos: [Memo<Box<[Deduction<W>]>, W>; 4],
    /// How often chains were searched for.
    searches: u64,
}

#[inline(always)]
fn mix(hash: u64, value: usize) -> u64 {
    (hash.rotate_left(26) ^ (value as u64 + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// So many rules come before those of chains.
pub(super) const PATTERNS: usize = 4;
/// A search for chains takes about as long as so many branches.
const SEARCH_WORK: u64 = 10;
const END_OF_CHAIN: usize = 1 << 16;

impl<const W: usize> Inner<W> {
    #[inline(never)]
    pub fn new(control: &Control) -> Box<Self> {
        Box::new(Self {
            control: control.clone(),
            simple: SimpleChains::new(),
            forcing: None,
            base: None,
            found: Vec::new(),
            queue: Vec::new(),
            memos: std::array::from_fn(|_| Memo::new()),
            searches: 0,
        })
    }

    /// See [`Chains::work`](super::Chains::work).
    pub fn work(&self) -> u64 {
        SEARCH_WORK * self.searches + self.forcing.as_ref().map_or(0, |forcing| forcing.work())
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
        if let Rule::Simple | Rule::Forcing(_) = rule {
            return self.chains(net, source, state, rule);
        }
        let _ = rule.locks(&source.marks, &state.marks, |technique, lock| {
            self.found.extend(Deduction::of_lock(net, state, technique, &lock));
            Flow::Continue(())
        });
        &self.found
    }

    fn chains(&mut self, net: &Net<W>, source: &State<W>, state: &State<W>, rule: Rule) -> &[Deduction<W>] {
        let kind = match rule {
            Rule::Forcing(Mode::Static) => 1,
            Rule::Forcing(Mode::Dynamic(0)) => 2,
            Rule::Forcing(_) => 3,
            _ => 0,
        };
        if self.memos[kind].get(state.alive).is_none() {
            self.searches += 1;
            if kind < 2 && self.base.as_ref().is_none_or(|base| base.alive != source.alive) {
                self.base = Some(self.simple.links.base(net, source));
            }
            match rule {
                Rule::Forcing(mode) => self.forcing_chains(net, state, mode),
                _ => self.simple_chains(net, state),
            }
            self.memos[kind].insert(state.alive, self.found[..].into());
        }
        self.memos[kind].get(state.alive).map_or(&[], |found| found)
    }

    fn simple_chains(&mut self, net: &Net<W>, state: &State<W>) {
        self.simple.search(net, state, self.base.as_deref(), Want::Each);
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
                self.simple.links.oppose_all(net, state, self.base.as_deref());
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
