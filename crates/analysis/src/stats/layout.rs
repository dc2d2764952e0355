//! Frequencies as tables to read, and as one long table for programs.

use super::{Group, Share, Stats};
use crate::sheet::{Answer, Cell, Sheet, percent};

/// How many groups stand side by side before the table is turned to give each a row.
const SIDE_BY_SIDE: usize = 6;

impl Group {
    fn shares(&self) -> impl Iterator<Item = &Share> {
        self.flags.iter().chain(&self.overlaps)
    }
}

impl Share {
    fn percent(&self) -> String {
        self.share.map_or("-".into(), percent)
    }

    fn range(&self) -> Option<String> {
        self.interval.map(|[low, high]| format!("{} to {}", percent(low), percent(high)))
    }

    /// All of it in one cell.
    fn in_brief(&self) -> Cell<'static> {
        let Some(count) = self.count else { return Cell::Figure("-".into()) };
        let range = self.range().map_or(String::new(), |range| format!(" ({range})"));
        Cell::Figure(format!("{count}/{} {:>6}{range}", self.of, self.percent()))
    }
}

impl Stats {
    /// What tells a group from the others, in one part or two.
    fn labels(&self, group: &Group) -> Vec<String> {
        let Some(by) = &self.by else { return vec![group.table.clone()] };
        let label = |by: &String, value: &Option<String>| value.clone().unwrap_or_else(|| format!("no {by}"));
        let value = label(by, &group.value);
        let one_table = self.groups.first().map(|one| &one.table) == self.groups.last().map(|one| &one.table);
        let first = if one_table { value } else { format!("{}: {value}", group.table) };
        let second = self.second_by.iter().zip(&group.second_value).map(|(by, value)| label(by, value));
        [first].into_iter().chain(second).collect()
    }

    fn heading(&self, group: &Group) -> String {
        self.labels(group).join(", ")
    }

    fn title(&self) -> String {
        let mut tables: Vec<_> = self.groups.iter().map(|group| group.table.as_str()).collect();
        tables.dedup();
        let rows: u64 = self.groups.iter().map(|group| group.rows).sum();
        let tables = if tables.is_empty() { String::new() } else { tables.join(", ") + ": " };
        let mut title = format!("{tables}{} {}", Cell::count(rows), if rows == 1 { "row" } else { "rows" });
        title.extend(self.condition.iter().map(|condition| format!(" where {condition}")));
        title.extend(self.distinct.iter().map(|column| format!(", each {column} once")));
        title.extend(self.by.iter().map(|column| format!(", by {column}")));
        title.extend(self.second_by.iter().map(|column| format!(" and {column}")));
        title
    }

    pub(crate) fn frequencies(&self) -> Sheet {
        let mut sheet = match &self.groups[..] {
            [] => Sheet::default(),
            [group] if self.by.is_none() => self.alone(group),
            groups if groups.len() <= SIDE_BY_SIDE && self.second_by.is_none() => self.side_by_side(),
            _ => self.a_row_each(),
        };
        sheet.title = self.title();
        let shares =
            || self.groups.iter().flat_map(|group| group.shares().map(|share| (group.rows, share.of)));
        if shares().any(|(rows, of)| of < rows) {
            let note = "Each share is of the rows that were searched for it: those with status ok, \
                        if the scan ran that detector.";
            sheet.notes.push(note.into());
        }
        let intervals = |confidence| format!("Intervals are Wilson's, at {confidence}% confidence.");
        sheet.notes.extend(self.confidence.map(intervals));
        sheet
    }

    fn alone(&self, group: &Group) -> Sheet {
        let interval = self.confidence.map(|_| "interval");
        let mut sheet = Sheet::new(["flag", "count", "of", "share"].into_iter().chain(interval));
        for share in group.shares() {
            let count = share.count.map_or(Cell::Figure("-".into()), Cell::count);
            let mut row =
                vec![Cell::text(&share.name), count, Cell::count(share.of), Cell::Figure(share.percent())];
            row.extend(interval.map(|_| Cell::Figure(share.range().unwrap_or("-".into()))));
            sheet.rows.push(row);
        }
        sheet
    }

