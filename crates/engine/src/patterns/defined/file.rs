//! Pattern files, read and written. `docs/more-patterns.md` describes them.

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::definition::{Definition, Written};
use crate::solve::Budget;

/// Of all the files of one command.
pub(super) const MOST_PATTERNS: usize = 10_000;

/// How the TOML parser begins to speak of a bare word. It takes `frame` for a misspelt `false`.
const UNQUOTED: [&str; 5] =
    ["string values must be quoted", "invalid boolean", "invalid float", "invalid mantissa", "invalid date"];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct List<T> {
    #[serde(default = "Vec::new")]
    pattern: Vec<T>,
}

/// A line without what a post puts around its code.
fn unfenced(line: &str) -> &str {
    if ["```", "```toml", "Code: Select all"].iter().any(|fence| line.trim().eq_ignore_ascii_case(fence)) {
        return "";
    }
    let line =
        ["[code]", "[CODE]"].into_iter().find_map(|tag| line.trim_start().strip_prefix(tag)).unwrap_or(line);
    ["[/code]", "[/CODE]"].into_iter().find_map(|tag| line.trim_end().strip_suffix(tag)).unwrap_or(line)
}

/// What was copied from a post, as its writer meant it. Every line keeps its number.
fn as_meant(text: &str) -> String {
    let text: String = text.lines().flat_map(|line| [unfenced(line), "\n"]).collect();
    // Within straight quotes, curly ones are meant. So they are changed only if that reads further.
    let lines_read = |text: &str| {
        let error = toml::de::DeTable::parse(text).err();
        error.map_or(usize::MAX, |error| line_at(text, error.span().unwrap_or_default().start))
    };
    let straight = text.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
    if straight != text && lines_read(&straight) > lines_read(&text) { straight } else { text }
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The patterns of a file that follows so many `earlier` ones. An error has its name, the line and the cause.
pub fn parse_file(name: &str, text: &str, earlier: usize) -> Result<Vec<Definition>> {
    let text = &as_meant(text);
    let line_at = |offset| line_at(text, offset);
    let list = toml::from_str::<List<Spanned<Written>>>(text).map_err(|error| {
        let line = error.span().map_or(String::new(), |span| format!(":{}", line_at(span.start)));
        let cause = match error.message().trim() {
            cause if cause.ends_with("expected `pattern`") || cause.ends_with("expected a sequence") => {
                "each pattern begins with a line [[pattern]]".into()
            }
            cause if UNQUOTED.into_iter().any(|start| cause.starts_with(start)) => {
                "a value is a text in quotes, such as \"frame\", or one count, such as 3".into()
            }
            cause => cause.replace("expected usize", "expected a count such as 3, without quotes"),
        };
        anyhow!("{name}{line}: {cause}; `trawl patterns --help` shows the form")
    })?;
    let list = list.pattern;
    ensure!(!list.is_empty(), "{name}: there is no pattern; each begins with a line [[pattern]]");
    if let Some(extra) = list.get(MOST_PATTERNS - earlier) {
        return Err(anyhow!("{name}:{}: more than {MOST_PATTERNS} patterns", line_at(extra.span().start)));
    }
    // One budget for all, so that a file is read or refused in seconds.
    let mut budget = Budget::default();
    let ends: Vec<usize> = list.iter().skip(1).map(|next| next.span().start).chain([text.len()]).collect();
    let define = |(written, end): (Spanned<Written>, usize)| {
        let (start, written) = (written.span().start, written.into_inner());
        let title: String = written.name.chars().take(64).collect();
        Definition::new(written, &mut budget).map_err(|(field, cause)| {
            let mut lines = text.get(start..end).unwrap_or_default().lines();
            let line =
                line_at(start) + lines.position(|line| line.trim_start().starts_with(field)).unwrap_or(0);
            anyhow!("{name}:{line}: pattern {title:?}: {cause}")
        })
    };
    list.into_iter().zip(ends).map(define).collect()
}

/// The text of a file with these patterns.
pub fn write_file<'a>(patterns: impl IntoIterator<Item = &'a Written>) -> String {
    toml::to_string(&List { pattern: patterns.into_iter().collect() }).expect("patterns are plain data")
}
