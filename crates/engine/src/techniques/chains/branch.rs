//! What follows from one assumption, and how, in Sudoku Explainer's order.
//!
//! True candidates are followed before false ones, each kind first come, first served. A literal
//! keeps the first reason found for it. The first contradiction ends the branch.

use super::bits::{Bits, ByCandidate, Id};
use super::inner::{Inner, PATTERNS};
use super::net::{Literal, Net, State};
use crate::techniques::Technique;
use crate::techniques::marked::{Marks, SETS, SetIndex, size};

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

/// What lets a branch end before it has run out.
#[derive(Clone, Copy)]
pub(super) struct Limit<const W: usize> {
    /// No literal is of use that takes more nodes.
    pub nodes: u32,
    /// It can make nothing else false.
    pub reach: Bits<W>,
}

#[cfg(test)]
impl<const W: usize> Limit<W> {
    pub const NONE: Self = Self { nodes: u32::MAX, reach: Bits([u64::MAX; W]) };
}

/// The fewest nodes of a nested chain, and one for what it gives.
const SHORTEST_CHAIN: u32 = 5;

const UNKNOWN: u16 = u16::MAX;
const DEAD: u16 = UNKNOWN - 1;
/// For each constraint the marks that have not been followed as false, and above them their number
/// less two. So a tally is negative once just one is left.
type Tallies = [i16; SETS];
const ONE: i16 = 1 << 9;
const MARKS: i16 = ONE - 1;
/// A count for a constraint that has its true candidate, so high that it never looks like a single.
const DECIDED: i16 = 16 * ONE;

pub(super) struct Branch<const W: usize> {
    pub assumption: Literal,
    pub on: Bits<W>,
    pub off: Bits<W>,
    /// The false candidates that nested chains gave.
    pub nested: Bits<W>,
    /// The last literal found, if it contradicts an earlier one.
    pub clash: Option<(Literal, Node)>,
    /// Whether it left out a deduction: one that does not depend on the assumption, or is too long.
    passed_over: bool,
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
    /// How many candidates were false when all the rules were last tried.
    all_tried: u16,
    /// Room for the signatures of nested chains.
    counted: Vec<u64>,
}

/// What the branches of one position begin with.
pub(super) struct Blank<const W: usize> {
    places: ByCandidate<u16, W>,
    tallies: Tallies,
}

