//! Regular expressions. Offsets are in bytes.

use std::sync::Arc;

use fancy_regex::Regex;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::library::text::Text;
use crate::library::{Packed, unicode};
use crate::{Context, Externs, Stop, TrapKind};

/// How many compiled patterns are kept before all are forgotten.
const CACHED: usize = 64;

/// Programs pass the same pattern again and again, and compiling costs far more than matching.
#[derive(Default)]
struct Patterns(Mutex<FxHashMap<String, Option<Arc<Regex>>>>);

impl Patterns {
    fn get(&self, pattern: &str) -> Option<Arc<Regex>> {
        let mut compiled = self.0.lock();
        if compiled.len() > CACHED {
            compiled.clear();
        }
        compiled.entry(pattern.to_owned()).or_insert_with(|| Regex::new(pattern).ok().map(Arc::new)).clone()
    }
}

pub(super) fn register(externs: &mut Externs) {
    let patterns = Arc::new(Patterns::default());
    let shared = patterns.clone();
    externs.define("regex_groups", move |context: &mut Context, pattern: Text| {
        let regex = shared.get(pattern.as_str());
        let names = regex.iter().flat_map(|regex| regex.capture_names().map(Option::unwrap_or_default));
        Text::new(context, &names.collect::<Packed>().0)
    });
    externs.define("regex_matches", move |context: &mut Context, pattern: Text, text: Text, start, end, limit| {
        let mut offsets = Packed::default();
        let Some(regex) = patterns.get(pattern.as_str()) else { return Text::new(context, "") };
        for groups in regex.captures_iter(unicode::part(text.as_str(), start, end)).take(limit) {
            let groups = groups.map_err(|error| Stop::trap(TrapKind::Fatal, error.to_string()))?;
            for group in groups.iter() {
                let (from, to) = crate::library::found(start, group.map(|group| group.range()));
                [from, to].iter().for_each(|offset| offsets.push(&offset.to_string()));
            }
        }
        Text::new(context, &offsets.0)
    });
}
