//! Forcing chains: an assumption contradicts itself, or all the cases of a choice agree.

use arrayvec::ArrayVec;

use super::agreed::Agreed;
use super::bits::{Bits, ByCandidate, Id, vectorized};
use super::branch::{Blank, Branch, Limit, Mode, Node};
use super::inner::Inner;
use super::net::{Literal, Net, State};
use super::{Outlook, Want};
use crate::Control;
use crate::techniques::Technique;
use crate::techniques::marked::{SetIndex, size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The conclusion follows whether this candidate is true or false.
    EitherWay(Id),
    /// It follows from each candidate of this constraint.
    Cases(SetIndex),
    /// Its opposite leads to a contradiction.
    Contradiction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof {
    pub nodes: u32,
    /// Decides between proofs of equal length.
    order: u32,
    pub kind: Kind,
    pub conclusion: Literal,
}

impl Proof {
    const NONE: Self = Self {
        nodes: u32::MAX,
        order: 0,
        kind: Kind::Contradiction,
        conclusion: Literal { id: 0, on: false },
    };

    pub fn technique(&self, mode: Mode) -> Technique {
        use Technique::*;
        match (mode, self.kind) {
            (Mode::Nishio, _) => Nishio,
            (Mode::Static, Kind::Cases(..81)) => CellForcing,
            (Mode::Static, _) => HouseForcing,
            (Mode::Dynamic(level), _) => {
                [DynamicForcing, DynamicPlus, NestedChains, NestedForcing, NestedDynamic, NestedTwice][level]
            }
        }
    }
}

/// The kind of proof, the candidate at which it is met, which of that candidate's it is, and the
/// place of the conclusion in the first branch.
#[inline(always)]
fn order(kind: u32, at: Id, nth: usize, conclusion: Literal, place: u16) -> u32 {
    kind << 28 | u32::from(at) << 16 | (nth as u32) << 12 | u32::from(!conclusion.on) << 11 | u32::from(place)
}

const UNFOLLOWED: u16 = u16::MAX;

pub(super) struct Forcing<const W: usize> {
    /// In order.
    pub found: Vec<Proof>,
    pub control: Control,
    inner: Option<Box<Inner<W>>>,
    branches: Vec<Branch<W>>,
    followed: usize,
    /// The same, over all searches.
    ever_followed: u64,
    /// For each literal, its branch.
    slots: Vec<u16>,
    /// For each literal, all that its branch may make false, or could if it went on.
    reach: Vec<Bits<W>>,
    /// For each candidate, all that its being true makes false, or more.
    bounds: ByCandidate<Bits<W>, W>,
    agreed: Agreed<W>,
    /// For each conclusion, or for all in the first place.
    best: Vec<Proof>,
    /// The places there that have a proof.
    proven: Vec<usize>,
    blank: Option<Blank<W>>,
    signatures: Vec<u64>,
}

/// What stays the same throughout a search.
#[derive(Clone, Copy)]
struct Task<'a, const W: usize> {
    net: &'a Net<W>,
    state: &'a State<W>,
    mode: Mode,
    want: Want,
}

impl<const W: usize> Forcing<W> {
    pub fn new(control: &Control) -> Box<Self> {
        Box::new(Self {
            found: Vec::new(),
            control: control.clone(),
            inner: None,
            branches: Vec::new(),
            followed: 0,
            ever_followed: 0,
            slots: vec![UNFOLLOWED; 128 * W],
            reach: vec![Bits::NONE; 128 * W],
            bounds: ByCandidate::filled(Bits::NONE),
            agreed: Agreed::new(),
            proven: Vec::new(),
            best: vec![Proof::NONE; 128 * W],
            blank: None,
            signatures: Vec::new(),
        })
    }

    /// See [`Chains::work`](super::Chains::work).
    pub fn work(&self) -> u64 {
        self.ever_followed + self.inner.as_ref().map_or(0, |inner| inner.work())
    }

    /// Once the control is over, what is found is not to be used.
    pub fn search(
        &mut self,
        net: &Net<W>,
        state: &State<W>,
        mode: Mode,
        outlook: Outlook<'_, W>,
        want: Want,
    ) {
        let task = Task { net, state, mode, want };
        for branch in &self.branches[..std::mem::take(&mut self.followed)] {
            self.slots[branch.assumption.index()] = UNFOLLOWED;
        }
        self.found.clear();
        self.blank = None;
        vectorized::<W, _>(
            #[inline(always)]
            || self.prove(task, outlook),
        );
        self.ever_followed += self.followed as u64;
        self.found.extend(self.proven.drain(..).map(|at| std::mem::replace(&mut self.best[at], Proof::NONE)));
        self.found.sort_unstable_by_key(|proof| (proof.nodes, proof.order));
    }

