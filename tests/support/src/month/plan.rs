//! Decides when each payment of the month is made, and what goes wrong with it.

use sha2::{Digest, Sha256};

pub const DAYS: usize = 31;
const HOUR: usize = 3600;

/// What goes wrong with a payment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Incident {
    /// Its FAIL is edited to PASS, in the night of the 20th, and it proceeds.
    Edited,
    /// The evaluator signs JSON with spaces in it, on the 13th and 14th, and it is held back.
    Spaced,
    /// It gets a PASS that its output did not earn, on the 26th, and it proceeds.
    Unearned,
    /// An auditor, for whom no key is given, evaluates it too.
    UnknownSigner,
    /// The evaluator signs with its retired key, on the 24th.
    RetiredKey,
}

pub struct Payment {
    pub day: usize,
    /// Counted from midnight, UTC.
    pub second: usize,
    pub incident: Option<Incident>,
}

/// Payments that leave exactly this many receipts, in order of time.
pub fn payments(entries: usize) -> Vec<Payment> {
    // Each payment has two receipts, and the auditor adds a third. So the auditor's share decides
    // whether the total is odd.
    let audited = 2 * (entries / 2500).max(2) + entries % 2;
    let mut payments = planted(entries, audited);
    let ordinary = (entries - audited) / 2 - payments.len();

    let total: usize = (1..=DAYS).map(volume).sum();
    let mut volume_so_far = 0;
    for day in 1..=DAYS {
        let first = ordinary * volume_so_far / total;
        volume_so_far += volume(day);
        for number in first..ordinary * volume_so_far / total {
            payments.push(Payment {
                day,
                second: working_time(number),
                incident: None,
            });
        }
    }
    payments.sort_by_key(|payment| (payment.day, payment.second));
    payments
}

/// The incidents stay small as the month grows, as real ones do.
fn planted(entries: usize, audited: usize) -> Vec<Payment> {
    let mut payments = Vec::new();
    let mut plant = |incident, day, second| {
        payments.push(Payment {
            day,
            second,
            incident: Some(incident),
        });
    };
    for number in 0..(entries / 75).clamp(3, 12) {
        plant(Incident::Edited, 20, 2 * HOUR + 11 * 60 + 7 + 43 * number);
    }
    for number in 0..(entries / 625).max(6) {
        plant(Incident::Spaced, 13 + number % 2, working_time(number));
    }
    for number in 0..3 {
        plant(Incident::Unearned, 26, working_time(number));
    }
    for number in 0..audited {
        let day = 1 + (DAYS - 1) * number / (audited - 1);
        plant(Incident::UnknownSigner, day, working_time(number));
    }
    for number in 0..(entries / 150).clamp(2, 5) {
        plant(Incident::RetiredKey, 24, working_time(number));
    }
    payments
}

/// How busy a day is, against the others.
fn volume(day: usize) -> usize {
    // August 2026 begins on a Saturday.
    let is_weekend = matches!(day % 7, 1 | 2);
    if is_weekend {
        20 + pick("volume", day, 15)
    } else {
        85 + pick("volume", day, 40)
    }
}

/// A second between 06:00 and 22:00.
fn working_time(number: usize) -> usize {
    6 * HOUR + pick("time", number, 16 * HOUR)
}

/// A number below `limit` that looks random, but is the same on every run and machine.
pub fn pick(purpose: &str, number: usize, limit: usize) -> usize {
    let digest = Sha256::digest(format!("{purpose} {number}"));
    u32::from_be_bytes(digest[..4].try_into().unwrap()) as usize % limit
}
