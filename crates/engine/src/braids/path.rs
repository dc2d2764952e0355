//! A path that attains a rating or a level, for it always takes a simplest step.

use std::collections::BTreeMap;

use super::relations::{Origin, Record, partner};
use super::step::{Single, Step};
use super::walk::Walk;
use super::{Limits, Rated, Scale};
use crate::grid::{Candidate, Candidates, Constraint, Outline, Position, Puzzle};
use crate::mine::Shape;
use crate::patterns::{Kind, Sighting, Source};

pub struct Path {
    /// As [`Scale::rate`] gives it. Without one, the steps are those that were taken before that was clear.
    pub rating: Rated,
    pub steps: Vec<Step>,
    /// What the steps leave.
    pub end: Position,
}

impl Scale {
    /// The path of a position, whose only solution this is.
    pub fn path(&self, start: &Position, solution: &Puzzle, limits: Limits) -> Path {
        let mut path = Path { rating: Ok(Some(0)), steps: Vec::new(), end: start.clone() };
        path.place_singles();
        if path.end.open().is_empty() {
            return path;
        }
        let mut walk = Walk::new(self, path.end.clone(), solution, path.end.standard_morph(solution), limits);
        path.rating = walk.run();
        let (mut steps, records) = (walk.steps, walk.relations.records);
        let numbers = used(&mut steps, &records);
        let mut shown = numbers.keys().map(|&own| (own, &records[own])).peekable();
        for (before, step) in steps.into_iter().enumerate() {
            while let Some((own, record)) = shown.next_if(|(_, record)| record.after == before) {
                path.steps.push(self.giving(numbers[&own], record, &path.end));
            }
            path.end.eliminate(&step.eliminations());
            path.steps.push(step);
            path.place_singles();
        }
        path.steps.iter_mut().filter_map(Step::rests_on).for_each(|relation| *relation = numbers[relation]);
        path
    }

    fn name_of(&self, Sighting { source, digits, cells }: Sighting) -> String {
        match (source, self) {
            (Source::Tridagon, _) => "tridagon".into(),
            (Source::Cyclic, _) => "cyclic tridagon".into(),
            (Source::Defined(place), Self::Level { sought, .. }) => sought.named()[place].name.clone(),
            _ => {
                let shape = Shape::new(digits.len(), Outline::of_cells(cells));
                shape.listed_as(Kind::Impossible).map_or_else(|| shape.name(Kind::Impossible), Into::into)
            }
        }
    }

    /// The step that gives a relation.
    fn giving(&self, relation: usize, record: &Record, position: &Position) -> Step {
        let guardians = record.guardians.iter().copied().collect();
        match &record.origin {
            &Origin::Pattern(seen @ Sighting { digits, cells, .. }) => {
                let missing = Candidates::product(digits, cells) - position.candidates();
                Step::Pattern { relation, name: self.name_of(seen), digits, cells, missing, guardians }
            }
            Origin::Split(of, candidates) => {
                let variable = |pair: &[Candidate]| {
                    Constraint::around(pair[0])
                        .into_iter()
                        .find(|&each| partner(position, pair[0], each) == Some(pair[1]))
                };
                let variables = candidates.windows(2).filter_map(variable).collect();
                Step::Split { relation, of: *of, candidates: candidates.clone(), variables, guardians }
            }
        }
    }
}

/// The relations that the steps need, each with the number that it is shown with. There may be thousands of others.
fn used(steps: &mut [Step], records: &[Record]) -> BTreeMap<usize, usize> {
    let parent = |&own: &usize| if let Origin::Split(of, _) = records[own].origin { Some(of) } else { None };
    let with_parents = |own: &mut usize| std::iter::successors(Some(*own), parent);
    let mut numbers: BTreeMap<usize, usize> =
        steps.iter_mut().filter_map(Step::rests_on).flat_map(with_parents).map(|own| (own, 0)).collect();
    numbers.values_mut().zip(1..).for_each(|(number, next)| *number = next);
    numbers
}

impl Path {
    fn place_singles(&mut self) {
        while let Some(single) =
            self.end.candidates().iter().find_map(|candidate| single(&self.end, candidate))
        {
            self.end.place(single.candidate);
            self.steps.push(Step::Single(single));
        }
    }
}

fn single(position: &Position, candidate: Candidate) -> Option<Single> {
    let is_alone = |variable: &Constraint| match *variable {
        Constraint::Cell(cell) => position.digits(cell).len() == 1,
        Constraint::House(house, digit) => (position.places(digit) & house.cells()).len() == 1,
    };
    Some(Single { variable: Constraint::around(candidate).into_iter().find(is_alone)?, candidate })
}
