//! Chains of every kind, from X cycles to dynamic forcing chains nested twice.
//!
//! ```text
//! net, bits   the candidates numbered, so that a set of them is four machine words
//! links       what simple chains can remove           simple    the best such chains
//! closure     what each assumption can reach          branch    how it gets there
//! forcing     proofs from branches                    inner     what a branch may nest
//! length      what length adds to a rating            explain   chains as a step shows them
//! ```

mod bits;
mod branch;
mod closure;
mod explain;
mod forcing;
mod inner;
mod length;
mod links;
#[cfg(test)]
mod nesting_tests;
mod net;
mod simple;
#[cfg(test)]
mod tests;

use std::time::Instant;

use super::board::Board;
use super::{Flow, Found, Hint};
use bits::Bits;
pub(crate) use branch::Mode;
use closure::{Closures, LEVELS};
use forcing::Forcing;
use links::Links;
use net::{Literal, Net};
use simple::SimpleChains;

/// Which chains a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Want {
    /// The best of all.
    Best,
    /// The best for each conclusion, in order.
    Each,
}

/// When to give up, if ever.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock(pub Option<Instant>);

impl Clock {
    pub fn has_run_out(self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What is known beforehand of where assumptions lead. It spares work, and changes no result.
#[derive(Clone, Copy)]
enum Outlook<'a, const W: usize> {
    Unknown,
    Opposed(&'a Links<W>),
    Closed(&'a Closures<W>, usize),
}

impl<const W: usize> Outlook<'_, W> {
    /// All that an assumption may make false: everything, if it may lead to a contradiction.
    #[inline(always)]
    fn reach(self, assumption: Literal, alive: Bits<W>) -> Bits<W> {
        match self {
            Self::Unknown => alive,
            Self::Opposed(links) => links.opposed[assumption.id] & alive,
            Self::Closed(closures, level) => alive - closures.alive(level, assumption),
        }
    }
}

struct Engine<const W: usize> {
    net: Box<Net<W>>,
    simple: SimpleChains<W>,
    closures: Closures<W>,
    forcing: Box<Forcing<W>>,
    /// A position in which contradictions with patterns are known to run out.
    stuck: Option<Bits<W>>,
}

impl<const W: usize> Engine<W> {
    fn new(board: &Board, clock: Clock) -> Box<Self> {
        let net = Net::new(board);
        let closures = Closures::new(net.state(board));
        Box::new(Self {
            net,
            simple: SimpleChains::new(),
            closures,
            forcing: Forcing::new(clock),
            stuck: None,
        })
    }

    fn possible(&self, board: &Board) -> Bits<W> {
        self.net.select(|cell, digit| board.position().digits(cell).contains(digit))
    }

    fn simple(&mut self, board: &Board, want: Want, found: Found<'_>) -> Flow {
        let net = &*self.net;
        self.simple.search(net, &net.state(board), want);
        self.simple.found.iter().try_for_each(|chain| {
            let why = || explain::simple(net, &self.simple, chain);
            let hint = match chain.start {
                Literal { id, on: false } => Hint::placing(chain.technique, net.candidate(id), &why),
                _ => Hint::removing(chain.technique, net.named(chain.removes), &why),
            };
            found(hint.rated(chain.technique.rating().plus(length::tenths(chain.nodes))))
        })
    }

    fn forcing(&mut self, board: &Board, mode: Mode, want: Want, found: Found<'_>) -> Flow {
        let (net, possible) = (&*self.net, self.possible(board));
        let state = net.state(board);
        let level = if let Mode::Dynamic(level) = mode { level } else { 0 };
        let outlook = if mode == Mode::Static {
            self.simple.links.gather(net, &state);
            self.simple.links.close(net, false, state.alive);
            Outlook::Opposed(&self.simple.links)
        } else if level < LEVELS {
            self.closures.update(net, level, possible);
            Outlook::Closed(&self.closures, level)
        } else {
            Outlook::Unknown
        };
        self.forcing.search(net, &state, mode, outlook, want);
        self.forcing.found.iter().try_for_each(|proof| {
            let why = || explain::forcing(net, &state, &self.forcing, proof);
            let (technique, candidate) = (proof.technique(mode), net.candidate(proof.conclusion.id));
            let hint = match proof.conclusion.on {
                true => Hint::placing(technique, candidate, &why),
                false => Hint::removing(technique, [candidate].into_iter().collect(), &why),
            };
            found(hint.rated(technique.rating().plus(length::tenths(proof.nodes))))
        })
    }

    fn falls_without_nesting(&mut self, board: &Board) -> bool {
        let (net, mut possible) = (&*self.net, self.possible(board));
        if self.stuck.is_some_and(|stuck| (stuck - possible).is_empty()) {
            return false;
        }
        self.closures.update(net, 1, possible);
        let mut closures = self.closures.scratch();
        loop {
            let refuted = |&id: &u16| closures.alive(1, Literal::on(id)).is_empty();
            let left = possible.iter().filter(refuted).fold(possible, |left, id| left - net.only[id]);
            if left == possible {
                self.stuck = Some(left);
                return left.iter().all(|id| !net.rivals[id].meets(left));
            }
            possible = left;
            closures.update(net, 1, possible);
        }
    }
}

/// Most positions have under 256 candidates.
enum Sized {
    Narrow(Box<Engine<4>>),
    Wide(Box<Engine<12>>),
}

/// Finds chains in one position after another. Each must follow from the one before.
pub(crate) struct Chains {
    engine: Option<Sized>,
    clock: Clock,
}

macro_rules! with_engine {
    ($chains:expr, $board:expr, $engine:ident => $work:expr) => {
        match $chains.engine($board) {
            Sized::Narrow($engine) => $work,
            Sized::Wide($engine) => $work,
        }
    };
}

impl Chains {
    pub fn new(clock: Clock) -> Self {
        Self { engine: None, clock }
    }

    fn engine(&mut self, board: &Board) -> &mut Sized {
        let narrow = || board.position().candidates().len() < 256;
        if matches!(self.engine, Some(Sized::Wide(_))) && narrow() {
            self.engine = None;
        }
        self.engine.get_or_insert_with(|| match narrow() {
            true => Sized::Narrow(Engine::new(board, self.clock)),
            false => Sized::Wide(Engine::new(board, self.clock)),
        })
    }

    pub fn simple(&mut self, board: &Board, want: Want, found: Found<'_>) -> Flow {
        with_engine!(self, board, engine => engine.simple(board, want, found))
    }

    pub fn forcing(&mut self, board: &Board, mode: Mode, want: Want, found: Found<'_>) -> Flow {
        with_engine!(self, board, engine => engine.forcing(board, mode, want, found))
    }

    /// Whether contradictions that nest no chain solve the position. Then they solve every later one.
    pub fn falls_without_nesting(&mut self, board: &Board) -> bool {
        with_engine!(self, board, engine => engine.falls_without_nesting(board))
    }
}
