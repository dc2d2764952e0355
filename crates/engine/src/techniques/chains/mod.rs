//! Chains of every kind, from X cycles to dynamic forcing chains nested twice.
//!
//! A chain assumes something about one candidate and follows the consequences. Each statement in it
//! is a *literal*, or node: `+9r1c1` says that r1c1 is 9, and `-9r1c1` that it is not. A *constraint*
//! is a cell, or one digit in one house, and has exactly one true candidate. That gives two rules.
//! By a *weak link*, a true candidate makes its *rivals* false: the other candidates of its
//! constraints. By a *strong link*, a false candidate makes the last one left in a constraint true.
//!
//! # One chain
//!
//! Say that row 1 has a 5 only in r1c1 and r1c3, and that r3c3 has only the candidates 5 and 9.
//!
//! ```text
//! +9r1c1   assume it
//! -5r1c1   weak link: a cell holds one digit
//! +5r1c3   strong link: the last 5 in row 1
//! -5r3c3   weak link: a box holds one 5
//! +9r3c3   strong link: the last candidate of r3c3
//! -9r1c1   weak link: a box holds one 9
//! ```
//!
//! The assumption has led to its opposite, so r1c1 is not 9. This is a *simple* chain, since each
//! literal follows from the one before it alone. The harder kinds add one freedom each:
//!
//! - A *forcing* chain follows several assumptions, such as each candidate of a cell, and concludes
//!   what they agree on. All that follows from one assumption is a *branch*.
//! - In a *dynamic* branch a false candidate is gone, so new strong links appear on the way.
//! - A *nested* branch that is stuck may use a pattern, or a whole further chain, on what is left.
//!
//! # How it is found
//!
//! The rating depends on the very chain that Sudoku Explainer would find, and `docs/scales.md` states
//! its order of search. To follow every assumption in that order is slow, and most lead nowhere. So
//! each search first works out *whether* an assumption leads anywhere, with sets of bits and in any
//! order. Only for those that do, it works out *how*, in Explainer's order.
//!
//! The chain above passes through the modules like this:
//!
//! 1. `net` numbers the candidates, so that a set of them, in `bits`, is four machine words.
//! 2. `links` closes the strong links, and finds that 9r1c1 being true makes itself false.
//! 3. `hops` finds that two strong links will do, and `simple` picks the six literals.
//! 4. `length` says what six literals add to the base rating of 7.0, which is nothing.
//! 5. `explain` turns them into the chain and the sentence of a step, if those are asked for.
//!
//! For dynamic chains, `closure` says whether an assumption leads anywhere, and `branch` says how.
//! `agreed` says which cells and houses may give a proof, and `forcing` puts branches together into
//! proofs and picks the shortest. `inner` finds the patterns and chains that a branch may nest, `memo`
//! keeps nested chains for reuse, and `nested` finds them again when a step is written out.

mod agreed;
mod bits;
mod branch;
mod closure;
mod explain;
mod forcing;
mod hops;
mod inner;
mod length;
mod links;
mod memo;
mod nested;
#[cfg(test)]
mod nesting_tests;
mod net;
mod simple;
#[cfg(test)]
mod tests;

use bits::{Bits, Id};
pub use branch::Mode;
use closure::{Closures, LEVELS};
use forcing::Forcing;
use links::Links;
use net::{Net, State};
use simple::SimpleChains;

use super::marked::MarkedPosition;
use super::{Flow, Found, Rating, Technique};
use crate::Control;
use crate::grid::Position;

/// Which chains a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// The best of all.
    Best,
    /// The best for each conclusion, in order.
    Each,
}

/// What is known beforehand of where assumptions lead. It spares work, and changes no result.
#[derive(Clone, Copy)]
enum Outlook<'a, const W: usize> {
    /// Nothing, but the search may learn from its own branches.
    Unknown,
    /// Every assumption is followed.
    #[cfg(test)]
    Ignored,
    Opposed(&'a Links<W>),
    Closed(&'a Closures<W>, usize),
}

impl<const W: usize> Outlook<'_, W> {
    /// All that a true candidate may make false: everything, if it may lead to a contradiction.
    #[inline(always)]
    fn reach(self, id: Id, alive: Bits<W>) -> Bits<W> {
        match self {
            Self::Unknown => alive,
            #[cfg(test)]
            Self::Ignored => alive,
            Self::Opposed(links) => links.opposed[id] & alive,
            Self::Closed(closures, level) => alive - closures.alive(level, id),
        }
    }
}

struct Engine<const W: usize> {
    net: Box<Net<W>>,
    /// The position last looked at.
    position: Position,
    state: State<W>,
    /// Its candidates, and those of the numbering that have been placed.
    possible: Bits<W>,
    simple: SimpleChains<W>,
    /// Most puzzles never need them.
    closures: Option<Box<Closures<W>>>,
    forcing: Box<Forcing<W>>,
    /// The position with all gone that singles, locked candidates and simple chains remove.
    chained: Option<State<W>>,
}

impl<const W: usize> Engine<W> {
    /// Inlined, it would give its caller a stack frame that is slow to set up.
    #[inline(never)]
    fn new(marked: &MarkedPosition, control: &Control) -> Box<Self> {
        let net = Net::new(marked);
        let state = net.state(marked);
        Box::new(Self {
            position: marked.position().clone(),
            possible: state.alive,
            closures: None,
            state,
            net,
            simple: SimpleChains::new(),
            forcing: Forcing::new(control),
            chained: None,
        })
    }

