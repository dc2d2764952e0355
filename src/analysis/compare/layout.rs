//! A comparison as tables to read, and as one long table for programs.

use super::Comparison;
use super::agreement::Agreement;
use super::pair::Pair;
use crate::analysis::sheet::{Answer, Cell, Sheet, percent};

fn figure(value: Option<f64>, write: impl Fn(f64) -> String) -> Cell<'static> {
    Cell::Figure(value.map_or("-".into(), write))
}

fn signed(value: f64) -> String {
    format!("{value:+.3}")
}

impl Agreement {
    fn row(&self, name: &str, without: Option<&Self>) -> Vec<Cell<'static>> {
        let share = |count: u64| figure((self.n > 0).then(|| count as f64 / self.n as f64), percent);
        let plain = |value| figure(value, |value| format!("{value:.3}"));
        let mut row = vec![Cell::text(name), Cell::count(self.n)];
        row.extend([self.exact, self.within_0_1, self.within_0_2].map(share));
        row.extend([figure(self.bias, signed), plain(self.bias_error)]);
        row.extend([
            figure(self.largest, |value| format!("{value:+?}")),
            plain(self.spearman),
            plain(self.kendall),
        ]);
        row.extend(without.map(|without| figure(without.bias, signed)));
        row
    }
}

impl Pair {
    fn agreement(&self) -> Sheet {
        let Self { first, second, only_first, only_second, .. } = self;
        let header = [
            "puzzles",
            "n",
            "exact",
            "within 0.1",
            "within 0.2",
            "bias",
            "error",
            "largest",
            "Spearman",
            "Kendall",
        ];
        let (seen, unseen): (Vec<_>, Vec<_>) = self.patterns.iter().partition(|pattern| pattern.with.n > 0);
        let mut sheet = Sheet::new(header.into_iter().chain(seen.first().map(|_| "bias without")));
        sheet.title = format!("{second} against {first}");
        sheet.rows.push(self.all.row("all", None));
        sheet.rows[0].resize(sheet.header.len(), Cell::Null);
        sheet.rows.extend(seen.iter().map(|pattern| pattern.with.row(&pattern.name, Some(&pattern.without))));
        sheet.notes.push(match self.all.n {
            0 => "No puzzle has both ratings.".into(),
            _ => format!("Bias is the mean of {second} less {first}, and error its standard error."),
        });
        if only_first + only_second > 0 {
            sheet.notes.push(format!(
                "Left out, rated by {first} only: {only_first}; by {second} only: {only_second}."
            ));
        }
        for (words, searched) in [("In none of these puzzles", true), ("Not looked for", false)] {
            let names = unseen.iter().filter(|pattern| (pattern.without.n > 0) == searched);
            let names: Vec<_> = names.map(|pattern| pattern.name.as_str()).collect();
            if !names.is_empty() && self.all.n > 0 {
                sheet.notes.push(format!("{words}: {}.", names.join(", ")));
            }
        }
        sheet
    }

    fn largest(&self) -> Sheet {
        let header = [&self.first, &self.second, "difference", "place", "puzzle"];
        let mut sheet = Sheet::new(header.into_iter().chain(self.patterns.first().map(|_| "flags")));
        sheet.title = format!("The largest disagreements of {} and {}", self.first, self.second);
        for row in &self.disagreements {
            let place = format!("{}:{}", row.source.as_deref().unwrap_or(""), row.line.unwrap_or(0));
            let mut cells =
                vec![row.first.into(), row.second.into(), Cell::Figure(format!("{:+?}", row.difference))];
            cells.extend([&place, row.puzzle.as_deref().unwrap_or(""), &row.flags.join(" ")].map(Cell::text));
            cells.truncate(sheet.header.len());
            sheet.rows.push(cells);
        }
        sheet
    }
}

impl Comparison {
    fn sources(&self) -> Sheet {
        let mut sheet = Sheet::new(["source", "from", "rater", "rated", "of"]);
        sheet.title = "Sources".into();
        sheet.title.extend(self.condition.iter().map(|condition| format!(", where {condition}")));
        for source in &self.sources {
            let names = [&source.name, &source.from, source.rater.as_deref().unwrap_or("not stated")];
            let counts = [source.rated, self.rows].map(Cell::count);
            sheet.rows.push(names.map(Cell::text).into_iter().chain(counts).collect());
            let mut remarks: Vec<_> = source.joined.iter().flat_map(|joined| joined.remarks()).collect();
            if source.not_ratings > 0 {
                remarks
                    .push(format!("values that are no rating, such as 0.0 and 20.0: {}", source.not_ratings));
            }
            if !remarks.is_empty() {
                sheet.notes.push(format!("{}: {}.", source.name, remarks.join("; ")));
            }
        }
        if self.pairs.iter().all(|pair| pair.patterns.is_empty()) {
            sheet.notes.push(
                "For a split by pattern, also name a table that `trawl scan` made of these puzzles.".into(),
            );
        }
        sheet
    }
}

impl Answer for Comparison {
    fn sheets(&self) -> Vec<Sheet> {
        let mut sheets = vec![self.sources()];
        for pair in &self.pairs {
            sheets.push(pair.agreement());
            sheets.extend(pair.disagreements.first().map(|_| pair.largest()));
        }
        sheets
    }

    fn long(&self) -> Sheet {
        let counts = ["first", "second", "flag", "value", "n", "exact", "within_0_1", "within_0_2"];
        let measures = ["bias", "bias_error", "mean_absolute", "largest", "spearman", "kendall"];
        let mut sheet = Sheet::new(counts.into_iter().chain(measures));
        for pair in &self.pairs {
            let mut add = |flag, value, of: &Agreement| {
                let mut row = vec![Cell::text(&pair.first), Cell::text(&pair.second), flag, value];
                row.extend([of.n, of.exact, of.within_0_1, of.within_0_2].map(Cell::from));
                row.extend(
                    [of.bias, of.bias_error, of.mean_absolute, of.largest, of.spearman, of.kendall]
                        .map(Cell::from),
                );
                sheet.rows.push(row);
            };
            add(Cell::Null, Cell::Null, &pair.all);
            for pattern in &pair.patterns {
                add(Cell::text(&pattern.name), Cell::Flag(true), &pattern.with);
                add(Cell::text(&pattern.name), Cell::Flag(false), &pattern.without);
            }
        }
        sheet
    }
}