    fn side_by_side(&self) -> Sheet {
        let headings = self.groups.iter().map(|group| self.heading(group));
        let mut sheet = Sheet::new(["flag".into()].into_iter().chain(headings));
        let sizes = self.groups.iter().map(|group| Cell::count(group.rows));
        sheet.rows.push([Cell::text("rows")].into_iter().chain(sizes).collect());
        sheet.rows.extend(self.groups[0].shares().map(|share| vec![Cell::text(&share.name)]));
        for group in &self.groups {
            sheet.rows[1..]
                .iter_mut()
                .zip(group.shares())
                .for_each(|(row, share)| row.push(share.in_brief()));
        }
        sheet
    }

    pub(crate) fn a_row_each(&self) -> Sheet {
        let names = self.groups.iter().take(1).flat_map(Group::shares).map(|share| share.name.as_str());
        let by = [self.by.as_deref().unwrap_or("table")].into_iter().chain(self.second_by.as_deref());
        let mut sheet = Sheet::new(by.chain(["rows"]).chain(names));
        for group in &self.groups {
            let labels = self.labels(group).into_iter().map(|label| Cell::text(&label));
            sheet.rows.push(
                labels.chain([Cell::count(group.rows)]).chain(group.shares().map(Share::in_brief)).collect(),
            );
        }
        sheet
    }

    pub(crate) fn matrix(&self, group: &Group) -> Option<Sheet> {
        let numbers = (1..=group.flags.len()).map(|number| number.to_string());
        let mut sheet = Sheet::new(["", "flag"].map(String::from).into_iter().chain(numbers));
        sheet.title = format!("{}: rows with both flags", self.heading(group));
        let matrix = group.matrix.as_ref()?;
        let mut denominators: Vec<_> =
            matrix.iter().flatten().map(|pair| pair.of).filter(|&of| of > 0).collect();
        denominators.dedup();
        for (number, (flag, pairs)) in (1..).zip(group.flags.iter().zip(matrix)) {
            let mut row = vec![Cell::count(number), Cell::text(&flag.name)];
            row.extend(pairs.iter().map(|pair| match pair.count {
                None => Cell::Figure("-".into()),
                Some(count) if denominators.len() == 1 => Cell::count(count),
                Some(count) => Cell::Figure(format!("{count}/{}", pair.of)),
            }));
            sheet.rows.push(row);
        }
        if let [of] = denominators[..] {
            sheet.notes.push(format!("Each count is of {} rows.", Cell::count(of)));
        }
        Some(sheet)
    }
}

impl Answer for Stats {
    fn sheets(&self) -> Vec<Sheet> {
        [self.frequencies()]
            .into_iter()
            .chain(self.groups.iter().filter_map(|group| self.matrix(group)))
            .collect()
    }

    fn long(&self) -> Sheet {
        let ends = self.confidence.iter().flat_map(|_| ["low", "high"]);
        let values = ["table", "value"].into_iter().chain(self.second_by.as_ref().map(|_| "second_value"));
        let mut sheet = Sheet::new(values.chain(["rows", "flag", "count", "of", "share"]).chain(ends));
        for group in &self.groups {
            let matrix =
                group.matrix.iter().flatten().enumerate().flat_map(|(index, pairs)| &pairs[index + 1..]);
            let pairs = matrix.filter(|pair| group.overlaps.iter().all(|overlap| overlap.name != pair.name));
            for share in group.shares().chain(pairs) {
                let mut row = vec![Cell::text(&group.table)];
                let values = [&group.value].into_iter().chain(&group.second_value);
                row.extend(values.map(|value| value.as_deref().map_or(Cell::Null, Cell::text)));
                row.extend([
                    group.rows.into(),
                    Cell::text(&share.name),
                    share.count.into(),
                    share.of.into(),
                    share.share.into(),
                ]);
                let ends = self.confidence.iter().flat_map(|_| [0, 1]);
                row.extend(ends.map(|end| Cell::from(share.interval.map(|interval| interval[end]))));
                sheet.rows.push(row);
            }
        }
        sheet
    }
}