    fn look_at(&mut self, marked: &MarkedPosition) {
        if self.position != *marked.position() {
            self.position = marked.position().clone();
            (self.state, self.possible) = (self.net.state(marked), self.net.possible(marked));
        }
    }

    fn simple(&mut self, marked: &MarkedPosition, want: Want, found: Found<'_>) -> Flow {
        self.look_at(marked);
        let net = &*self.net;
        self.simple.search(net, &self.state, None, want);
        self.simple.found.iter().try_for_each(|chain| {
            found(explain::simple_hint(net, chain, &|| explain::simple(net, &self.simple, chain)))
        })
    }

    fn forcing(&mut self, marked: &MarkedPosition, mode: Mode, want: Want, found: Found<'_>) -> Flow {
        self.look_at(marked);
        let (net, state) = (&*self.net, &self.state);
        let level = if let Mode::Dynamic(level) = mode { level } else { 0 };
        let closures = self.closures.get_or_insert_with(|| Closures::new(net, state));
        // Once level 1 is kept up it serves for level 0 too, at the price of a few more branches. `work`
        // would count those, so a search for each conclusion does without.
        let level = level.max(usize::from(want == Want::Best && closures.has(1)));
        let outlook = if mode == Mode::Static {
            self.simple.links.oppose_all(net, state, None);
            Outlook::Opposed(&self.simple.links)
        } else if level < LEVELS {
            closures.update(net, level, self.possible);
            Outlook::Closed(closures, level)
        } else {
            Outlook::Unknown
        };
        self.forcing.search(net, state, mode, outlook, want);
        // What a search that was cut short has nested might not be found again.
        if self.forcing.control.is_over() {
            return Flow::Continue(());
        }
        self.forcing.found.iter().try_for_each(|proof| {
            let why = || explain::forcing(net, state, &self.forcing, proof).0;
            found(explain::forcing_hint(net, mode, proof, &why))
        })
    }

    fn falls_to_simple_chains(&mut self, marked: &MarkedPosition) -> bool {
        self.look_at(marked);
        let (net, possible, anew) = (&*self.net, self.possible, self.chained.is_none());
        let left = self.chained.get_or_insert_with(|| self.state.clone());
        let closures = self.closures.get_or_insert_with(|| Closures::new(net, &self.state));
        closures.narrow(net, 2, left, possible, anew);
        left.alive.iter().all(|id| !net.rivals[id].meets(left.alive))
    }

    fn falls_without_nesting(&mut self, marked: &MarkedPosition) -> bool {
        self.look_at(marked);
        let net = &*self.net;
        let closures = self.closures.get_or_insert_with(|| Closures::new(net, &self.state));
        let left = closures.unrefuted(net, self.possible);
        left.iter().all(|id| !net.rivals[id].meets(left))
    }
}

/// The highest rating of a simple chain among so many candidates. It makes each true once at most.
pub(crate) fn hardest_simple_chain(candidates: usize) -> Rating {
    Technique::MixedChain.rating().plus(length::tenths(2 * candidates as u32 + 2))
}

/// Most positions have under 256 candidates.
enum AnyEngine {
    Narrow(Box<Engine<4>>),
    Wide(Box<Engine<12>>),
}

/// Finds chains in one position after another. Each must follow from the one before.
pub struct Chains {
    engine: Option<AnyEngine>,
    control: Control,
}

macro_rules! with_engine {
    ($chains:expr, $marked:expr, $engine:ident => $work:expr) => {
        match $chains.engine($marked) {
            AnyEngine::Narrow($engine) => $work,
            AnyEngine::Wide($engine) => $work,
        }
    };
}

impl Chains {
    pub fn new(control: &Control) -> Self {
        Self { engine: None, control: control.clone() }
    }

    fn engine(&mut self, marked: &MarkedPosition) -> &mut AnyEngine {
        let narrow = || marked.position().candidates().len() < 256;
        if matches!(self.engine, Some(AnyEngine::Wide(_))) && narrow() {
            self.engine = None;
        }
        self.engine.get_or_insert_with(|| match narrow() {
            true => AnyEngine::Narrow(Engine::new(marked, &self.control)),
            false => AnyEngine::Wide(Engine::new(marked, &self.control)),
        })
    }

    pub fn simple(&mut self, marked: &MarkedPosition, want: Want, found: Found<'_>) -> Flow {
        with_engine!(self, marked, engine => engine.simple(marked, want, found))
    }

    pub fn forcing(&mut self, marked: &MarkedPosition, mode: Mode, want: Want, found: Found<'_>) -> Flow {
        with_engine!(self, marked, engine => engine.forcing(marked, mode, want, found))
    }

    /// About how many branches have been followed. Unlike time, it is the same on every machine.
    pub fn work(&self) -> u64 {
        match &self.engine {
            Some(AnyEngine::Narrow(engine)) => engine.forcing.work(),
            Some(AnyEngine::Wide(engine)) => engine.forcing.work(),
            None => 0,
        }
    }

    /// Whether singles, locked candidates and simple chains solve the position, and so every later one.
    pub fn falls_to_simple_chains(&mut self, marked: &MarkedPosition) -> bool {
        with_engine!(self, marked, engine => engine.falls_to_simple_chains(marked))
    }

    /// Whether contradictions that nest no chain solve the position. Then they solve every later one.
    pub fn falls_without_nesting(&mut self, marked: &MarkedPosition) -> bool {
        with_engine!(self, marked, engine => engine.falls_without_nesting(marked))
    }
}
