//! The searches that take thousands of checks each: any member order, and dropped time digits.

use rayon::prelude::*;

use super::habits::{Habits, Writable};
use super::kinds;
use super::search::Budget;
use super::signature::Puzzle;
use crate::engine::json::{self, Json, Object, Order, Style, quoted};
use crate::engine::report::{Difference, Explanation};
use crate::engine::time::Time;

/// Seven members have 5,040 orders, and eight have 40,320.
const MAX_MEMBERS: usize = 7;

/// Gives `prove` the text of the outermost members in each order.
pub fn any_order(
    members: &Writable,
    who: &str,
    affordable: usize,
    budget: &mut Budget,
    prove: impl Fn(Vec<u8>, &dyn Fn() -> Difference) -> Option<Explanation> + Sync,
) -> Option<Explanation> {
    let style = Style {
        order: Order::AsWritten,
        ..members.style
    };
    // The objects inside are taken in the right order and, if that is another, in the file's.
    let right = json::parse(&members.write(Habits::default())).ok()?;
    let differs = |(name, value): (&str, &Json)| {
        members
            .value
            .get(name)
            .is_some_and(|filed| style.write(filed) != style.write(value))
    };
    let mut objects = vec![right.as_object()?];
    if objects[0].members().len() > MAX_MEMBERS {
        return None;
    }
    if objects[0].members().any(differs) {
        objects.extend(
            members
                .value
                .as_object()
                .filter(|object| object.members().len() <= MAX_MEMBERS),
        );
    }
    let mut orders = Vec::new();
    for object in objects {
        let count: usize = (1..=object.members().len()).product();
        orders.extend((0..count).map(|number| (object, number)));
    }
    budget.limit(&mut orders, affordable);

    orders.par_iter().find_map_first(|&(object, number)| {
        let ordered = permutation(object, number);
        let text = style.write(&Json::Object(ordered.clone()));
        prove(text.into_bytes(), &|| {
            let names: Vec<_> = ordered.names().map(quoted).collect();
            let message = format!(
                "{who} wrote the members in an order of their own: {}.",
                names.join(", ")
            );
            Difference::new(&kinds::UNSORTED_MEMBERS, message)
        })
    })
}

/// The members in the order with this number. Each number below their factorial gives another.
fn permutation(object: &Object, mut number: usize) -> Object {
    let mut rest: Vec<_> = object.members().collect();
    let mut ordered = Vec::with_capacity(rest.len());
    for count in (1..=rest.len()).rev() {
        let (name, value) = rest.remove(number % count);
        ordered.push((name.into(), value.clone()));
        number /= count;
    }
    Object::new(ordered)
}

/// The statement's time with three more fraction digits, in every way.
pub fn longer_times(puzzle: &Puzzle) -> Vec<String> {
    let Some((_, text)) = puzzle
        .time()
        .filter(|(_, text)| text.len() <= 40 && Time::parse(text).is_some())
    else {
        return Vec::new();
    };
    let (clock, rest) = text.split_at("0000-00-00T00:00:00".len());
    let rest = rest.trim_start_matches('.');
    let zone = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    let kept = &rest[..rest.len() - zone.len()];
    // A database may also have dropped the zeros at the end of what it kept.
    let padded = format!("{kept:0<width$}", width = kept.len().next_multiple_of(3));
    let mut stems = vec![kept, &padded];
    stems.dedup();

    let mut times = Vec::new();
    for stem in stems {
        for digits in 0..1000 {
            let fraction = format!("{stem}{digits:03}");
            times.push(format!("{clock}.{fraction}{zone}"));
            // Go writes no zero at the end.
            if digits % 10 == 0 && digits > 0 {
                times.push(format!("{clock}.{}{zone}", fraction.trim_end_matches('0')));
            }
        }
    }
    times
}

pub fn prove_time(puzzle: &Puzzle, time: &str) -> Option<Explanation> {
    let (pointer, _) = puzzle.time()?;
    let text = puzzle
        .rewrite
        .with_value(pointer, time.into())?
        .write(Habits::default());
    puzzle.prove_text(text, || {
        let rest = format!("was signed as {time}, and has lost its last digits since");
        Difference::in_member(&kinds::TIMESTAMP_TRUNCATED, pointer, &rest).signed_as(quoted(time))
    })
}
