//! Dates and timestamps, which no table of ours has but a column of text may spell.

use std::fmt::Write;

use anyhow::Result;
use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

use super::{cast, expect, strict};
use crate::expr::Expr;
use crate::types::Type;
use crate::value::Value;

/// Only with four digits does the text sort as the time does.
fn in_range(time: NaiveDateTime) -> Option<NaiveDateTime> {
    (1..=9999).contains(&time.year()).then_some(time)
}

/// `2012-05-01`, with a time after it or without. A zone after the time is dropped, as in DuckDB.
pub(super) fn read(text: &str) -> Option<NaiveDateTime> {
    let text = text.trim();
    let mut forms = ["%Y-%m-%d", "%Y/%m/%d", "%Y %m %d"].iter();
    let (date, rest) = forms.find_map(|form| NaiveDate::parse_and_remainder(text, form).ok())?;
    let time = if rest.is_empty() { "00:00" } else { rest.strip_prefix([' ', 'T'])? };
    let time = match time.split_once(['+', '-']) {
        Some((time, zone)) if zone.split(':').all(|part| part.parse::<u16>().is_ok()) => time,
        _ => time.strip_suffix('Z').or(time.strip_suffix(" UTC")).unwrap_or(time),
    };
    in_range(date.and_time(time.parse().ok()?))
}

pub(super) fn write(time: NaiveDateTime) -> String {
    time.format("%Y-%m-%d %H:%M:%S%.6f").to_string().trim_end_matches('0').trim_end_matches('.').into()
}

fn moment(value: &Value<'_>) -> NaiveDateTime {
    read(value.text()).unwrap_or_default()
}

/// A date and so many days, or the days between two dates.
pub(super) fn arithmetic(sign: &'static str, one: &Expr, other: &Expr) -> Result<Option<Expr>> {
    let sides = vec![one.clone(), other.clone()];
    match (sign, &one.kind, &other.kind) {
        ("+", Type::Whole, Type::Date) => return arithmetic(sign, other, one),
        ("-", Type::Date, Type::Date) => {
            strict(sign, Type::Whole, sides, |row| Ok((moment(&row[0]) - moment(&row[1])).num_days().into()))
        }
        ("+" | "-", Type::Date, Type::Whole) => strict(sign, Type::Date, sides, move |row| {
            let days = TimeDelta::try_days(row[1].whole()).map(|days| if sign == "-" { -days } else { days });
            match days.and_then(|days| in_range(moment(&row[0]).checked_add_signed(days)?)) {
                Some(time) => Ok(time.date().to_string().into()),
                None => refuse!("a date must lie in the years 1 to 9999"),
            }
        }),
        _ => return Ok(None),
    }
    .map(Some)
}

fn part(name: &str) -> Option<fn(NaiveDateTime) -> i64> {
    Some(match name.strip_suffix('s').unwrap_or(name) {
        "decade" => |time| (time.year() / 10).into(),
        "year" => |time| time.year().into(),
        "isoyear" => |time| time.iso_week().year().into(),
        "quarter" => |time| time.quarter().into(),
        "month" => |time| time.month().into(),
        "week" => |time| time.iso_week().week().into(),
        "day" => |time| time.day().into(),
        "doy" | "dayofyear" => |time| time.ordinal().into(),
        "dow" | "dayofweek" => |time| time.weekday().num_days_from_sunday().into(),
        "isodow" => |time| time.weekday().number_from_monday().into(),
        "hour" => |time| time.hour().into(),
        "minute" => |time| time.minute().into(),
        "second" => |time| time.second().into(),
        _ => return None,
    })
}

/// A constant format, of those letters only that chrono and DuckDB read alike.
fn format(user: &str, form: &Expr) -> Result<String> {
    let Some(Value::Text(form)) = form.value() else { refuse!("{user} takes a format in 'single quotes'") };
    let is_known =
        |rest: &str| rest.starts_with(['Y', 'y', 'm', 'd', 'H', 'M', 'S', 'j', 'b', 'B', 'a', 'A']);
    if !form.replace("%%", "").split('%').skip(1).all(is_known) {
        refuse!("a format of {user} may have %Y %y %m %d %H %M %S %j %b %B %a %A");
    }
    Ok(form.to_string())
}

fn parse(text: &str, form: &str) -> Option<NaiveDateTime> {
    let mut parsed = chrono::format::Parsed::new();
    chrono::format::parse(&mut parsed, text.trim(), chrono::format::StrftimeItems::new(form)).ok()?;
    // What is not given is the first of its kind. What is given is not set again.
    if parsed.ordinal().is_none() {
        let _ = (parsed.set_month(1), parsed.set_day(1));
    }
    // chrono turns the century a year later than DuckDB does.
    if parsed.year_mod_100() == Some(69) && parsed.year().is_none() {
        parsed.set_year_div_100(19).ok()?;
    }
    let hour = parsed.hour_div_12().unwrap_or(0) * 12 + parsed.hour_mod_12().unwrap_or(0);
    let time = NaiveTime::from_hms_opt(hour, parsed.minute().unwrap_or(0), parsed.second().unwrap_or(0))?;
    in_range(parsed.to_naive_date().ok()?.and_time(time))
}

pub(super) fn call(name: &str, arguments: &[Expr]) -> Result<Option<Expr>> {
    let time = |argument: &Expr| -> Result<Vec<Expr>> {
        match argument.kind {
            Type::Date | Type::Timestamp | Type::Null => Ok(vec![cast::to(argument, &Type::Timestamp)?]),
            ref other => {
                refuse!("{name} takes a date, and this is {other}: make it one with ::DATE or strptime")
            }
        }
    };
    let extract = |own: &str, argument: &Expr| -> Result<Expr> {
        let Some(part) = part(own) else {
            refuse!("`{own}` is no part of a date, as year, month and day are")
        };
        strict(own, Type::Whole, time(argument)?, move |row| Ok(part(moment(&row[0])).into()))
    };
    Ok(Some(match (name, arguments) {
        ("date", [value]) => cast::to(value, &Type::Date),
        ("timestamp" | "datetime", [value]) => cast::to(value, &Type::Timestamp),
        ("date", [_, _]) => cast::to(&call("strptime", arguments)?.unwrap_or_else(Expr::null), &Type::Date),
        ("date_part" | "datepart", [part, argument]) => match part.value() {
            Some(Value::Text(part)) => extract(&part.to_lowercase(), argument),
            _ => refuse!("{name} takes the name of a part first, as in date_part('year', x)"),
        },
        (_, [argument]) if part(name).is_some() => extract(name, argument),
        ("strftime", [argument, form]) => {
            let form = format(name, form)?;
            strict(&format!("{name} {form}"), Type::Text, time(argument)?, move |row| {
                let mut text = String::new();
                write!(text, "{}", moment(&row[0]).format(&form))?;
                Ok(text.into())
            })
        }
        ("strptime" | "try_strptime", [text, form]) => {
            let (form, is_try) = (format(name, form)?, name != "strptime");
            strict(
                &format!("{name} {form}"),
                Type::Timestamp,
                vec![expect(name, text, Type::Text)?],
                move |row| match parse(row[0].text(), &form) {
                    None if !is_try => refuse!(
                        "{:?} is not of the form {form}; try_strptime gives null for such text",
                        row[0].text()
                    ),
                    time => Ok(time.map(write).into()),
                },
            )
        }
        _ => return Ok(None),
    }?))
}
