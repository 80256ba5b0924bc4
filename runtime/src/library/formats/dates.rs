//! Dates as text, by `strftime` patterns. A date is in seconds since 1970, and an offset in seconds east of Greenwich.

use std::fmt::Write;

use chrono::format::{Parsed, StrftimeItems, parse};
use chrono::{DateTime, FixedOffset, NaiveTime};

use crate::library::text::Text;
use crate::{Context, Externs};

pub(super) fn register(externs: &mut Externs) {
    externs.define("date_format", |context: &mut Context, date, offset, pattern: Text| {
        Text::new(context, &format(date, offset, pattern.as_str()).unwrap_or_default())
    });
    externs.define("date_parse", |_: &mut Context, text: Text, offset, pattern: Text| {
        let date = read(text.as_str(), offset, pattern.as_str());
        Ok((date.unwrap_or_default(), date.is_some()))
    });
}

fn format(date: f64, offset: i32, pattern: &str) -> Option<String> {
    let moment = DateTime::from_timestamp_millis((date * 1e3).round() as i64)?;
    let mut text = String::new();
    write!(text, "{}", moment.with_timezone(&FixedOffset::east_opt(offset)?).format(pattern)).ok()?;
    Some(text)
}

/// What the pattern leaves out is taken from the first moment of 2000, at `offset`.
fn read(text: &str, offset: i32, pattern: &str) -> Option<f64> {
    let mut parts = Parsed::new();
    parse(&mut parts, text, StrftimeItems::new(pattern)).ok()?;
    // Setting a part that was read has no effect.
    if parts.year_mod_100().is_none() {
        _ = parts.set_year(2000);
    }
    _ = (parts.set_month(1), parts.set_day(1));
    let hour = 12 * parts.hour_div_12().unwrap_or(0) + parts.hour_mod_12().unwrap_or(0);
    let time = NaiveTime::from_hms_opt(hour, parts.minute().unwrap_or(0), parts.second().unwrap_or(0))?;
    let local = parts.to_naive_date().ok()?.and_time(time).and_utc().timestamp();
    let seconds = local - i64::from(parts.offset().unwrap_or(offset));
    Some(seconds as f64 + f64::from(parts.nanosecond().unwrap_or(0)) / 1e9)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_in_the_text_wins() {
        assert_eq!(read("1970-01-02 01:00+01:00", 7200, "%F %R%:z"), Some(86400.0));
        assert_eq!(read("1970-01-02", 7200, "%F"), Some(79200.0));
    }

    #[test]
    fn impossible_dates_and_patterns_give_nothing() {
        assert_eq!(read("2023-02-30", 0, "%F"), None);
        assert_eq!([format(0.0, 0, "%!"), format(f64::MAX, 0, "%F")], [None, None]);
    }
}
