//! Checks loops and virus chains.

use super::typed::Printed;
use super::{Check, Proven, Titles, Verifier};
use crate::grid::{Candidates, Cells, Digits, House, HouseKind};
use crate::patterns::{Evidence, Finding, Loop, VirusChain};

impl Verifier {
    fn domino_loop(&self, ring: &Loop, pivots: usize) -> Proven {
        let Loop { pairs, links, .. } = ring;
        let (open, count) = (self.position.open(), 2 * pivots);
        require!(
            ring.pivots.len() == pivots && !ring.pivots.meets(open),
            "there are not {pivots} solved pivots"
        );
        require!(
            pairs.len() == count && links.len() == count,
            "there are not {count} pairs and {count} links"
        );
        let cells: Cells = pairs.iter().copied().collect();
        require!(cells.len() == 2 * count, "pairs overlap");
        require!(
            links.iter().map(|link| link.house).collect::<crate::grid::Houses>().len() == count,
            "two links share a house"
        );
        for (index, &pair) in pairs.iter().enumerate() {
            let (before, after) = (links[index], links[(index + 1) % count]);
            require!(
                (before.house.kind() == HouseKind::Box) == (index % 2 == 0),
                "the links are not in boxes and lines in turn"
            );
            let mini_line = before.house.cells() & after.house.cells();
            require!(
                pair.len() == 2 && mini_line.len() == 3 && pair == mini_line - ring.pivots,
                "{pair} is not a pivot's pair in {} and {}",
                before.house,
                after.house
            );
            require!(pair.meets(open), "both cells of {pair} are solved");
            let uncovered = self.position.digits_in(pair & open) - before.digits - after.digits;
            require!(uncovered.is_empty(), "no link covers {uncovered} in {pair}");
        }
        let boxes = || links.iter().step_by(2).map(|link| link.house.cells());
        require!(
            boxes().all(|block| (block & ring.pivots).len() == 1),
            "a box of the ring has not one pivot"
        );
        require!((cells - open).len() <= 4, "more than four cells of the ring are solved");
        let offered: usize = links.iter().map(|link| link.digits.len()).sum();
        require!(
            offered == (cells & open).len(),
            "the links have {offered} digits for {} open cells",
            (cells & open).len()
        );
        Ok(links
            .iter()
            .map(|link| self.position.candidates_among(link.digits, link.house.cells() - cells))
            .collect())
    }

    pub(super) fn v_loop(&self, ring: &Loop) -> Proven {
        let removed = self.domino_loop(ring, 4)?;
        require!(ring.links.iter().all(|link| link.digits.len() == 2), "a link has not two digits");
        require!(
            ring.pairs.iter().all(|&pair| self.position.digits_in(pair).len() == 4),
            "a pair has not four candidates"
        );
        Ok(removed)
    }

    fn sk_loop(&self, ring: &Loop) -> Proven {
        let removed = self.v_loop(ring)?;
        let [a, b, c, d] = [0, 2, 4, 6].map(|index| ring.links[index].digits);
        require!(
            a == c && b == d && !a.meets(b),
            "the box links are not two disjoint pairs, opposite corners alike"
        );
        Ok(removed)
    }
}

impl Check for Loop {
    const TITLES: Titles = &[
        ("SK loop:", "sk_loop"),
        ("V loop:", "v_loop"),
        ("Domino loop:", "domino_loop"),
        ("Six-box loop:", "six_box_loop"),
    ];

    fn proven(&self, verifier: &Verifier, finding: &Finding) -> Proven {
        match finding.evidence {
            Evidence::SkLoop(_) => verifier.sk_loop(self),
            Evidence::VLoop(_) => verifier.v_loop(self),
            Evidence::SixBoxLoop(_) => verifier.domino_loop(self, 6),
            _ => verifier.domino_loop(self, 4),
        }
    }

    fn read(printed: &Printed, _: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        printed.ring().map(match printed.pattern {
            "sk_loop" => Evidence::SkLoop,
            "v_loop" => Evidence::VLoop,
            "six_box_loop" => Evidence::SixBoxLoop,
            _ => Evidence::DominoLoop,
        })
    }
}

impl Check for VirusChain {
    const TITLES: Titles = &[("Virus chain of ", "virus_chain")];

    fn proven(&self, verifier: &Verifier, _: &Finding) -> Proven {
        let VirusChain { pairs, links, ends } = self;
        require!(
            pairs.len() >= 3 && pairs.len() == links.len() + 1,
            "there are not three pairs or more with a link between each two"
        );
        let digits: Vec<Digits> =
            [ends[0]].into_iter().chain(links.iter().map(|link| link.digits)).chain([ends[1]]).collect();
        for (&pair, sides) in pairs.iter().zip(digits.windows(2)) {
            let in_one_house = House::all().any(|house| pair.is_subset(house.cells()));
            require!(
                pair.len() == 2 && in_one_house && pair.is_subset(verifier.position.open()),
                "{pair} is not two open cells in one house"
            );
            let held = verifier.position.digits_in(pair);
            let splits =
                sides.iter().all(|side| side.len() == 2) && held.len() == 4 && held == sides[0] | sides[1];
            require!(splits, "{pair} holds {held}, which is not {} and {}", sides[0], sides[1]);
        }
        for (link, neighbours) in links.iter().zip(pairs.windows(2)) {
            let cells = neighbours[0] | neighbours[1];
            require!(
                cells.len() == 4 && cells.is_subset(link.house.cells()),
                "{cells} are not four cells of {}",
                link.house
            );
        }
        Ok(Candidates::default())
    }

    fn read(printed: &Printed, _: &Verifier, _: &[Evidence]) -> Option<Evidence> {
        let (links, pairs, ends) = printed.chain()?;
        Some(Evidence::VirusChain(VirusChain { pairs, links, ends: ends.try_into().ok()? }))
    }
}
