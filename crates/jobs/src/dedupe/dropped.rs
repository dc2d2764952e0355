//! The table that says what each dropped line repeats.

use std::io::Write;

use anyhow::Result;
use trawl_engine::kin::Repeat;
use trawl_store::csv;
use trawl_store::output::{Output, ending};

use super::held::HeldList;

pub(super) const COLUMNS: &str = "source line dropped_as relation original_source original_line \
    steps via_relation via_source via_line puzzle original_puzzle";

pub(super) fn write(list: &HeldList, output: &Output) -> Result<()> {
    let has_tabs = output.place.path().and_then(ending).is_some_and(|ending| ending == "tsv");
    let line = |values: &mut dyn Iterator<Item = &str>| {
        let mut line = Vec::new();
        for value in values {
            csv::push_guarded(value, value.contains(','), &mut line);
            line.push(if has_tabs { b'\t' } else { b',' });
        }
        line.pop();
        line.push(b'\n');
        line
    };
    output.fill(|draft| {
        draft.write_all(&line(&mut COLUMNS.split(' ')))?;
        for values in rows(list) {
            draft.write_all(&line(&mut values.iter().map(String::as_str)))?;
        }
        Ok(())
    })
}

pub(super) fn rows(list: &HeldList) -> impl Iterator<Item = Vec<String>> {
    (0..).zip(&list.repeats.of).filter_map(|(row, repeat)| Some(values(list, row, repeat.as_ref()?)))
}

fn values(
    list: &HeldList,
    row: u32,
    &Repeat { steps, relation, relative, original }: &Repeat,
) -> Vec<String> {
    let place = |row: u32| {
        let (source, line) = list.places.of(row as usize);
        [source.to_owned(), line.to_string()]
    };
    let mut values = Vec::from(place(row));
    values.push(if list.is_known(original) { "known" } else { "repeated" }.into());
    values.push(if steps == 1 { relation.to_string() } else { "chain of kin".into() });
    values.extend(place(original));
    values.push(steps.to_string());
    let via = [relation.to_string()].into_iter().chain(place(relative));
    values.extend(via.map(|value| if steps == 1 { String::new() } else { value }));
    values.extend([row, original].map(|row| list.repeats.puzzles[row as usize].to_string()));
    values
}
