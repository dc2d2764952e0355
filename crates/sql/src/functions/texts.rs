//! Functions of text. Places count characters, from 1.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::Result;
use regex::Regex;

use super::{Each, cast, expect, lenient, strict};
use crate::expr::Expr;
use crate::limits::{self, LITTLE};
use crate::types::Type;
use crate::value::Value;

/// The longest text that padding or repeating may make, in characters.
const LONGEST: i64 = 10_000;

/// The characters at these places, counted from 0, as far as the text has them.
pub(super) fn part(text: &str, places: Range<i64>) -> Value<'static> {
    let start = places.start.max(0);
    text.chars()
        .skip(start as usize)
        .take(places.end.saturating_sub(start).max(0) as usize)
        .collect::<String>()
        .into()
}

pub(super) fn length(text: &str) -> i64 {
    text.chars().count() as i64
}

pub(crate) fn joined(parts: &[&str], between: &str) -> Result<Value<'static>> {
    let gaps = parts.len().saturating_sub(1) * between.len();
    limits::text(gaps + parts.iter().map(|part| part.len()).sum::<usize>())?;
    Ok(parts.join(between).into())
}

fn replaced(text: &str, old: &str, new: &str) -> Result<Value<'static>> {
    if new.len() > old.len() && text.len() * new.len() > LITTLE {
        // One byte is counted many times faster than it is searched for.
        let count = match old.as_bytes() {
            &[byte] => text.bytes().filter(|&own| own == byte).count(),
            _ => text.matches(old).count(),
        };
        limits::text(text.len() + count * (new.len() - old.len()))?;
    }
    Ok(text.replace(old, new).into())
}

/// With the first `most` matches replaced. In `new`, `\1` stands for a group.
fn replaced_by_regex(text: &str, regex: &Regex, new: &str, most: usize) -> Result<Value<'static>> {
    let (mut result, mut done) = (String::new(), 0);
    let mut add = |more: &str| {
        if result.len() + more.len() > result.capacity() {
            limits::text(result.len() + more.len())?;
        }
        result.push_str(more);
        anyhow::Ok(())
    };
    for groups in regex.captures_iter(text).take(most) {
        let found = groups.get(0).map_or(done..done, |found| found.range());
        add(&text[done..found.start])?;
        done = found.end;
        let mut rest = new.chars();
        while let Some(c) = rest.next() {
            let next = if c == '\\' { rest.next() } else { None };
            match next.and_then(|digit| digit.to_digit(10)) {
                Some(group) => add(groups.get(group as usize).map_or("", |part| part.as_str()))?,
                None => add(next.unwrap_or(c).encode_utf8(&mut [0; 4]))?,
            }
        }
    }
    add(&text[done..])?;
    Ok(result.into())
}

/// An element of a pattern of `LIKE`.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Any,
    One,
    Just(char),
}

/// Only the last `%` so far need ever take more, so no pattern costs more than length times length.
fn is_like(mut text: std::str::Chars<'_>, mut marks: &[Mark]) -> bool {
    let mut retry = None;
    loop {
        match (marks.split_first(), text.clone().next()) {
            (Some((Mark::Any, [])), _) | (None, None) => return true,
            (Some((Mark::Any, rest)), _) => (marks, retry) = (rest, Some((rest, text.clone()))),
            (Some((&mark, rest)), Some(c)) if mark == Mark::One || mark == Mark::Just(c) => {
                marks = rest;
                text.next();
            }
            _ => match &mut retry {
                Some((rest, later)) if !later.as_str().is_empty() => {
                    later.next();
                    (marks, text) = (rest, later.clone());
                }
                _ => return false,
            },
        }
    }
}

fn marks(pattern: &str, escape: Option<char>) -> Result<Vec<Mark>> {
    limits::fits(2 * pattern.len() * size_of::<Mark>())?;
    let (mut marks, mut rest) = (Vec::new(), pattern.chars());
    while let Some(c) = rest.next() {
        marks.push(match c {
            _ if Some(c) == escape => match rest.next() {
                Some(c) => Mark::Just(c),
                None => refuse!("a pattern of LIKE may not end in its escape character"),
            },
            '%' => Mark::Any,
            '_' => Mark::One,
            _ => Mark::Just(c),
        });
    }
    Ok(marks)
}

/// Character for character, so that no length changes.
fn lower(text: &str) -> String {
    text.chars().map(|c| c.to_lowercase().next().unwrap_or(c)).collect()
}

