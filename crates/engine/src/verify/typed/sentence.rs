//! The claims among other words, whatever punctuation or markup is around them.

const REMOVES: [&str; 5] = ["<>", "≠", "!=", "/=", "#"];

fn is_digit(c: char) -> bool {
    matches!(c, '1'..='9')
}

/// The digits that a text begins with, and the rest.
fn digits(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(is_digit);
    (rest.len() < text.len()).then(|| text.split_at(text.len() - rest.len()))
}

/// What follows the cells that a text begins with, such as `r1c23,r4c2`.
fn after_cells(text: &str) -> Option<&str> {
    let rest = digits(digits(text.strip_prefix('r')?)?.1.strip_prefix('c')?)?.1;
    after_cells(rest.strip_prefix(',').unwrap_or(rest)).or(Some(rest))
}

/// The sign and the digits before cells, as in `-3r1c9`, `-3 r1c9`, `-(3)r1c9` or `+4r1c9`.
fn sign_before(before: &str) -> Option<(&'static str, &str)> {
    let before = before.strip_suffix([' ', ')']).unwrap_or(before);
    let rest = before.trim_end_matches(is_digit);
    let (own, rest) = (&before[rest.len()..], rest.strip_suffix('(').unwrap_or(rest));
    let (sign, rest) = match rest.strip_suffix('+') {
        Some(rest) => ("=", rest),
        None => ("<>", rest.strip_suffix(['-', '–', '—', '−'])?),
    };
    // Between two nodes of a chain, a dash is a link.
    (!own.is_empty() && !rest.ends_with(|c: char| c.is_alphanumeric() || c == ')')).then_some((sign, own))
}

/// The sign and the digits after cells, as in `r1c9<>3` or `r1c9 = 4`, and what follows them.
fn sign_after(after: &str) -> Option<(&'static str, &str, &str)> {
    let after = after.trim_start();
    if let Some(rest) = REMOVES.iter().find_map(|sign| after.strip_prefix(sign)) {
        let list = rest.trim_start();
        let mut rest = digits(list)?.1;
        while let Some((_, more)) =
            rest.strip_prefix([',', '/']).and_then(digits).filter(|(_, more)| !more.starts_with('r'))
        {
            rest = more;
        }
        return Some(("<>", &list[..list.len() - rest.len()], rest));
    }
    // Several digits are the cells' candidates, and a digit before cells is the next node of a chain.
    let (own, rest) = digits(after.strip_prefix('=')?.trim_start())?;
    (own.len() == 1 && after_cells(rest).is_none()).then_some(("=", own, rest))
}

/// Each as `r4c2<>1` or `r4c2=5`. One whose cells cannot be told is given as it stands.
pub(super) fn claims_in(text: &str) -> Vec<String> {
    let (text, mut claims, mut start) = (text.to_ascii_lowercase(), Vec::new(), 0);
    while let Some(next) = text[start..].chars().next() {
        let (before, rest) = text.split_at(start);
        let Some(mut after) = after_cells(rest).filter(|_| !before.ends_with(char::is_alphabetic)) else {
            let is_removal =
                REMOVES[..2].iter().any(|sign| rest.starts_with(sign)) && sign_after(rest).is_some();
            claims.extend(is_removal.then(|| format!("?{}", rest.split(' ').next().unwrap_or(rest))));
            start += next.len_utf8();
            continue;
        };
        let cells = rest[..rest.len() - after.len()].split(',');
        let later = sign_after(after).map(|(sign, own, rest)| {
            after = rest;
            (sign, own)
        });
        for (sign, own) in sign_before(before).into_iter().chain(later) {
            claims.extend(cells.clone().map(|cells| format!("{cells}{sign}{}", own.replace([',', '/'], ""))));
        }
        start = text.len() - after.len();
    }
    claims
}

pub(in crate::verify) fn has_claim(text: &str) -> bool {
    !claims_in(text).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_is_found_however_it_is_spelled_and_marked() {
        let removals = [
            "r1c9<>3",
            "R1C9 <> 3",
            "r1c9≠3",
            "r1c9#3",
            "r1c9 != 3",
            "-3r1c9",
            "-3 r1c9",
            "−3r1c9",
            "-(3)r1c9",
        ];
        let spellings = [(&removals[..], "r1c9<>3"), (&["r1c9=3", "r1c9 =3", "r1c9= 3", "+3r1c9"], "r1c9=3")];
        for frame in
            ["@", "So @!", "\"@\"", "**@**", "`@`", "[color=red]@[/color]", "so\t@.", "so\u{a0}@", "(@)"]
        {
            for (all, claim) in spellings {
                all.iter().for_each(|own| {
                    assert_eq!(claims_in(&frame.replace('@', own)), [claim], "{frame} {own}")
                });
            }
        }
        assert_eq!(claims_in("r1c1,r2c23<>4,5, b1p3<>4"), ["r1c1<>45", "r2c23<>45", "?<>4"]);
        assert!(!has_claim("base r5c46=136, (1=2)r1c1-(2)r2c2=3r2c5 - (3)r4c5, a <> b, #3"));
    }
}