impl<const W: usize> Blank<W> {
    pub fn new(state: &State<W>) -> Self {
        let mut blank = Self { places: ByCandidate::filled(DEAD), tallies: [0; SETS] };
        state.alive.iter().for_each(|id| blank.places[id] = UNKNOWN);
        for (tally, &marks) in blank.tallies.iter_mut().zip(&state.marks.0) {
            *tally = marks as i16 + (size(marks) as i16 - 2) * ONE;
        }
        blank
    }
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
            ons: ByCandidate::filled(Node::default()),
            offs: ByCandidate::filled(Node::default()),
            counts: [0; 2],
            places: ByCandidate::filled(UNKNOWN),
            causes: Vec::with_capacity(32),
            ancestors: Vec::with_capacity(32),
            premises: Vec::new(),
            moments: Vec::new(),
            all_tried: 0,
            counted: Vec::new(),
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
    }

    #[inline(always)]
    fn decide(net: &Net<W>, tallies: &mut Tallies, id: Id) {
        for set in net.sets[id] {
            tallies[usize::from(set)] = tallies[usize::from(set)] & MARKS | DECIDED;
        }
    }

    /// These false candidates and all that leads up to them.
    #[inline(always)]
    fn lineage(&self, offs: Bits<W>) -> Bits<W> {
        offs.iter().fold(offs, |all, id| all | self.before(self.node(Literal::off(id))))
    }

    /// Adds the nodes of the nested chains that gave any of `offs`, but for those already in `counted`.
    /// Once that is above `limit`, it may leave the rest out.
    #[inline(always)]
    pub fn with_nested(&self, mut nodes: u32, offs: Bits<W>, counted: &mut Vec<u64>, limit: u32) -> u32 {
        for id in (offs & self.nested).iter() {
            if nodes > limit {
                break;
            }
            let cause = self.causes[usize::from(self.node(Literal::off(id)).cause)];
            if let Cause::Inner { weight, signature, .. } = cause
                && !counted.contains(&signature)
            {
                counted.push(signature);
                nodes += weight;
            }
        }
        nodes
    }

    /// Whether each false node from this place on takes more nodes than `limit`, with a chain that rests on it.
    fn is_too_long(&mut self, net: &Net<W>, first: u16, limit: u32) -> bool {
        let mut counted = std::mem::take(&mut self.counted);
        let all = (first..self.counts[1]).all(|place| {
            let lineage = self.before(self.offs[place]) | net.only[self.offs[place].id];
            counted.clear();
            self.with_nested(lineage.len() + SHORTEST_CHAIN, lineage, &mut counted, limit) > limit
        });
        self.counted = counted;
        all
    }

    #[inline(always)]
    pub fn follow(
        &mut self,
        net: &Net<W>,
        (source, blank): (&State<W>, &Blank<W>),
        mode: Mode,
        assumption: Literal,
        mut inner: Option<&mut Inner<W>>,
        limit: Limit<W>,
    ) {
        (self.on, self.off, self.nested) = (Bits::NONE, Bits::NONE, Bits::NONE);
        (self.assumption, self.clash, self.passed_over, self.counts) = (assumption, None, false, [0; 2]);
        self.places.clone_from(&blank.places);
        self.all_tried = 0;
        self.causes.clear();
        self.ancestors.clear();
        self.premises.clear();
        self.moments.clear();
        let cause = self.add_cause(Cause::Assumed, net.only[assumption.id]);
        self.add(net, assumption.on, Node { id: assumption.id, cause });
        let tallies = &mut { blank.tallies };
        if assumption.on {
            Self::decide(net, tallies, assumption.id);
        }
        let (mut ons_done, mut offs_done) = (0, 0);
        while self.clash.is_none() {
            if ons_done < self.counts[0] {
                self.follow_true(net, source, mode, self.ons[ons_done]);
                ons_done += 1;
            } else if offs_done < self.counts[1] {
                self.follow_false(net, source, mode, tallies, self.offs[offs_done].id);
                offs_done += 1;
            } else {
                let (Some(inner), Mode::Dynamic(level)) = (inner.as_deref_mut(), mode) else { return };
                // At higher levels `work` counts the last search for chains, though it finds nothing.
                if level == 1 && (limit.reach - self.off).is_empty() {
                    return;
                }
                let mut state = State { alive: source.alive - self.off, marks: Marks([0; SETS]) };
                for (marks, tally) in state.marks.0.iter_mut().zip(&*tallies) {
                    *marks = (tally & MARKS) as u16;
                }
                self.follow_inner(net, source, &state, level, inner, limit.nodes);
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
    fn follow_false(
        &mut self,
        net: &Net<W>,
        source: &State<W>,
        mode: Mode,
        tallies: &mut Tallies,
        trigger: Id,
    ) {
        let (sets, mut left) = (net.sets[trigger], [0; 4]);
        for kind in 0..4 {
            let tally = &mut tallies[usize::from(sets[kind])];
            left[kind] = *tally - ONE - net.marks[trigger][kind] as i16;
            if mode != Mode::Static {
                *tally = left[kind];
            }
        }
        if mode == Mode::Nishio {
            left[0] = 0;
        }
        if left[0] | left[1] | left[2] | left[3] >= 0 {
            return;
        }
        let mut singles =
            (0..4).fold(0, |singles, kind| singles | u32::from(left[kind] & !MARKS == -ONE) << kind);
        while singles != 0 {
            let kind = singles.trailing_zeros() as usize % 4;
            singles &= singles - 1;
            let (set, last) = (sets[kind], left[kind] as u16 & MARKS as u16);
            let id = net.first(set, last);
            if self.on.has(id) {
                continue;
            }
            // Most have three parents at most, and those are taken without a branch.
            let lineage = |marks| {
                let parent = net.first(set, marks);
                self.before(self.node(Literal::off(parent))) | net.only[parent]
            };
            let mut others = source.marks.of(set) & !last & !net.marks[trigger][kind];
            let mut before = lineage(net.marks[trigger][kind]);
            loop {
                for _ in 0..2 {
                    before |= lineage(if others == 0 { net.marks[trigger][kind] } else { others });
                    others &= others.wrapping_sub(1);
                }
                if others == 0 {
                    break;
                }
            }
            if self.off.has(id) {
                let cause = self.add_cause(Cause::Last { id, set, trigger }, before);
                self.clash = Some((Literal::on(id), Node { id, cause }));
                return;
            }
            let cause = self.add_cause(Cause::Last { id, set, trigger }, before | net.only[id]);
            self.add(net, true, Node { id, cause });
            Self::decide(net, tallies, id);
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
        limit: u32,
    ) {
        let (gone, count) = (self.off, self.counts[1]);
        let rules = Inner::<W>::rules(level);
        // Whatever follows rests on a node that has come since all the rules were last tried, or it
        // would have been found then. Chains nested twice do not list all that they rest on.
        let may_end = self.all_tried > 0 && !self.passed_over && level < 5 && limit < u32::MAX;
        for (nth, &rule) in rules.iter().enumerate() {
            if nth == PATTERNS && may_end && self.is_too_long(net, self.all_tried, limit) {
                self.passed_over = true;
                return;
            } else if nth + 1 == rules.len() {
                self.all_tried = count;
            }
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