fn upper(text: &str) -> String {
    let one = |c: char| if c.to_uppercase().len() == 1 { c.to_uppercase().next().unwrap_or(c) } else { c };
    text.chars().map(|c| if c == 'ß' { 'ẞ' } else { one(c) }).collect()
}

/// A function whose second argument is a pattern, which is compiled once if it is constant.
fn with_pattern<P: Send + Sync + 'static>(
    name: &str,
    kind: Type,
    arguments: Vec<Expr>,
    compile: impl Fn(&str) -> Result<P> + Send + Sync + 'static,
    each: impl Fn(&P, &[Value<'_>]) -> Result<Value<'static>> + Send + Sync + 'static,
) -> Result<Expr> {
    let constant = arguments[1].value().filter(|pattern| !pattern.is_null());
    let compiled = constant.map(|pattern| compile(pattern.text())).transpose()?;
    strict(name, kind, arguments, move |row| match &compiled {
        Some(pattern) => each(pattern, row),
        None => each(&compile(row[1].text())?, row),
    })
}

pub(crate) fn like(text: &Expr, pattern: &Expr, escape: Option<char>, any_case: bool) -> Result<Expr> {
    fn fold(text: &str, any_case: bool) -> Cow<'_, str> {
        if any_case { lower(text).into() } else { text.into() }
    }
    let arguments = vec![expect("LIKE", text, Type::Text)?, expect("LIKE", pattern, Type::Text)?];
    let compile = move |pattern: &str| marks(&fold(pattern, any_case), escape);
    with_pattern(&format!("like {escape:?} {any_case}"), Type::Flag, arguments, compile, move |marks, row| {
        Ok(is_like(fold(row[0].text(), any_case).chars(), marks).into())
    })
}

/// `options` are DuckDB's letters. With `whole`, the pattern must match all of the text.
fn regex(pattern: &str, options: &str, whole: bool) -> Result<Regex> {
    if let Some(option) = options.chars().find(|&option| !"cigs".contains(option)) {
        refuse!("`{option}` is no option of a regular expression here: the options are c, i, s and g");
    }
    // The regex crate bounds what it compiles to 10 MB, but not the syntax tree.
    limits::fits((10 << 20) + 512 * pattern.len())?;
    let build = |pattern: &str| {
        let any_case = options.rfind('i') > options.rfind('c');
        regex::RegexBuilder::new(pattern)
            .case_insensitive(any_case)
            .dot_matches_new_line(options.contains('s'))
            .build()
    };
    // In DuckDB's RE2, `\d`, `\w`, `\s` and `\b` know only ASCII.
    let (mut ascii, mut rest, mut in_class) = (String::new(), pattern.chars(), false);
    while let Some(c) = rest.next() {
        in_class = c == '[' || in_class && c != ']';
        let next = if c == '\\' { rest.next() } else { None };
        match next {
            Some('d') => ascii += "[0-9]",
            Some('D') => ascii += "[^0-9]",
            Some('w') => ascii += "[0-9A-Za-z_]",
            Some('W') => ascii += "[^0-9A-Za-z_]",
            Some('s') => ascii += r"[\t\n\f\r ]",
            Some('S') => ascii += r"[^\t\n\f\r ]",
            Some('b') if !in_class => ascii += r"(?-u:\b)",
            // To RE2 these are plain signs, and no ends of words or operators of sets.
            Some(sign @ ('<' | '>')) => ascii.push(sign),
            None if in_class && matches!(c, '&' | '~') => ascii.extend(['\\', c]),
            _ => ascii.extend([c].into_iter().chain(next)),
        }
    }
    match build(pattern).and_then(|_| build(&if whole { format!("^(?:{ascii})$") } else { ascii })) {
        Ok(regex) => Ok(regex),
        Err(error) => refuse!("{error}"),
    }
}

