//! Ratings, authors and labels in lines that have no header.
//!
//! A number is taken only where the line's form leaves no doubt what it is.

use trawl_engine::record::is_rating;

use super::Fields;
use super::delimited::{self, DELIMITERS, SPACES};
use super::encoding::UNDECODED;

/// What is said of a line that may hold a rating, but not for certain.
const DOUBT: &str = "a number here may be a rating, but nothing says so, and it is kept in `extra` \
                     only; to name the columns, put a header such as `puzzle er` above the list";

/// A number without a sign, with a point or a comma, perhaps typed in East Asian full-width digits.
pub(super) fn number(text: &str) -> Option<f64> {
    if !text.starts_with(char::is_numeric) {
        return None;
    }
    let narrow = |c: char| match c {
        ',' | '，' | '．' => '.',
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        c => c,
    };
    let number = text.parse().or_else(|_| text.chars().map(narrow).collect::<String>().parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number, as a spreadsheet may write it: `3274483`, `3,274,483` or `3274483.0`.
pub(super) fn integer(text: &str) -> Option<i64> {
    let text = [".0", ",0", ".00", ",00"].iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
    if is_digits(text) {
        return text.parse().ok();
    }
    let groups: Vec<_> = text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    Some(groups.concat()).filter(|digits| grouped && is_digits(digits))?.parse().ok()
}

/// A number on Sudoku Explainer's scale, which runs in tenths. 0.0 and 20.0 are serate's marks.
fn rating(text: &str) -> Option<f64> {
    number(text).filter(|&value| {
        (value == 0.0 || (1.0..=20.0).contains(&value)) && (value * 10.0).round() / 10.0 == value
    })
}

fn has_point(text: &str) -> bool {
    text.contains(['.', ',', '．'])
}

/// `10.8/10.8/9.6` at the start of a text.
pub(super) fn slashed(text: &str) -> Option<[f64; 3]> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !".,/".contains(c)).unwrap_or(text.len());
    let [er, ep, ed] = text[..end].split('/').collect::<Vec<_>>()[..] else { return None };
    // The last may run into the next value of a line with commas.
    let ed = if er.contains(',') { ed.trim_end_matches(',') } else { ed.split(',').next()? };
    [er, ep, ed].into_iter().all(has_point).then_some([rating(er)?, rating(ep)?, rating(ed)?])
}

/// Each of ER, EP and ED is the hardest of fewer steps than the one before.
fn descending([er, ep, ed]: &[f64; 3]) -> bool {
    er >= ep && ep >= ed
}

fn three(texts: [&str; 3]) -> Option<[f64; 3]> {
    Some([rating(texts[0])?, rating(texts[1])?, rating(texts[2])?]).filter(descending)
}

/// `11.9 11.9 09.9` at the start of a text.
fn spaced(text: &str) -> Option<[f64; 3]> {
    let mut words = text.split(';').next()?.split_whitespace();
    let words = [words.next()?, words.next()?, words.next()?];
    three(words).filter(|_| words.into_iter().any(has_point))
}

fn is_name(text: &str) -> bool {
    text.contains(|c: char| c.is_alphabetic() || c == UNDECODED) && !text.contains(['#', '='])
}

/// serate's marks leave what the line has said before.
pub(super) fn set_ratings(fields: &mut Fields, ratings: [Option<f64>; 3]) {
    for (field, rating) in [&mut fields.er, &mut fields.ep, &mut fields.ed].into_iter().zip(ratings) {
        *field = rating.filter(|&rating| is_rating(rating)).or(*field);
    }
}

/// A text without the ratings that serate has appended to it, and those ratings.
fn appended(text: &str) -> Option<(&str, [f64; 3])> {
    text.rmatch_indices('=').find_map(|(place, _)| {
        let start = place.checked_sub(2)?;
        let name = text.get(start..place)?;
        let ratings = slashed(&text[place + 1..]).filter(|_| name.eq_ignore_ascii_case("ED"))?;
        Some((text[..start].trim_end(), ratings))
    })
}

