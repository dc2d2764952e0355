//! Mending a query's text where polars would answer it wrongly without a word.

use std::ops::Range;

use anyhow::{Context, Result};

const AGGREGATES: &str = "array_agg avg corr count covar covar_pop covar_samp first last max median min \
                          quantile_cont quantile_disc stddev stddev_samp stdev stdev_samp string_agg sum total \
                          var var_samp variance";

/// A query as words, quoted texts and single characters.
struct Tokens {
    /// Each in lower case unless it is quoted.
    words: Vec<String>,
    /// How many brackets are open around each. A bracket is outside itself.
    depths: Vec<i32>,
    /// What is written for each, and the spaces and comments after it.
    texts: Vec<(String, String)>,
}

impl Tokens {
    fn new(mut sql: &str) -> Self {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        let (mut tokens, mut depth) = (Self { words: Vec::new(), depths: Vec::new(), texts: Vec::new() }, 0);
        while let Some(first) = sql.chars().next() {
            let pairs = [("'", "'"), ("\"", "\""), ("--", "\n"), ("/*", "*/")];
            let length = match pairs.into_iter().find(|(open, _)| sql.starts_with(open)) {
                Some((open, close)) => {
                    sql[open.len()..].find(close).map(|end| open.len() + end + close.len())
                }
                None if in_word(first) => sql.find(|c| !in_word(c)),
                None => Some(first.len_utf8()),
            };
            let text;
            (text, sql) = sql.split_at(length.unwrap_or(sql.len()));
            if first.is_whitespace() || text.starts_with("--") || text.starts_with("/*") {
                tokens.texts.last_mut().into_iter().for_each(|(_, gap)| gap.push_str(text));
                continue;
            }
            depth -= i32::from(first == ')');
            tokens.words.push(if in_word(first) { text.to_lowercase() } else { text.into() });
            tokens.depths.push(depth);
            tokens.texts.push((text.into(), String::new()));
            depth += i32::from(first == '(');
        }
        tokens
    }

    /// Whether the token there is one of these words, which are parted by spaces.
    fn is(&self, index: usize, words: &str) -> bool {
        self.words.get(index).is_some_and(|own| words.split_whitespace().any(|word| word == own))
    }

    fn calls(&self, index: usize, functions: &str) -> bool {
        self.is(index, functions) && self.is(index + 1, "(")
    }

    /// The last token of the bracket or word that begins there.
    fn end(&self, start: usize) -> Option<usize> {
        let depth = *self.depths.get(start)?;
        let closing = || (start + 1..self.words.len()).find(|&index| self.depths[index] == depth);
        if self.is(start, "(") { closing() } else { Some(start) }
    }

    /// The items of the list that follows a keyword, and runs up to one of `ends`.
    fn list(&self, keyword: usize, ends: &str) -> Vec<Range<usize>> {
        let (depth, mut items, mut start) = (self.depths[keyword], Vec::new(), keyword + 1);
        for index in start.. {
            let own = self.depths.get(index).copied().unwrap_or(i32::MIN);
            if own < depth || own == depth && self.is(index, ends) {
                items.push(start..index);
                break;
            } else if own == depth && self.is(index, ",") {
                items.push(start..index);
                start = index + 1;
            }
        }
        items
    }

    /// polars sorts after it has grouped, so `ORDER BY count(*)` would count the groups and sort
    /// nothing. Such a key becomes the number of the result's column that is written the same.
    fn number_aggregate_keys(&mut self) -> Result<()> {
        for order in 0..self.words.len() {
            if !self.is(order, "order") || !self.is(order + 1, "by") {
                continue;
            }
            let depth = self.depths[order];
            let mut before = (0..order).rev().take_while(|&index| self.depths[index] >= depth);
            let select = before.find(|&index| self.depths[index] == depth && self.is(index, "select"));
            // A window's ORDER BY has no SELECT in its brackets.
            let Some(select) = select else { continue };
            let columns = self.list(select + usize::from(self.is(select + 1, "distinct all")), "from");
            for mut key in self.list(order + 1, "limit offset fetch ;") {
                while !key.is_empty() && self.is(key.end - 1, "asc desc nulls first last") {
                    key.end -= 1;
                }
                let has_aggregate = key.clone().any(|index| self.calls(index, AGGREGATES));
                if !has_aggregate || key.clone().any(|index| self.is(index, "over select")) {
                    continue;
                }
                let is_same = |column: &Range<usize>| {
                    let alias = self.words[column.clone()].strip_prefix(&self.words[key.clone()]);
                    alias.is_some_and(|alias| alias.len() < 2 || alias.len() == 2 && alias[0] == "as")
                };
                let place = columns.iter().position(is_same);
                let place = place.context("to ORDER BY a count, sum or other aggregate, also SELECT it")?;
                self.texts[key.clone()].iter_mut().for_each(|(text, _)| text.clear());
                self.words[key.clone()].fill(String::new());
                self.texts[key.start].0 = format!(" {} ", place + 1);
            }
        }
        Ok(())
    }