/// A call of `regexp_...`, whose options come after `count` arguments.
fn by_regex(name: &str, arguments: &[Expr], count: usize) -> Result<Expr> {
    let options = match arguments.get(count).map(Expr::value) {
        None => String::new(),
        Some(Some(Value::Text(options))) => options.to_string(),
        _ => refuse!("the options of {name} are letters in 'single quotes'"),
    };
    let kind = |index| if (name, index) == ("regexp_extract", 2) { Type::Whole } else { Type::Text };
    let arguments =
        arguments.iter().take(count).enumerate().map(|(index, own)| expect(name, own, kind(index)));
    let (arguments, own) = (arguments.collect::<Result<_>>()?, format!("{name} {options}"));
    let (whole, most) = (name == "regexp_full_match", if options.contains('g') { usize::MAX } else { 1 });
    let compile = move |pattern: &str| regex(pattern, &options, whole);
    match name {
        "regexp_extract" => with_pattern(&own, Type::Text, arguments, compile, |regex, row| {
            let group = row.get(2).map_or(0, Value::whole) as usize;
            Ok(regex
                .captures(row[0].text())
                .and_then(|all| all.get(group))
                .map_or("", |part| part.as_str())
                .into())
        }),
        "regexp_replace" => with_pattern(&own, Type::Text, arguments, compile, move |regex, row| {
            replaced_by_regex(row[0].text(), regex, row[2].text(), most)
        }),
        _ => with_pattern(&own, Type::Flag, arguments, compile, |regex, row| {
            Ok(regex.is_match(row[0].text()).into())
        }),
    }
}

fn split<'a>(text: &'a str, mark: &str) -> Result<Vec<&'a str>> {
    if text.len() > LITTLE {
        limits::fits(text.matches(mark).count() * 2 * Value::BYTES)?;
    }
    Ok(if mark.is_empty() { text.split_inclusive(|_| true).collect() } else { text.split(mark).collect() })
}