/// Reads the text before and after a puzzle with so many clues. Also says what was in doubt.
pub(super) fn read(before: &str, after: &str, clues: impl Fn() -> usize) -> (Fields, Option<&'static str>) {
    if before.is_empty() && after.is_empty() {
        return (Fields::default(), None);
    }
    let (fields, doubt) = read_decoded(before, after, &clues);
    if !after.contains(UNDECODED) {
        return (fields, doubt);
    }
    let (spaced, doubt) = read_decoded(before, after.replace(UNDECODED, " ").trim(), &clues);
    // A name keeps the marks of what is missing from it.
    let (author, label) = (fields.author.or(spaced.author), fields.label.or(spaced.label));
    let (er, ep, ed) = (spaced.er.or(fields.er), spaced.ep.or(fields.ep), spaced.ed.or(fields.ed));
    let sequence = fields.sequence.or(spaced.sequence);
    (Fields { er, ep, ed, author, label, sequence, columns: Vec::new() }, doubt.filter(|_| er.is_none()))
}

fn read_decoded(before: &str, after: &str, clues: &impl Fn() -> usize) -> (Fields, Option<&'static str>) {
    // serate appends its ratings to the line that it was given, whatever that holds.
    let (mut after, mut named) = (after, Vec::new());
    while let Some((rest, ratings)) = appended(after) {
        after = rest;
        named.push(ratings);
    }
    let mut delimiters = DELIMITERS.into_iter().filter(|&delimiter| after.contains(delimiter));
    let mut fields = delimiters.find_map(|d| database(after, d, clues)).unwrap_or_default();
    let unnamed = slashed(after.trim_start_matches(['(', '[', '"'])).filter(descending);
    for ratings in unnamed.or_else(|| spaced(after)).into_iter().chain(named.into_iter().rev()) {
        set_ratings(&mut fields, ratings.map(Some));
    }
    let padding = |c: char| c.is_whitespace() || ",;:|\"".contains(c);
    let (label, lone) = (before.trim_matches(padding), after.trim_matches(padding));
    let one_word = !label.is_empty() && !label.contains(|c| padding(c) || "[<{=".contains(c));
    if one_word && !(has_point(label) && rating(label).is_some()) {
        // Sudoku Exchange's bank has twelve hexadecimal digits, the puzzle and its rating.
        let bank = label.len() == 12 && label.bytes().all(|byte| byte.is_ascii_hexdigit());
        fields.er =
            fields.er.or_else(|| rating(lone).filter(|&er| is_rating(er) && (bank || has_point(lone))));
        fields.label.get_or_insert_with(|| label.into());
    }
    let doubt = fields.er.is_none() && fields.ed.is_none() && [before, after].into_iter().any(may_be_rated);
    (fields, doubt.then_some(DOUBT))
}

fn may_be_rated(text: &str) -> bool {
    let words = text.split([SPACES, '\t', ';', '|', '/', '(', ')', '"', '=']);
    let words = words.flat_map(|word| [word].into_iter().chain(word.split(',')));
    has_point(text) && words.filter(|word| has_point(word)).any(|word| rating(word).is_some_and(is_rating))
}

/// The lines of champagne's database: `er;ep;ed;author;label;sequence;clues`, which may stop
/// early, and the older `sequence;author;label`.
fn database(text: &str, delimiter: char, clues: impl Fn() -> usize) -> Option<Fields> {
    let text = text.strip_prefix('#').unwrap_or(text);
    let values: Vec<_> = delimited::split(text, delimiter).take(7).map(|value| value.text).collect();
    let value = |index: usize| values.get(index).map_or("", |value| value.as_ref());
    let owned = |index: usize| Some(value(index).to_owned()).filter(|text| !text.is_empty());
    let first = [value(0), value(1), value(2)];
    let ratings = first.map(rating);
    // A spreadsheet writes 11.0 as 11, and a rating may be missing. The clue count then vouches
    // for the form.
    let vouched = || is_name(value(3)) && value(6).parse() == Ok(clues());
    let plain = three(first).is_some() && first.into_iter().any(has_point);
    let mut fields = Fields::default();
    if plain || first == [""; 3] || vouched() && ratings.iter().flatten().is_sorted_by(|a, b| a >= b) {
        set_ratings(&mut fields, ratings);
        if !value(3).starts_with('#') && number(value(3)).is_none() {
            (fields.author, fields.label, fields.sequence) = (owned(3), owned(4), integer(value(5)));
        }
    } else if values.len() >= 3 && is_name(value(1)) {
        fields.sequence = Some(integer(value(0)).filter(|_| !may_be_rated(value(0)))?);
        (fields.author, fields.label) = (owned(1), owned(2));
    } else {
        return None;
    }
    Some(fields)
}
