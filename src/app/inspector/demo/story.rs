//! The steps of the story. It is written for someone who has never seen a signature.

use super::files::{DemoFile, fixture};

pub struct DemoStep {
    pub files: &'static [DemoFile],
    /// The keys that are pressed for the user.
    pub keys: &'static str,
    pub title: &'static str,
    pub caption: &'static str,
}

const EDITED: &[DemoFile] = &[fixture!("continuity/edited.json")];
const MONTH: &[DemoFile] = &[
    fixture!("month/evidence/actions.jsonl.gz"),
    fixture!("month/evidence/outputs.jsonl.gz"),
    fixture!("month/evidence/receipts.jsonl.gz"),
];

pub static STORY: &[DemoStep] = &[
    DemoStep {
        files: &[fixture!("continuity/evaluation.json")],
        keys: "",
        title: "A payment is approved",
        caption: "A program checked a delivery and signed this PASS. A signature is a seal: only the \
            signer can make it, and it fits only these exact bytes.",
    },
    DemoStep {
        files: EDITED,
        keys: "",
        title: "Someone edits a refusal",
        caption: "This one says PASS too, but it was changed after signing, so the signature no \
            longer fits.",
    },
    DemoStep {
        files: EDITED,
        keys: "j",
        title: "What was really signed",
        caption: "counterfoil tries likely edits until the signature fits again. It fits FAIL, so \
            that is proof and not a guess.",
    },
    DemoStep {
        files: &[fixture!("continuity/unearned-pass.json")],
        keys: "",
        title: "A PASS that was not earned",
        caption: "The signature is genuine. But replaying the agreed test on what was delivered \
            gives FAIL.",
    },
    DemoStep {
        files: &[fixture!("eza/contradiction.json")],
        keys: "",
        title: "Signed is not the same as sound",
        caption: "Another kind of receipt, well signed, that contradicts itself: it lists one \
            permission twice. The values at fault are lit.",
    },
    DemoStep {
        files: MONTH,
        keys: "",
        title: "A month of receipts",
        caption: "300 of them come down to a few causes. The timeline shows when the selected one \
            began.",
    },
    DemoStep {
        files: MONTH,
        keys: "Enter o",
        title: "Following the money",
        caption: "Here is all that happened to one payment: the refusal was edited, and the \
            payment went ahead.",
    },
    DemoStep {
        files: &[fixture!("other/payouts.jsonl")],
        keys: "2 Enter",
        title: "An unknown format",
        caption: "counterfoil works out which bytes are signed, and drafts a recipe. Now try \
            yours: counterfoil FILE --key KEY",
    },
];
