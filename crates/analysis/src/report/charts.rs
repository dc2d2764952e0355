//! Where the marks of the report's charts go. `templates/charts.html` draws them.

use crate::sheet::{Cell, percent};
use crate::stats::{Fraction, Group, Share};

/// A share of fewer rows than this, or of fewer kin groups, is drawn hollow.
pub(super) const FEW: u64 = 30;

impl Fraction {
    /// `40,579 of 48,766 (83.2%)`, with the unit after the counts and any interval after the share.
    fn in_words(&self, unit: &str) -> String {
        let Some((count, share)) = self.count.zip(self.share) else { return "not looked for".into() };
        // A narrow line breaks before the interval, and not within it.
        let range = self.range().map_or(String::new(), |range| format!("; {}", range.replace(' ', "\u{a0}")));
        format!("{} of {}{unit} ({}{range})", Cell::count(count), Cell::count(self.of), percent(share))
    }
}

impl Share {
    /// The share of puzzles and then any of kin groups, each with its words.
    fn fractions(&self) -> impl Iterator<Item = (&Fraction, String)> {
        let kin = self.kin.as_deref().filter(|kin| kin.of > 0);
        let puzzles = (&self.puzzles, if kin.is_some() { " puzzles" } else { "" });
        let both = [puzzles].into_iter().chain(kin.map(|kin| (kin, " groups")));
        both.map(|(fraction, unit)| (fraction, fraction.in_words(unit)))
    }
}

/// A name with a bar for its share of puzzles, and maybe a second for that of kin groups.
pub(super) struct Line {
    pub name: String,
    pub bars: Vec<Bar>,
}

/// A bar that lies on its side, with a figure after it.
pub(super) struct Bar {
    pub percent: f64,
    /// Where its interval starts and how long that is, in percent too.
    pub interval: Option<[f64; 2]>,
    pub text: String,
}

fn line(name: &str, share: &Share) -> Line {
    let length = |share: f64| (share * 1e4).ceil() / 100.0;
    let bar = |(own, text): (&Fraction, String)| Bar {
        percent: length(own.share.unwrap_or(0.0)),
        interval: own.interval.map(|[low, high]| [length(low), length(high - low)]),
        text,
    };
    Line { name: name.into(), bars: share.fractions().map(bar).collect() }
}

pub(super) fn lines(shares: &[Share]) -> Vec<Line> {
    shares.iter().map(|share| line(&share.name, share)).collect()
}

/// For each flag that occurs, its name and a line for each group. This suits groups that have no order.
pub(super) fn lines_by_flag(groups: &[Group]) -> Vec<(String, Vec<Line>)> {
    let flags = groups.iter().take(1).flat_map(|group| group.flags.iter().enumerate());
    let of_flag = |(index, flag): (usize, &Share)| {
        let occurs = groups.iter().any(|group| group.flags[index].puzzles.count > Some(0));
        let own = |group: &Group| line(group.value.as_deref().unwrap_or("not known"), &group.flags[index]);
        occurs.then(|| (flag.name.clone(), groups.iter().map(own).collect()))
    };
    flags.filter_map(of_flag).collect()
}

/// To a tenth of a pixel, and a whole one at least unless it is nothing.
fn visible(length: f64) -> f64 {
    if length > 0.0 { tenths(length.max(1.0)) } else { 0.0 }
}

pub(super) fn tenths(length: f64) -> f64 {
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
        (0..group.flags.len()).filter(|&index| group.flags[index].puzzles.count > Some(0)).collect();
    let square = |row: usize, column: usize| {
        let (both, own) = (&group.matrix.as_ref()?[row][column].puzzles, &group.flags[row].puzzles);
        // Where the two flags were looked for in different rows, the one count is no part of the other.
        let count = both.count.filter(|_| both.of == own.of)?;
        let within = Fraction::new(count, own.count?, None);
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
            about: format!(
                "{} among {}: {}",
                group.flags[column].name,
                group.flags[row].name,
                within.in_words("")
            ),
        })
    };
    let unknown =
        || Square { fill: "#fff".into(), is_dark: false, text: "?".into(), about: "see the table".into() };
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
    /// The height of the share of kin groups.
    pub dot: Option<f64>,
    /// The heights of its interval's ends, cut off at the top of the scale.
    pub interval: Option<[f64; 2]>,
    pub about: String,
}

impl Pillar {
    pub fn middle(&self) -> f64 {
        tenths(self.x + self.width / 2.0)
    }
}

/// What a pillar stands for, before it is scaled.
#[derive(Default)]
struct Reading {
    value: f64,
    kin: Option<f64>,
    interval: Option<[f64; 2]>,
    is_few: bool,
    words: String,
}

impl Reading {
    fn size(group: &Group) -> Self {
        let kin = group.kin_groups.map_or(String::new(), |kin| format!(" in {} groups", Cell::count(kin)));
        let words = format!("{} rows{kin}", Cell::count(group.rows));
        Self {
            value: group.rows as f64,
            kin: group.kin_groups.map(|kin| kin as f64),
            words,
            ..Self::default()
        }
    }

    fn share(share: &Share) -> Self {
        let kin = share.kin.as_deref();
        Self {
            value: share.puzzles.share.unwrap_or(0.0),
            kin: kin.and_then(|kin| kin.share),
            interval: share.puzzles.interval,
            is_few: kin.unwrap_or(&share.puzzles).of < FEW,
            words: share.fractions().map(|(_, words)| words).collect::<Vec<_>>().join(", "),
        }
    }
}

pub(super) const PANEL_WIDTH: f64 = 230.0;
pub(super) const PANEL_HEIGHT: f64 = 90.0;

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
    let step = round_up(slots / 6.0).max(1.0);
    let ticks = ((least / band / step - 1e-6).ceil() as i64..).map(|tick| tick as f64 * step * band);
    let tick = |start: f64| (tenths(x(start) + slot / 2.0), ((start * 1e3).round() / 1e3 + 0.0).to_string());
    let ticks: Vec<_> = ticks.take_while(|&start| start < most + band / 2.0).take(10).map(tick).collect();
    let panel = |title: &str, read: &dyn Fn(&Group) -> Reading, scale: &dyn Fn(f64) -> String| {
        let readings: Vec<_> = groups.iter().map(|(_, group)| read(group)).collect();
        let highest = readings.iter().map(|own| own.value.max(own.kin.unwrap_or(0.0))).fold(0.0, f64::max);
        let top = (highest > 0.0).then(|| round_up(highest))?;
        let height = |value: f64| visible(PANEL_HEIGHT * value.min(top) / top);
        let pillar = |(&(start, group), reading): (&(f64, &Group), Reading)| Pillar {
            x: tenths(x(start) + slot * 0.1),
            width: visible(slot * 0.8),
            height: height(reading.value),
            is_hollow: reading.is_few,
            dot: reading.kin.map(height),
            interval: reading.interval.map(|ends| ends.map(height)),
            about: format!("{}: {}", group.value.as_deref().unwrap_or(""), reading.words),
        };
        let pillars = groups.iter().zip(readings).map(pillar).collect();
        Some(Panel { title: title.into(), top: scale(top), pillars, ticks: ticks.clone() })
    };
    let of_flag = |(index, flag): (usize, &Share)| {
        panel(&flag.name, &|group| Reading::share(&group.flags[index]), &|top| {
            percent(top).replace(".0%", "%")
        })
    };
    let all = panel("number of rows", &Reading::size, &|top| Cell::count(top as u64).to_string());
    all.into_iter().chain(first.flags.iter().enumerate().filter_map(of_flag)).collect()
}
