//! What `verify` says of a statement that holds.

use trawl_engine::grid::{Constraint, Position};
use trawl_engine::verify::judge::{Rank0, Verdict};

use super::findings::{finding, title};
use super::xsudo::counted;

/// What it is, in one line without its end.
pub fn subject(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Rank0(logic) => format!("Rank 0: {}", size(logic)),
        Verdict::Finding(found) => title(found),
        Verdict::OtherExocet(found) => {
            format!("An exocet of no named kind:{}", title(found).split_once(':').unwrap_or_default().1)
        }
    }
}

fn size(Rank0 { truths, pure, .. }: &Rank0) -> String {
    format!("{truths} truths and {truths} links, {}", if *pure { "pure" } else { "not pure" })
}

/// What it is, and the eliminations. Between them, `with_proof` gives a finding's argument.
pub fn verdict(position: &Position, verdict: &Verdict, with_proof: bool) -> String {
    let mut text = match verdict {
        Verdict::Rank0(logic) => format!("rank 0, {}\n", size(logic)),
        _ => format!("holds. {}\n", subject(verdict)),
    };
    match verdict {
        Verdict::Rank0(logic) => {
            let Rank0 { overlap, left_out, eliminations, .. } = &**logic;
            if !overlap.is_empty() {
                text += &format!("  truths overlap in {overlap}\n");
            }
            if !left_out.is_empty() {
                let sets: Vec<String> = left_out.iter().map(Constraint::to_string).collect();
                text += &format!("  left out, as they are solved: {}\n", sets.join(" "));
            }
            text + &format!("  {}\n", counted(eliminations))
        }
        Verdict::Finding(found) | Verdict::OtherExocet(found) if with_proof => {
            text + finding(position, found, 0).split_once('\n').map_or("", |(_, proof)| proof)
        }
        Verdict::Finding(found) | Verdict::OtherExocet(found) => {
            text + &format!("  {}\n", counted(&found.eliminations))
        }
    }
}