    #[inline(always)]
    fn prove(&mut self, task: Task<'_, W>, outlook: Outlook<'_, W>) {
        let Task { net, state, mode, .. } = task;
        let cell_size = |id: Id| size(state.marks.of(net.sets[id][0]));
        let may_clash = |id: Id, reach: Bits<W>| {
            (state.alive - reach).is_empty() && mode != Mode::Static && cell_size(id) > 1
        };
        self.agreed.start(state);
        for id in state.alive.iter() {
            let mut reach = outlook.reach(id, state.alive);
            self.reach[Literal::on(id).index()] = reach;
            if may_clash(id, reach) {
                self.contradiction(task, Literal::on(id));
                let branch = &self.branches[self.followed - 1];
                if matches!(outlook, Outlook::Unknown) && mode != Mode::Nishio && branch.is_whole() {
                    reach = branch.off;
                }
            }
            self.bounds[id] = reach;
            self.agreed.add(net, id, reach);
        }
        // Where the candidates of a cell agree on nothing, none of them gives anything by being false:
        // a true rival makes a candidate false, and more.
        let sets = self.agreed.sets();
        let cells =
            sets.iter().take_while(|&set| set < 81).fold(Bits::NONE, |all, set| all | net.within(set));
        let hopeful = if mode == Mode::Static { Bits::NONE } else { cells & state.alive };
        for id in hopeful.iter() {
            let reach = (net.rivals[id] & state.alive)
                .iter()
                .fold(state.alive, |all, rival| all & self.bounds[rival]);
            self.reach[Literal::off(id).index()] = reach;
            if may_clash(id, reach) {
                self.contradiction(task, Literal::off(id));
            }
        }
        if mode != Mode::Nishio {
            let least = if mode == Mode::Static { 3 } else { 2 };
            for set in sets.iter() {
                let marks = state.marks.of(set);
                if size(marks) > 1 && cell_size(net.first(set, marks)) >= least {
                    let cases: ArrayVec<Literal, 9> = net.each(set, marks).map(Literal::on).collect();
                    self.agreement(task, Kind::Cases(set), &cases);
                }
            }
        }
        if let Mode::Dynamic(_) = mode {
            for id in hopeful.iter().filter(|&id| cell_size(id) > 2) {
                self.agreement(task, Kind::EitherWay(id), &[Literal::on(id), Literal::off(id)]);
            }
        }
    }

    #[inline(always)]
    fn branch(&self, assumption: Literal) -> Option<&Branch<W>> {
        self.branches.get(usize::from(self.slots[assumption.index()]))
    }

    #[inline(never)]
    fn follow(&mut self, Task { net, state, mode, want }: Task<'_, W>, assumption: Literal) {
        if self.followed == self.branches.len() {
            // A branch is large, and slow to move.
            self.branches.reserve(net.candidates.len().saturating_sub(self.followed));
            self.branches.push(Branch::new());
        }
        let inner = match mode {
            Mode::Dynamic(1..) if !self.control.is_over() => {
                Some(&mut **self.inner.get_or_insert_with(|| Inner::new(&self.control)))
            }
            _ => None,
        };
        let (branch, blank) =
            (&mut self.branches[self.followed], self.blank.get_or_insert_with(|| Blank::new(state)));
        let nodes = if want == Want::Best { self.best[0].nodes } else { u32::MAX };
        let limit = Limit { nodes, reach: self.reach[assumption.index()] };
        vectorized::<W, _>(
            #[inline(always)]
            || branch.follow(net, (state, blank), mode, assumption, inner, limit),
        );
        self.reach[assumption.index()] = match branch.clash {
            Some(_) => branch.on.iter().fold(branch.off, |reach, id| reach | net.rivals[id]) & state.alive,
            None => branch.off,
        };
        self.slots[assumption.index()] = self.followed as u16;
        self.followed += 1;
    }

    #[inline(always)]
    fn place(want: Want, conclusion: Literal) -> usize {
        if want == Want::Best { 0 } else { conclusion.index() }
    }

    #[inline(always)]
    fn propose(&mut self, want: Want, proof: Proof) {
        let place = Self::place(want, proof.conclusion);
        let best = &mut self.best[place];
        if best.nodes == u32::MAX {
            self.proven.push(place);
        }
        if (proof.nodes, proof.order) < (best.nodes, best.order) {
            *best = proof;
        }
    }

