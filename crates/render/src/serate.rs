//! A puzzle's ratings in a format of serate's.

use std::time::Duration;

use trawl_engine::rate::Ratings;
use trawl_engine::record::{Content, Record};
use trawl_engine::techniques::{Rating, Technique};

/// What a code stands for on Sudoku Explainer's scale.
pub fn code(ratings: &Ratings, code: char) -> Option<String> {
    let name = |technique: Option<Technique>| technique.map_or("none", Technique::title).to_owned();
    Some(match code {
        'r' => ratings.er.to_string(),
        'p' => ratings.ep.to_string(),
        'd' => ratings.ed.to_string(),
        'R' => name(ratings.er_technique),
        'P' => name(ratings.ep_technique),
        'D' => name(ratings.ed_technique),
        'S' if ratings.er == Rating::MAX => "xx".into(),
        'S' => short_name(ratings.er_technique).into(),
        'T' => short_name(ratings.ep_technique).into(),
        'U' => short_name(ratings.ed_technique).into(),
        _ => return None,
    })
}

/// SukakuExplainer's abbreviation, or our own name for a technique that it lacks.
fn short_name(technique: Option<Technique>) -> &'static str {
    use Technique::*;
    let Some(technique) = technique else { return "O" };
    match technique {
        FullHouse | HiddenSingle => "HS",
        NakedSingle => "NS",
        DirectPointing | DirectHiddenPair => "DP",
        DirectClaiming => "DC",
        DirectHiddenTriple => "DT",
        Pointing => "Po",
        Claiming => "Cl",
        NakedPair => "NP",
        NakedTriple => "NT",
        NakedQuad => "NQ",
        HiddenPair => "HP",
        HiddenTriple => "HT",
        HiddenQuad => "HQ",
        XWing => "XW",
        Swordfish => "SF",
        Jellyfish => "JF",
        XyWing => "XYW",
        XyzWing => "XYZW",
        UniqueRectangle1 => "UR1",
        UniqueRectangle2 => "UR2",
        UniqueRectangle3 => "UR3",
        UniqueRectangle4 => "UR4",
        UniqueLoop1 => "UL1",
        UniqueLoop2 => "UL2",
        UniqueLoop3 => "UL3",
        UniqueLoop4 => "UL4",
        Bug1 => "BUG1",
        Bug2 => "BUG2",
        Bug3 => "BUG3",
        Bug4 => "BUG4",
        AlignedPair => "APE",
        AlignedTriple => "ATE",
        XCycle => "BiXCy",
        YCycle => "BiYCy",
        XChain => "FXC",
        MixedCycle => "BiCy",
        MixedChain => "FC",
        Nishio => "NFC",
        CellForcing => "LFC",
        HouseForcing => "RFC",
        DynamicForcing => "DFC",
        DynamicPlus => "DFC+",
        NestedChains => "DFC+FC",
        NestedForcing => "DFC+MFC",
        NestedDynamic | NestedTwice => "DFC+DFC",
        other => other.name(),
    }
}

/// With its line end. `of_scale` gives the codes of the ratings. One that is not known stays as it is.
pub fn line(
    format: &str,
    record: &Record,
    number: u64,
    of_scale: impl Fn(char) -> Option<String>,
    time: Duration,
) -> String {
    let (cells, whole) = match &record.content {
        Content::Puzzle(puzzle) => (puzzle.to_string(), None),
        Content::Position { position, .. } => (position.placed().to_string(), Some(position)),
        Content::Unreadable(_) => (record.text.replace('\n', " "), None),
    };
    let mut line = String::new();
    let mut rest = format.chars();
    while let Some(character) = rest.next() {
        if character != '%' {
            line.push(character);
            continue;
        }
        line += &match rest.next() {
            // A puzzle that was written over several lines is put on one.
            Some('g') if record.text.contains('\n') => {
                whole.map_or_else(|| cells.clone(), ToString::to_string)
            }
            Some('g') => record.text.clone(),
            Some('i') => cells.clone(),
            Some('n') => number.to_string(),
            Some('e') => elapsed(time),
            Some('t') => "\t".into(),
            Some('l') => "\n".into(),
            Some('%') | None => "%".into(),
            Some(other) => of_scale(other).unwrap_or_else(|| format!("%{other}")),
        };
    }
    line + "\n"
}

fn elapsed(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds}.{:02}s", time.subsec_millis() / 10),
        seconds @ ..3600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds @ ..86_400 => format!("{}h{:02}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d{:02}h", seconds / 86_400, seconds / 3600 % 24),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_its_two_largest_units() {
        let times = [70, 59_999, 61_000, 3_725_000, 180_000_000].map(Duration::from_millis).map(elapsed);
        assert_eq!(times, ["0.07s", "59.99s", "1m01s", "1h02m", "2d02h"]);
    }
}