fn padded(row: &[Value<'_>], on_the_left: bool) -> Result<Value<'static>> {
    let (text, width, filling) = (row[0].text(), row[1].whole(), row.get(2).map_or(" ", Value::text));
    let spare = width.saturating_sub(length(text));
    if spare <= 0 {
        return Ok(part(text, 0..width));
    } else if filling.is_empty() || width > LONGEST {
        refuse!("padding needs some text to pad with, and makes {LONGEST} characters at most");
    }
    let filling: String = filling.chars().cycle().take(spare as usize).collect();
    Ok(if on_the_left { filling + text } else { text.to_owned() + &filling }.into())
}

fn substring(row: &[Value<'_>]) -> Result<Value<'static>> {
    let (text, place) = (row[0].text(), row[1].whole());
    let start = if place < 0 { length(text) + place } else { place - 1 };
    let end = row.get(2).map_or(i64::MAX, |count| start.saturating_add(count.whole()));
    Ok(part(text, start.min(end)..start.max(end)))
}

/// `signature` has a `t` for each argument that is text, and a `w` for each whole number.
fn typed(name: &str, arguments: &[Expr], signature: &str, kind: Type, each: impl Each) -> Result<Expr> {
    let one =
        |(argument, letter)| expect(name, argument, if letter == 't' { Type::Text } else { Type::Whole });
    strict(name, kind, arguments.iter().zip(signature.chars()).map(one).collect::<Result<_>>()?, each)
}

pub(super) fn call(name: &str, all: &[Expr]) -> Result<Option<Expr>> {
    use Type::{Flag, Text, Whole};
    let as_texts = || all.iter().map(|argument| cast::to(argument, &Text)).collect::<Result<Vec<_>>>();
    let known = |row: &[Value<'_>], between: &str| {
        joined(&row.iter().filter(|value| !value.is_null()).map(Value::text).collect::<Vec<_>>(), between)
    };
    Ok(Some(match (name, all.len()) {
        ("||", 2) => strict(name, Text, as_texts()?, move |row| known(row, "")),
        ("concat", _) if all.iter().any(|argument| matches!(argument.kind, Type::List(_))) => {
            refuse!("concat takes no list: join lists with ||, or make one text with ::TEXT")
        }
        ("concat", 1..) => lenient(name, Text, as_texts()?, move |row| known(row, "")),
        ("concat_ws", 2..) => lenient(name, Text, as_texts()?, move |row| {
            if row[0].is_null() { Ok(Value::Null) } else { known(&row[1..], row[0].text()) }
        }),
        ("length" | "len" | "char_length" | "character_length", 1) => {
            typed("length", all, "t", Whole, |row| Ok(length(row[0].text()).into()))
        }
        ("strlen" | "octet_length", 1) => typed(name, all, "t", Whole, |row| Ok(row[0].text().len().into())),
        ("bit_length", 1) => typed(name, all, "t", Whole, |row| Ok((8 * row[0].text().len()).into())),
        ("ascii", 1) => typed(name, all, "t", Whole, |row| {
            Ok(row[0].text().chars().next().map_or(0, |c| c as i64).into())
        }),
        ("lower" | "lcase", 1) => typed(name, all, "t", Text, |row| Ok(lower(row[0].text()).into())),
        ("upper" | "ucase", 1) => typed(name, all, "t", Text, |row| Ok(upper(row[0].text()).into())),
        ("reverse", 1) => {
            typed(name, all, "t", Text, |row| Ok(row[0].text().chars().rev().collect::<String>().into()))
        }
        ("trim" | "ltrim" | "rtrim", 1 | 2) => {
            let (left, right) = (name != "rtrim", name != "ltrim");
            typed(name, all, "tt", Text, move |row| {
                // Unicode's spaces, without its tabs and line breaks.
                let is_space =
                    |c: char| c.is_whitespace() && !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}');
                let goes = |c: char| row.get(1).map_or(is_space(c), |marks| marks.text().contains(c));
                Ok(row[0]
                    .text()
                    .trim_start_matches(|c| left && goes(c))
                    .trim_end_matches(|c| right && goes(c))
                    .into())
            })
        }
        ("left", 2) => typed(name, all, "tw", Text, |row| {
            let (text, count) = (row[0].text(), row[1].whole());
            Ok(part(text, 0..if count < 0 { length(text) + count } else { count }))
        }),
        ("right", 2) => typed(name, all, "tw", Text, |row| {
            let (text, count) = (row[0].text(), row[1].whole());
            Ok(part(text, if count < 0 { count.saturating_neg() } else { length(text) - count }..i64::MAX))
        }),
        ("substr" | "substring", 2 | 3) => typed("substr", all, "tww", Text, substring),
        ("lpad", 2 | 3) => typed(name, all, "twt", Text, |row| padded(row, true)),
        ("rpad", 2 | 3) => typed(name, all, "twt", Text, |row| padded(row, false)),
        ("repeat", 2) => typed(name, all, "tw", Text, |row| match row[1].whole().max(0) {
            count if count.saturating_mul(length(row[0].text())) > LONGEST => {
                refuse!("repeat makes {LONGEST} characters at most")
            }
            count => Ok(row[0].text().repeat(count.min(LONGEST) as usize).into()),
        }),
        ("replace", 3) => typed(name, all, "ttt", Text, |row| match row[1].text() {
            "" => Ok(row[0].owned()),
            old => replaced(row[0].text(), old, row[2].text()),
        }),
        ("starts_with" | "prefix", 2) => {
            typed(name, all, "tt", Flag, |row| Ok(row[0].text().starts_with(row[1].text()).into()))
        }
        ("ends_with" | "suffix", 2) => {
            typed(name, all, "tt", Flag, |row| Ok(row[0].text().ends_with(row[1].text()).into()))
        }
        ("contains", 2) => {
            typed(name, all, "tt", Flag, |row| Ok(row[0].text().contains(row[1].text()).into()))
        }
        ("strpos" | "instr", 2) => typed(name, all, "tt", Whole, |row| {
            let text = row[0].text();
            Ok(text.find(row[1].text()).map_or(0, |place| length(&text[..place]) + 1).into())
        }),
        ("split_part", 3) => typed(name, all, "ttw", Text, |row| {
            let (parts, place) = (split(row[0].text(), row[1].text())?, row[2].whole());
            let index = if place < 0 { parts.len() as i64 + place } else { place - 1 };
            Ok(parts.get(index as usize).copied().unwrap_or("").into())
        }),
        ("string_split" | "string_to_array" | "str_split" | "split", 2) => {
            let arguments = all.iter().map(|argument| expect(name, argument, Text)).collect::<Result<_>>()?;
            lenient(name, Text.list(), arguments, |row| match row {
                [Value::Null, _] => Ok(Value::Null),
                [text, Value::Null] => Ok(Value::List(vec![text.owned()])),
                _ => Ok(Value::List(
                    split(row[0].text(), row[1].text())?.into_iter().map(Value::from).collect(),
                )),
            })
        }
        ("regexp_matches" | "regexp_like" | "regexp_full_match", 2 | 3) => by_regex(name, all, 2),
        ("regexp_extract", 2..=4) | ("regexp_replace", 3 | 4) => by_regex(name, all, 3),
        _ => return Ok(None),
    }?))
}
