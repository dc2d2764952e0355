//! What follows from one assumption, and how, in Sudoku Explainer's order.
//!
//! True candidates are followed before false ones, each kind first come, first served. A literal
//! keeps the first reason found for it. The first contradiction ends the branch.

use super::bits::{Bits, ByCandidate, Id};
use super::inner::Inner;
use super::net::{Literal, Net, State};
use crate::techniques::Technique;
use crate::techniques::marked::{Marks, SETS, SetIndex};

/// How a search draws conclusions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Dynamic, within one digit.
    Nishio,
    /// By the links of the position as it stands.
    Static,
    /// Each false candidate is gone for the rest of the branch. The level says what may be nested.
    Dynamic(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Cause {
    Assumed,
    /// The candidate is the last in `set`, now that `trigger` is false.
    Last {
        id: Id,
        set: SetIndex,
        trigger: Id,
    },
    /// A pattern or a nested chain, which needs these candidates to be false.
    Inner {
        technique: Technique,
        premises: u16,
        weight: u32,
        signature: u64,
    },
}

/// A literal in a branch, with the number of its cause. A false one may have its true parent's.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub id: Id,
    pub cause: u16,
}

const UNKNOWN: u16 = u16::MAX;
const DEAD: u16 = UNKNOWN - 1;
/// Two spare marks for a constraint that has its true candidate, so that it never looks like a single.
const DECIDED: u16 = 3 << 14;

pub(super) struct Branch<const W: usize> {
    pub assumption: Literal,
    pub on: Bits<W>,
    pub off: Bits<W>,
    /// The false candidates that nested chains gave.
    pub nested: Bits<W>,
    /// The last literal found, if it contradicts an earlier one.
    pub clash: Option<(Literal, Node)>,
    /// Whether it left out a deduction that does not depend on the assumption.
    passed_over: bool,
    /// The marks of each constraint, less those followed as false, and with [`DECIDED`].
    marks: Marks,
    ons: ByCandidate<Node, W>,
    offs: ByCandidate<Node, W>,
    counts: [u16; 2],
    /// A candidate's place in `ons` or `offs`.
    pub places: ByCandidate<u16, W>,
    pub causes: Vec<Cause>,
    /// For each cause, all the candidates whose literals lead up to it.
    ancestors: Vec<Bits<W>>,
    pub premises: Vec<Bits<W>>,
    /// For each of those, how many candidates were false when its pattern or chain was found.
    moments: Vec<u16>,
}

/// The places of a branch that has not begun.
pub(super) fn blank<const W: usize>(alive: Bits<W>) -> ByCandidate<u16, W> {
    let mut places = ByCandidate::filled(DEAD);
    alive.iter().for_each(|id| places[id] = UNKNOWN);
    places
}

impl<const W: usize> Branch<W> {
    pub fn new() -> Self {
        Self {
            assumption: Literal::on(0),
            on: Bits::NONE,
            off: Bits::NONE,
            nested: Bits::NONE,
            clash: None,
            passed_over: false,
            marks: Marks([0; SETS]),
            ons: ByCandidate::filled(Node::default()),
            offs: ByCandidate::filled(Node::default()),
            counts: [0; 2],
            places: ByCandidate::filled(UNKNOWN),
            causes: Vec::new(),
            ancestors: Vec::new(),
            premises: Vec::new(),
            moments: Vec::new(),
        }
    }

