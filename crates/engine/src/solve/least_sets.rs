//! The sets of cells that are enough for some purpose, and have no cell to spare.
//!
//! A *need* is a set of cells of which every set that is enough has one. The sets sought are the
//! least ones that meet all needs, and the needs are learnt on the way: a set that meets all known
//! ones is either enough, or shows a new one. This is Ken Satoh and Takeaki Uno's method.
//!
//! A least set for the first n + 1 needs comes from exactly one for the first n, by adding one cell
//! or none. So a search that takes the needs in order meets each set once, and stores none.

use crate::grid::Cells;

pub(super) struct LeastSets<F> {
    cells: Cells,
    lack: F,
    /// The cells that are a need by themselves.
    forced: Cells,
    needs: Vec<Cells>,
    /// Sets beside the forced cells, each with the number of needs that it is a least set for.
    waiting: Vec<(Cells, usize)>,
}

impl<F: FnMut(Cells) -> Option<Cells>> LeastSets<F> {
    /// `lack` gives a need that a set misses, or `None` if it is enough. All of `cells` are enough,
    /// and more cells never do harm.
    pub fn new(cells: Cells, mut lack: F) -> Self {
        let forced = cells.filter(|cell| lack(cells.without(cell)).is_some());
        Self { cells, lack, forced, needs: Vec::new(), waiting: vec![(Cells::none(), 0)] }
    }

    /// A need that `set` misses and that holds no smaller one.
    fn least_need(&mut self, set: Cells) -> Option<Cells> {
        let mut need = (self.lack)(set | self.forced)?;
        for cell in need {
            if need.contains(cell) && need.len() > 2 {
                need = (self.lack)((self.cells - need).with(cell)).unwrap_or(need);
            }
        }
        Some(need)
    }

    /// The cells that would leave one of `set` with no need that it alone meets.
    fn spoilers(set: Cells, needs: &[Cells]) -> Cells {
        let mut common = [Cells::ALL; 81];
        for &need in needs {
            if let Some(cell) = (need & set).single() {
                common[cell.index()] &= need;
            }
        }
        set.iter().map(|cell| common[cell.index()]).collect()
    }
}

impl<F: FnMut(Cells) -> Option<Cells>> Iterator for LeastSets<F> {
    type Item = Cells;

    fn next(&mut self) -> Option<Cells> {
        loop {
            let (set, met) = self.waiting.pop()?;
            let met = met + self.needs[met..].iter().take_while(|need| need.meets(set)).count();
            if met == self.needs.len() {
                let Some(need) = self.least_need(set) else { return Some(set | self.forced) };
                self.needs.push(need);
            }
            let choices = self.needs[met] - Self::spoilers(set, &self.needs[..met]);
            self.waiting.extend(choices.iter().map(|cell| (set.with(cell), met + 1)));
        }
    }
}
