//! The version of each entry's definition.
//!
//! Whoever changes a value that an entry gives, for any puzzle, raises its version here. A scan then works
//! that entry out again for the rows of older tables. Think of those that build on it: `exotic_rating`
//! on the families, and nearly all on the basics.

use crate::patterns::Family;

/// The patterns from files share one, since the same code looks for them all.
const FROM_FILES: &str = "has_";

const VERSIONS: &[(&str, u32)] = &[
    ("exocet", 1),
    ("loop", 1),
    ("rank0", 1),
    ("symmetry", 1),
    ("tridagon", 1),
    ("any_pattern", 1),
    ("minlex", 1),
    ("expanded", 1),
    ("solution_minlex", 1),
    ("minimal", 1),
    ("te_depth", 1),
    ("braids", 1),
    ("whips", 1),
    ("levels", 1),
    ("g-levels", 1),
    ("cyclic-levels", 1),
    ("file-levels", 1),
    ("rating", 1),
    ("exotic_rating", 1),
    ("floors", 1),
    ("floors-5", 1),
    ("impossible", 1),
    ("position", 1),
    ("more-exocets", 1),
    ("kin", 1),
    (FROM_FILES, 1),
];

pub(super) fn of(entry: &str) -> u32 {
    let name = if entry.starts_with(FROM_FILES) { FROM_FILES } else { entry };
    let own = VERSIONS.iter().find(|(own, _)| *own == name).expect("every entry has a version").1;
    let corrections = || Family::DEFAULT.iter().map(|family| of(family.name()) - 1).sum();
    own + if name == "any_pattern" { corrections() } else { 0 }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::Control;
    use crate::catalogue::{Catalogue, Entry, Extra, Job};
    use crate::solve::unique;
    use crate::testing::{examples, unsolved_puzzles};

    /// For each entry, its version and a hash of the values that this version gives.
    const KNOWN: &str = "\
        exocet 1 41dd1b67, loop 1 21c032e6, rank0 1 014f9603, symmetry 1 64db3a4d, \
        tridagon 1 59242d57, any_pattern 1 168fff6a, minlex 1 239009ed, expanded 1 715082fa, \
        solution_minlex 1 dff101bf, minimal 1 e5f71b70, te_depth 1 f1009434, braids 1 9847611a, \
        rating 1 de04a535, exotic_rating 1 2533988a, floors 1 4c6d3b2e, floors-5 1 02aea2c4, \
        impossible 1 475a253c, position 1 93bcbd92, more-exocets 1 873cb69a, \
        whips 1 2bc7ddaa, levels 1 5ac94f9f, g-levels 1 671eedca, cyclic-levels 1 5ac94f9f, file-levels 1 5ac94f9f";

    #[test]
    fn no_value_changes_without_a_new_version() {
        let catalogue = Catalogue::new(Family::DEFAULT, &Vec::from_iter(Extra::all()), Default::default());
        let mut hashes = vec![Sha256::new(); catalogue.entries().len()];
        let (symmetric, rare) = (
            include_str!("../../../../datasets/symmetric.txt"),
            include_str!("../../../../datasets/rare.txt"),
        );
        let listed = symmetric.lines().step_by(100).chain(rare.lines().step_by(25));
        let hard = examples(0).chain(listed.map(|line| unique(&line.parse().unwrap()).unwrap()));
        let (hard, easy) =
            (hard.map(|puzzle| (puzzle, 15)), unsolved_puzzles(3).take(3).map(|puzzle| (puzzle, u32::MAX)));
        let guarded = include_str!("../../../../examples/tridagons.txt").lines().skip(3).take(3);
        let guarded = guarded.map(|line| unique(&line.parse().unwrap()).unwrap());
        let of_chains = |entry: &Entry| entry.name == "whips" || entry.name.ends_with("levels");
        for (puzzle, most_cost) in hard.chain(easy).chain(guarded.map(|puzzle| (puzzle, 0))) {
            let (control, mut values) = (Control::default(), catalogue.blank());
            let job = Job::new(&puzzle, puzzle.position(), &control);
            for (index, entry) in catalogue
                .entries()
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.cost <= most_cost || (most_cost == 0 && of_chains(entry)))
            {
                catalogue.fill(index, &job, &mut values);
                let own = catalogue.starts[index]..catalogue.starts[index] + entry.columns.len();
                own.for_each(|place| hashes[index].update(format!("{:?}", values.get(place))));
            }
        }
        let now = catalogue.entries().iter().zip(hashes);
        let now: Vec<_> = now
            .filter(|(entry, _)| !entry.is_of_table)
            .map(|(entry, hash)| {
                format!("{} {} {}", entry.name, entry.version, hex::encode(&hash.finalize()[..4]))
            })
            .collect();
        assert_eq!(now.join(", "), KNOWN, "if the values of an entry have changed, raise its version");
    }
}