    /// Whether it has drawn every conclusion that its rules allow.
    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        self.clash.is_none() && !self.passed_over
    }

    /// The node of a literal that the branch has reached.
    #[inline(always)]
    pub fn node(&self, Literal { id, on }: Literal) -> Node {
        if on { self.ons[self.places[id]] } else { self.offs[self.places[id]] }
    }

    /// The candidates of the literals that lead up to a node.
    #[inline(always)]
    pub fn before(&self, node: Node) -> Bits<W> {
        self.ancestors[usize::from(node.cause)]
    }

    /// How many literals lead up to a node, itself included.
    #[inline(always)]
    pub fn length(&self, net: &Net<W>, literal: Literal, node: Node) -> u32 {
        match self.clash {
            // Its opposite may be among them, under the same number.
            Some((clash, _)) if clash == literal => self.before(node).len() + 1,
            _ => (self.before(node) | net.only[node.id]).len(),
        }
    }

    #[inline(always)]
    fn add_cause(&mut self, cause: Cause, ancestors: Bits<W>) -> u16 {
        self.causes.push(cause);
        self.ancestors.push(ancestors);
        self.causes.len() as u16 - 1
    }

    #[inline(always)]
    fn add(&mut self, net: &Net<W>, on: bool, node: Node) {
        let (nodes, set) = if on { (&mut self.ons, &mut self.on) } else { (&mut self.offs, &mut self.off) };
        let count = &mut self.counts[usize::from(!on)];
        nodes[*count] = node;
        *set |= net.only[node.id];
        self.places[node.id] = *count;
        *count += 1;
        if on {
            net.sets[node.id].into_iter().for_each(|set| self.marks.0[usize::from(set)] |= DECIDED);
        }
    }

    /// These false candidates and all that leads up to them.
    #[inline(always)]
    fn lineage(&self, offs: Bits<W>) -> Bits<W> {
        offs.iter().fold(offs, |all, id| all | self.before(self.node(Literal::off(id))))
    }

    #[inline(always)]
    pub fn follow(
        &mut self,
        net: &Net<W>,
        (source, blank): (&State<W>, &ByCandidate<u16, W>),
        mode: Mode,
        assumption: Literal,
        mut inner: Option<&mut Inner<W>>,
    ) {
        (self.on, self.off, self.nested) = (Bits::NONE, Bits::NONE, Bits::NONE);
        (self.assumption, self.clash, self.passed_over, self.counts) = (assumption, None, false, [0; 2]);
        self.places.clone_from(blank);
        self.marks.clone_from(&source.marks);
        self.causes.clear();
        self.ancestors.clear();
        self.premises.clear();
        self.moments.clear();
        let cause = self.add_cause(Cause::Assumed, net.only[assumption.id]);
        self.add(net, assumption.on, Node { id: assumption.id, cause });
        let (mut ons_done, mut offs_done) = (0, 0);
        while self.clash.is_none() {
            if ons_done < self.counts[0] {
                self.follow_true(net, source, mode, self.ons[ons_done]);
                ons_done += 1;
            } else if offs_done < self.counts[1] {
                self.follow_false(net, source, mode, self.offs[offs_done].id);
                offs_done += 1;
            } else {
                let (Some(inner), Mode::Dynamic(level)) = (inner.as_deref_mut(), mode) else { return };
                let marks = Marks(self.marks.0.map(|marks| marks & !DECIDED));
                let state = State { alive: source.alive - self.off, marks };
                self.follow_inner(net, source, &state, level, inner);
                if offs_done == self.counts[1] {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    fn follow_true(&mut self, net: &Net<W>, source: &State<W>, mode: Mode, Node { id, cause }: Node) {
        let rivals = if mode == Mode::Nishio { net.house_rivals[id] } else { net.rivals[id] };
        let in_order = net.rivals_in_order(id, mode == Mode::Nishio);
        if rivals.meets(self.on) {
            for &rival in in_order {
                if self.on.has(rival) {
                    self.clash = Some((Literal::off(rival), Node { id: rival, cause }));
                    return;
                } else if self.places[rival] == UNKNOWN {
                    self.add(net, false, Node { id: rival, cause });
                }
            }
        }
        // Whether a rival is new is a toss-up, so this loop does not branch on it.
        let mut count = self.counts[1];
        for &rival in in_order {
            let place = self.places[rival];
            self.offs[count] = Node { id: rival, cause };
            self.places[rival] = std::hint::select_unpredictable(place == UNKNOWN, count, place);
            count += u16::from(place == UNKNOWN);
        }
        self.counts[1] = count;
        self.off |= rivals & source.alive;
    }

    #[inline(always)]
    fn follow_false(&mut self, net: &Net<W>, source: &State<W>, mode: Mode, trigger: Id) {
        let (sets, mut left, mut singles) = (net.sets[trigger], [0; 4], 0_u32);
        for kind in 0..4 {
            let marks = &mut self.marks.0[usize::from(sets[kind])];
            left[kind] = *marks & !net.marks[trigger][kind];
            if mode != Mode::Static {
                *marks = left[kind];
            }
            singles |= u32::from(left[kind].is_power_of_two()) << kind;
        }
        singles &= !u32::from(mode == Mode::Nishio);
        while singles != 0 {
            let kind = singles.trailing_zeros() as usize % 4;
            singles &= singles - 1;
            let (set, id) = (sets[kind], net.first(sets[kind], left[kind]));
            if self.on.has(id) {
                continue;
            }
            let before = self.lineage((net.within(set) & source.alive) - net.only[id]);
            if self.off.has(id) {
                let cause = self.add_cause(Cause::Last { id, set, trigger }, before);
                self.clash = Some((Literal::on(id), Node { id, cause }));
                return;
            }
            let cause = self.add_cause(Cause::Last { id, set, trigger }, before | net.only[id]);
            self.add(net, true, Node { id, cause });
        }
    }

    /// Takes all the deductions of the first technique that has any that depend on the assumption.
    #[inline(always)]
    fn follow_inner(
        &mut self,
        net: &Net<W>,
        source: &State<W>,
        state: &State<W>,
        level: usize,
        inner: &mut Inner<W>,
    ) {
        let (gone, count) = (self.off, self.counts[1]);
        for &rule in Inner::<W>::rules(level) {
            for deduction in inner.deductions(net, source, state, rule) {
                let (premises, removes) = (deduction.support & gone, deduction.removes - self.off - self.on);
                self.passed_over |= premises.is_empty();
                if premises.is_empty() || removes.is_empty() {
                    continue;
                }
                let (technique, weight, signature) =
                    (deduction.technique, deduction.weight, deduction.signature);
                let cause =
                    Cause::Inner { technique, premises: self.premises.len() as u16, weight, signature };
                self.premises.push(premises);
                self.moments.push(count);
                let cause = self.add_cause(cause, self.lineage(premises));
                removes.iter().for_each(|id| self.add(net, false, Node { id, cause }));
                if weight > 0 {
                    self.nested |= removes;
                }
            }
            if self.counts[1] > count {
                return;
            }
        }
    }

    /// The candidates that were false when the pattern or chain with these premises was found.
    pub fn gone_before(&self, net: &Net<W>, premises: u16) -> Bits<W> {
        (0..self.moments[usize::from(premises)])
            .fold(Bits::NONE, |gone, at| gone | net.only[self.offs[at].id])
    }

    /// Hands on the literals that a node follows from directly, the one that set it off first.
    #[inline(always)]
    pub fn parents(
        &self,
        net: &Net<W>,
        alive: Bits<W>,
        literal: Literal,
        node: Node,
        mut each: impl FnMut(Literal),
    ) {
        match self.causes[usize::from(node.cause)] {
            Cause::Assumed if literal == self.assumption => {}
            Cause::Assumed => each(self.assumption),
            Cause::Last { id, .. } if !literal.on => each(Literal::on(id)),
            Cause::Last { id, set, trigger } => {
                each(Literal::off(trigger));
                ((net.within(set) & alive) - net.only[id] - net.only[trigger])
                    .iter()
                    .map(Literal::off)
                    .for_each(each);
            }
            Cause::Inner { premises, .. } => {
                self.premises[usize::from(premises)].iter().map(Literal::off).for_each(each)
            }
        }
    }
}