    /// In polars a count or a sum of flags has no sign, so `count(er) - count(*)` would come to four
    /// thousand million. Each gets a signed 0 added; a cast would spoil a sum of reals.
    fn sign_counts(&mut self) {
        for start in 0..self.words.len() {
            let with =
                |end: usize, clause| if self.is(end + 1, clause) { self.end(end + 2) } else { Some(end) };
            let end = self.end(start + 1).filter(|_| self.calls(start, "count sum"));
            if let Some(end) = end.and_then(|end| ["filter", "over"].into_iter().try_fold(end, with)) {
                self.texts[start].0.insert(0, '(');
                self.texts[end].0.push_str(" + CAST(0 AS BIGINT))");
            }
        }
    }

    /// polars makes `null IS NOT TRUE` null, where SQL makes it true. `<=>` is never null.
    fn spell_out_truth_tests(&mut self) {
        for start in 0..self.words.len() {
            let negated = self.is(start + 1, "not");
            let value = start + 1 + usize::from(negated);
            if self.is(start, "is") && self.is(value, "true false") {
                self.texts[start].0 = "<=>".into();
                if negated {
                    self.texts[start + 1].0.clear();
                    self.texts[value].0.push_str(" = FALSE");
                }
            }
        }
    }

    /// polars sums a constant once, and not once for each row.
    fn count_constant_sums(&mut self) {
        for start in 0..self.words.len() {
            let bare =
                self.calls(start, "sum") && self.is(start + 3, ")") && !self.is(start + 4, "filter over");
            if let Some(constant) = bare.then(|| self.words[start + 2].parse::<i64>().ok()).flatten() {
                self.texts[start].0 = "count".into();
                self.texts[start + 2].0 = "*".into();
                self.texts[start + 3].0 = format!(") * CAST({constant} AS BIGINT)");
            }
        }
    }

    /// `ORDER BY er DESC` is meant to begin with the highest rating, not with the unrated.
    fn put_nulls_last(&mut self) {
        for index in 0..self.words.len() {
            let depth = self.depths[index];
            let mut before = (0..index).rev().take_while(|&other| self.depths[other] >= depth);
            if self.is(index, "desc")
                && !self.is(index + 1, "nulls")
                && before.any(|other| self.depths[other] == depth && self.is(other, "select"))
            {
                self.texts[index].0.push_str(" NULLS LAST");
            }
        }
    }
}

/// Whether the query has this name or keyword, outside texts and comments.
pub(super) fn mentions(sql: &str, word: &str) -> bool {
    Tokens::new(sql).words.iter().any(|own| own.trim_matches('"').eq_ignore_ascii_case(word))
}

pub(super) fn mend(sql: &str) -> Result<String> {
    let mut tokens = Tokens::new(sql);
    tokens.number_aggregate_keys()?;
    tokens.count_constant_sums();
    tokens.sign_counts();
    tokens.spell_out_truth_tests();
    tokens.put_nulls_last();
    Ok(tokens.texts.into_iter().flat_map(<[String; 2]>::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(sql: &str) -> String {
        mend(sql).unwrap().replace("CAST(0 AS BIGINT)", "0").split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn counts_are_signed_with_their_clauses() {
        for (sql, signed) in [
            ("COUNT (*)-sum(f(')'))", "(COUNT (*) + 0)-(sum(f(')')) + 0)"),
            ("count(*) FILTER (WHERE a) OVER w n", "(count(*) FILTER (WHERE a) OVER w + 0) n"),
            ("count(é) /* ) */ over (x) -- it's", "(count(é) /* ) */ over (x) + 0) -- it's"),
        ] {
            assert_eq!(mended(sql), signed);
        }
        for same in [
            "'count(*)' AS count",
            "\"count(*)\", discount(a)",
            "count((*)",
            "count(*) over",
            "'",
            "order by",
        ] {
            assert_eq!(mended(same), same);
        }
    }

    #[test]
    fn an_aggregate_key_becomes_its_column() {
        for (sql, numbered) in [
            (
                "SELECT a, count(*) FROM t ORDER BY COUNT( * ) DESC, a",
                "SELECT a, (count(*) + 0) FROM t ORDER BY 2 DESC NULLS LAST, a",
            ),
            (
                "(SELECT avg(a) + 1, avg(a) AS m FROM t ORDER BY avg(a))",
                "(SELECT avg(a) + 1, avg(a) AS m FROM t ORDER BY 2 )",
            ),
        ] {
            assert_eq!(mended(sql), numbered);
        }
        let window = "SELECT rank() OVER (ORDER BY max(a)) FROM t ORDER BY max(a) OVER (PARTITION BY b)";
        assert_eq!(mended(window), window);
        assert!(mend("SELECT a FROM t GROUP BY a ORDER BY count(*) LIMIT 1").is_err());
    }

    #[test]
    fn a_text_mentions_nothing() {
        let sql = "SELECT \"rank0\" FROM puzzles -- v_loop\nWHERE label = 'it''s an exocet'";
        assert_eq!(
            ["rank0", "where", "v_loop", "exocet"].map(|word| mentions(sql, word)),
            [true, true, false, false]
        );
    }
}