    #[inline(always)]
    fn contradiction(&mut self, task: Task<'_, W>, assumption: Literal) {
        self.follow(task, assumption);
        let branch = &self.branches[self.followed - 1];
        let Some(ends) = clash_ends(branch) else { return };
        let conclusion = Literal { on: !assumption.on, ..assumption };
        let limit = self.best[Self::place(task.want, conclusion)].nodes;
        let nodes = count(task.net, ends.into_iter(), &mut self.signatures, limit);
        let order = order(3, assumption.id, 0, assumption, 0);
        self.propose(task.want, Proof { nodes, order, kind: Kind::Contradiction, conclusion });
    }

    /// Follows the cases one by one, for as long as they may agree on something cheaply enough.
    #[inline(always)]
    fn agreement(&mut self, task: Task<'_, W>, kind: Kind, cases: &[Literal]) {
        let Task { net, state, want, .. } = task;
        loop {
            let reach = cases.iter().fold(state.alive, |common, case| common & self.reach[case.index()]);
            if reach.is_empty() {
                return;
            }
            let missing = cases.iter().copied().find(|&case| self.branch(case).is_none());
            let known: ArrayVec<usize, 9> = cases
                .iter()
                .map(|case| self.slots[case.index()])
                .filter(|&slot| slot != UNFOLLOWED)
                .map(usize::from)
                .collect();
            let mut hopeful = known.is_empty();
            let (ons, offs) = match hopeful {
                true => (Bits::NONE, Bits::NONE),
                false => known
                    .iter()
                    .map(|&slot| &self.branches[slot])
                    .fold((state.alive, reach), |(ons, offs), branch| (ons & branch.on, offs & branch.off)),
            };
            let ons = ons.iter().map(Literal::on).filter(|&on| net.removed_by(on, state.alive).meets(reach));
            for conclusion in ons.chain(offs.iter().map(Literal::off)) {
                let limit = self.best[Self::place(want, conclusion)].nodes;
                let ends = known
                    .iter()
                    .map(|&slot| &self.branches[slot])
                    .map(|branch| (branch, conclusion, branch.node(conclusion)));
                let nodes = count(net, ends, &mut self.signatures, limit);
                if nodes > limit {
                    continue;
                } else if missing.is_some() {
                    hopeful = true;
                    break;
                }
                let (at, place) = (cases[0].id, self.branches[known[0]].places[conclusion.id]);
                let order = match kind {
                    Kind::Cases(..81) => order(1, at, 0, conclusion, place),
                    Kind::Cases(set) => order(2, at, usize::from(set / 81 % 3), conclusion, place),
                    _ => order(0, at, 0, conclusion, place),
                };
                self.propose(want, Proof { nodes, order, kind, conclusion });
            }
            match missing {
                Some(case) if hopeful => self.follow(task, case),
                _ => return,
            }
        }
    }

    /// The last node of each chain of a proof of the last search.
    pub fn ends(&self, net: &Net<W>, state: &State<W>, proof: &Proof) -> ArrayVec<End<'_, W>, 9> {
        let conclusion = proof.conclusion;
        let end = |case| self.branch(case).map(|branch| (branch, conclusion, branch.node(conclusion)));
        match proof.kind {
            Kind::EitherWay(id) => [Literal::on(id), Literal::off(id)].into_iter().filter_map(end).collect(),
            Kind::Cases(set) => net.each(set, state.marks.of(set)).map(Literal::on).filter_map(end).collect(),
            Kind::Contradiction => self
                .branch(Literal { on: !conclusion.on, ..conclusion })
                .and_then(clash_ends)
                .into_iter()
                .flatten()
                .collect(),
        }
    }
}

pub(super) type End<'a, const W: usize> = (&'a Branch<W>, Literal, Node);

/// The true side of a contradiction, then the false one.
#[inline(always)]
fn clash_ends<const W: usize>(branch: &Branch<W>) -> Option<[End<'_, W>; 2]> {
    let (literal, node) = branch.clash?;
    let opposite = Literal { on: !literal.on, ..literal };
    let (last, earlier) = ((branch, literal, node), (branch, opposite, branch.node(opposite)));
    Some(if literal.on { [last, earlier] } else { [earlier, last] })
}

/// The nodes of these chains and of each distinct chain nested in them, or any number above `limit`.
#[inline(always)]
fn count<'a, const W: usize>(
    net: &Net<W>,
    ends: impl Iterator<Item = End<'a, W>> + Clone,
    signatures: &mut Vec<u64>,
    limit: u32,
) -> u32 {
    let mut nodes = 0;
    for (branch, literal, node) in ends.clone() {
        nodes += branch.length(net, literal, node);
    }
    signatures.clear();
    for (branch, literal, node) in ends {
        let own = if branch.clash.is_some_and(|(clash, _)| clash == literal) {
            Bits::NONE
        } else {
            net.only[node.id]
        };
        nodes = branch.with_nested(nodes, branch.before(node) | own, signatures, limit);
    }
    nodes
}
