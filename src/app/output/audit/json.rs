//! The audit as one JSON object.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::Audit;
use crate::app::output::json::write;
use crate::app::run::{Console, Remark};
use crate::join::Anomaly;
use crate::{Replay, Status};

fn counts<K: ToString>(counts: impl IntoIterator<Item = (K, usize)>) -> Map<String, Value> {
    counts
        .into_iter()
        .map(|(name, count)| (name.to_string(), count.into()))
        .collect()
}

impl Audit<'_> {
    pub fn write_json(&self, console: &mut Console) -> Result<()> {
        let tally = &self.totals.tally;
        let formats = tally.by_format().into_iter().map(|(format, count)| {
            json!({"format": format.id, "count": count, "proves": format.proves, "does_not_prove": format.does_not_prove})
        });
        let notices = self
            .totals
            .notices
            .iter()
            .map(|notice| json!({"path": notice.name, "reason": notice.kind.to_string()}));
        let mut summary = json!({
            "counts": counts([Status::Verified, Status::Unverified, Status::Rejected].map(|status| (status.name(), tally.with_status(status)))),
            "replays": counts([Replay::Reproduced, Replay::Incomplete, Replay::Diverged].map(|replay| (replay.name(), tally.with_replay(replay)))),
            "formats": formats.collect::<Vec<_>>(),
            "signers": counts(self.signers.iter().cloned()),
            "states": counts(self.states.iter().cloned()),
            "not_judged": notices.collect::<Vec<_>>(),
            "inputs": self.inputs(),
            "keys": self.keys(),
        });
        for remark in Remark::ALL {
            summary[remark.key()] = counts(
                tally
                    .by_check(remark)
                    .iter()
                    .map(|check| (check.rule.id, check.count)),
            )
            .into();
        }
        for (name, value) in self.setup() {
            summary[name] = value.into();
        }

        // There may be a finding for every receipt, so they are streamed into the open object.
        let mut head = Vec::new();
        write(&mut head, &summary)?;
        console.write(head.strip_suffix(b"}\n").unwrap_or(&head))?;
        console.write(b",\"findings\":[")?;
        let findings = Anomaly::ALL.into_iter().flat_map(|anomaly| {
            self.actions
                .with(anomaly)
                .map(move |action| (anomaly, action))
        });
        for (index, (anomaly, action)) in findings.enumerate() {
            let mut finding = if index == 0 { Vec::new() } else { vec![b','] };
            write(
                &mut finding,
                &json!({"id": anomaly.id(), "action_ref": action.action_ref.to_string()}),
            )?;
            console.write(finding.trim_ascii_end())?;
        }
        console.write(b"]}\n")
    }
}
