//! What only several SARs together show.

use foldhash::HashMap;

use super::{V0_1_FORMAT, V0_2_FORMAT};
use crate::engine::records::{Actions, FindingKind, Findings, RecordTable};
use crate::engine::report::Status;

static VERDICTS_DIFFER: FindingKind = FindingKind {
    id: "verdicts_differ",
    title: "One task has different verdicts",
    meaning: "One SAR key signed different verdicts for one task.",
    advice: "Ask the verifier which verdict stands, and whether the task was tried again.",
    at_best: Status::Verified,
};

pub static FINDINGS: [&FindingKind; 1] = [&VERDICTS_DIFFER];

pub fn compare(table: &RecordTable, actions: &Actions, findings: &mut Findings) {
    for task in actions.iter(table).filter(|task| task.rows.len() > 1) {
        let mut by_key = HashMap::<_, Vec<u32>>::default();
        for &number in task.rows {
            let traits = table.row(number).traits;
            let format = traits.summary.format;
            if traits.summary.is_authentic && (format == &V0_1_FORMAT || format == &V0_2_FORMAT) {
                let key = traits.key.as_ref().map(|key| key.public().fingerprint());
                by_key.entry(key).or_default().push(number);
            }
        }
        let verdict = |number: u32| table.row(number).traits.says();
        let differ = |rows: &Vec<u32>| {
            rows.iter()
                .any(|&number| verdict(number) != verdict(rows[0]))
        };
        let rows: Vec<_> = by_key.into_values().filter(differ).flatten().collect();
        if !rows.is_empty() {
            findings.add(&VERDICTS_DIFFER, Some(task.subject), rows);
        }
    }
}
