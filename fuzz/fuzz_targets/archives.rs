//! No damage to an archive hides a forged receipt in it. The input is a list of edits to one.

#![no_main]

mod support;

use std::sync::LazyLock;

use ::support::pack::{gzip, tar, zip};
use counterfoil::app::input::{Input, Plan};
use counterfoil::app::run::{Exit, Settings, run};
use counterfoil::app::session::{Options, Session};
use counterfoil::{Detail, Effort};

const GENUINE: &[u8] = include_bytes!("../../fixtures/continuity/evaluation.json");
const FORGED: &[u8] = include_bytes!("../../fixtures/continuity/edited.json");
const KEY: &str = include_str!("../../fixtures/keys/evaluator.pub");

const MEMBERS: [(&str, &[u8]); 2] = [("a.json", GENUINE), ("b.json", FORGED)];

/// Those in which a checksum covers the forgery.
static CHECKED: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    [
        zip(&MEMBERS),
        gzip([GENUINE, FORGED].concat()),
        gzip(tar(&MEMBERS)),
        zip(&[("a.json", GENUINE), ("inner.zip", &zip(&MEMBERS))]),
    ]
});

fn exit_over(archive: Vec<u8>) -> Exit {
    let plan = Plan::of("inbox", vec![Input::in_memory("inbox", archive.into())]);
    let options = Options {
        key: vec![KEY.trim().to_owned()],
        ..Options::default()
    };
    let mut session = Session::with_plan(plan, &options).unwrap();
    session.gather_material(false, &|_| {}).unwrap();
    let settings = Settings {
        detail: Detail::Brief,
        diagnoses: 0,
        effort_alone: Effort::Quick,
        hash: true,
        store: None,
    };
    let totals = run(&session, &settings, |_| (), |_| Ok(())).unwrap();
    totals.exit(&session)
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<support::Edit>)| {
    let (choice, edits) = input;
    let edited = |archive: &[u8]| support::edited(archive, &edits);
    match usize::from(choice) % (CHECKED.len() + 2) {
        // An edit can erase the forgery from these, and leave no trace.
        0 => drop(exit_over(edited(&tar(&MEMBERS)))),
        1 => drop(exit_over(zip(&[("inner.tar", edited(&tar(&MEMBERS)))]))),
        other => assert_ne!(exit_over(edited(&CHECKED[other - 2])), Exit::Verified),
    }
});
