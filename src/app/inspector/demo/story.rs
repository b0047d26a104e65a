//! The steps of the story. It is written for someone who has never seen a signature.

use super::files::{File, fixture};

pub struct Step {
    pub files: &'static [File],
    /// The keys that are pressed for the user.
    pub keys: &'static str,
    pub title: &'static str,
    pub caption: &'static str,
}

const EDITED: &[File] = &[fixture!("continuity/edited.json")];
const MONTH: &[File] = &[
    fixture!("month/evidence/actions.jsonl.gz"),
    fixture!("month/evidence/outputs.jsonl.gz"),
    fixture!("month/evidence/receipts.jsonl.gz"),
];

pub static STORY: &[Step] = &[
    Step {
        files: &[fixture!("continuity/evaluation.json")],
        keys: "",
        title: "A payment is approved",
        caption: "A program checked a delivery and signed this PASS. Only its key can make that \
            signature, and it fits these exact bytes.",
    },
    Step {
        files: EDITED,
        keys: "",
        title: "Someone edits a refusal",
        caption: "This one says PASS too, but it was changed after signing, so the signature no \
            longer fits.",
    },
    Step {
        files: EDITED,
        keys: "j",
        title: "What was really signed",
        caption: "counterfoil tries likely edits until the signature fits again. It fits FAIL, so \
            that is proof and not a guess.",
    },
    Step {
        files: &[fixture!("continuity/unearned-pass.json")],
        keys: "",
        title: "A PASS that was not earned",
        caption: "The signature is genuine. But replaying the agreed test on what was delivered \
            gives FAIL.",
    },
    Step {
        files: &[fixture!("eza/contradiction.json")],
        keys: "",
        title: "Signed is not the same as sound",
        caption: "This EZA receipt breaks its own rules. Each check lights the values that it \
            read, and their bytes.",
    },
    Step {
        files: MONTH,
        keys: "",
        title: "A month of receipts",
        caption: "300 of them come down to a few causes. The timeline shows when the selected one \
            began.",
    },
    Step {
        files: MONTH,
        keys: "Enter o",
        title: "Following the money",
        caption: "Here is all that happened to one payment: the refusal was edited, and the \
            payment went ahead.",
    },
    Step {
        files: &[fixture!("other/payouts.jsonl")],
        keys: "2 Enter",
        title: "An unknown format",
        caption: "counterfoil works out which bytes are signed, and drafts a recipe. Now try \
            yours: counterfoil FILE --key KEY",
    },
];
