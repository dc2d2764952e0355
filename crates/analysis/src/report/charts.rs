//! Where the marks of the report's charts go. `templates/charts.html` draws them.

use crate::sheet::{Cell, percent};
use crate::stats::{Group, Share};

/// A share of fewer rows than this is drawn hollow.
pub(super) const FEW_ROWS: u64 = 30;

impl Share {
    /// `40,579 of 48,766 (83.2%)`
    fn in_words(&self) -> String {
        match self.count.zip(self.share) {
            Some((count, share)) => {
                format!("{} of {} ({})", Cell::count(count), Cell::count(self.of), percent(share))
            }
            None => "not looked for".into(),
        }
    }
}

/// A bar that lies on its side, with a name before it and a figure after.
pub(super) struct Bar {
    pub name: String,
    pub percent: f64,
    pub text: String,
}

pub(super) fn bars(shares: &[Share]) -> Vec<Bar> {
    let bar = |share: &Share| Bar {
        name: share.name.clone(),
        percent: (share.share.unwrap_or(0.0) * 1e4).ceil() / 100.0,
        text: share.in_words(),
    };
    shares.iter().map(bar).collect()
}

/// To a tenth of a pixel, and a whole one at least unless it is nothing.
fn visible(length: f64) -> f64 {
    if length > 0.0 { tenths(length.max(1.0)) } else { 0.0 }
}

fn tenths(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// Of the puzzles with one flag, the share that has another.
pub(super) struct Square {
    pub fill: String,
    pub is_dark: bool,
    pub text: String,
    pub about: String,
}

/// A row and a column for each flag that occurs.
pub(super) fn squares(group: &Group) -> Vec<(String, Vec<Square>)> {
    let occurring: Vec<_> =
        (0..group.flags.len()).filter(|&index| group.flags[index].count > Some(0)).collect();
    let square = |row: usize, column: usize| {
        let (both, own) = (&group.matrix.as_ref()?[row][column], &group.flags[row]);
        // Where the two flags were looked for in different rows, the one count is no part of the other.
        let count = both.count.filter(|_| both.of == own.of)?;
        let within = Share::new(String::new(), count, own.count?, None);
        let share = within.share?;
        let channel = |dark: f64| (244.0 + (dark - 244.0) * share).round();
        Some(Square {
            fill: format!("rgb({} {} {})", channel(0.0), channel(70.0), channel(125.0)),
            is_dark: share > 0.65,
            text: match 100.0 * share {
                0.0 => String::new(),
                ..1.0 => "<1".into(),
                high if high > 99.0 && high < 100.0 => ">99".into(),
                percent => format!("{percent:.0}"),
            },
            about: format!("{} among {}: {}", group.flags[column].name, own.name, within.in_words()),
        })
    };
    let unknown =
        || Square { fill: "none".into(), is_dark: false, text: "?".into(), about: "see the table".into() };
    let line = |&row: &usize| {
        let squares = occurring.iter().map(|&column| square(row, column).unwrap_or_else(unknown));
        (group.flags[row].name.clone(), squares.collect())
    };
    occurring.iter().map(line).collect()
}

/// One small chart with an upright bar for each band.
pub(super) struct Panel {
    pub title: String,
    /// What the top of the scale stands for.
    pub top: String,
    pub pillars: Vec<Pillar>,
    pub ticks: Vec<(f64, String)>,
}

pub(super) struct Pillar {
    pub x: f64,
    pub width: f64,
    pub height: f64,
    pub is_hollow: bool,
    pub about: String,
}

const PANEL_WIDTH: f64 = 230.0;
const PANEL_HEIGHT: f64 = 90.0;

/// The least of 1, 2 and 5 times a power of ten that is no less than `value`.
fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|step| step * power).find(|&top| top >= value).unwrap_or(10.0 * power)
}

/// The number of puzzles in each band, and then the share of each flag that occurs.
/// The groups come with their bands' starts, in order.
pub(super) fn panels(groups: &[(f64, &Group)], band: f64) -> Vec<Panel> {
    let (Some(&(least, first)), Some(&(most, _))) = (groups.first(), groups.last()) else {
        return Vec::new();
    };
    let slots = ((most - least) / band).round() + 1.0;
    let slot = PANEL_WIDTH / slots;
    let x = |start: f64| (start - least) / band * slot;
    let step = round_up(slots / 7.0).max(1.0);
    let ticks = ((least / band / step - 1e-6).ceil() as i64..).map(|tick| tick as f64 * step * band);
    let tick = |start: f64| (tenths(x(start) + slot / 2.0), ((start * 1e3).round() / 1e3 + 0.0).to_string());
    let ticks: Vec<_> = ticks.take_while(|&start| start < most + band / 2.0).take(10).map(tick).collect();
    let panel =
        |title: &str, value: &dyn Fn(&Group) -> (f64, bool, String), scale: &dyn Fn(f64) -> String| {
            let highest = groups.iter().map(|(_, group)| value(group).0).fold(0.0, f64::max);
            let top = (highest > 0.0).then(|| round_up(highest))?;
            let pillar = |&(start, group): &(f64, &Group)| {
                let (value, is_hollow, words) = value(group);
                Pillar {
                    x: tenths(x(start) + slot * 0.1),
                    width: visible(slot * 0.8),
                    height: visible(PANEL_HEIGHT * value / top),
                    is_hollow,
                    about: format!("{}: {words}", group.value.as_deref().unwrap_or("")),
                }
            };
            let pillars = groups.iter().map(pillar).collect();
            Some(Panel { title: title.into(), top: scale(top), pillars, ticks: ticks.clone() })
        };
    let rows = |group: &Group| (group.rows as f64, false, format!("{} rows", Cell::count(group.rows)));
    let of_flag = |(index, flag): (usize, &Share)| {
        let share = |group: &Group| {
            let share = &group.flags[index];
            (share.share.unwrap_or(0.0), share.of < FEW_ROWS, share.in_words())
        };
        panel(&flag.name, &share, &|top| percent(top).replace(".0%", "%"))
    };
    let all = panel("number of rows", &rows, &|top| Cell::count(top as u64).to_string());
    all.into_iter().chain(first.flags.iter().enumerate().filter_map(of_flag)).collect()
}
