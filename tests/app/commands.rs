//! Each command's exact output and exit status.

use crate::common::*;

fn transcript(commands: &[&str]) -> String {
    let one = |command: &&str| {
        let options = [("EZA", EZA), ("KEY", EVALUATOR_KEY), ("TRUST", TRUST)]
            .map(|(name, text)| format!("{name}='{text}'; "));
        let Ran { exit, out, err } = shell(&(options.concat() + command));
        format!("$ {command}\n{err}{}\n[exit {exit}]\n\n", out.trim_end())
    };
    commands.iter().map(one).collect()
}

#[test]
fn verify() {
    insta::assert_snapshot!(transcript(&[
        "counterfoil verify fixtures/eza/contradiction.json $EZA",
        "counterfoil fixtures/continuity/edited.json $KEY --ascii",
        "counterfoil verify fixtures/eza fixtures/sar $TRUST",
        "counterfoil verify --format json $KEY fixtures/continuity/edited.json",
        "counterfoil verify \
         --format claim fixtures/eza/denial.json fixtures/eza/one-digit.json $EZA",
        "counterfoil verify --format claim - < fixtures/continuity/evaluation.json",
    ]));
}

#[test]
fn replay() {
    insta::assert_snapshot!(transcript(&[
        "counterfoil replay fixtures/replay $KEY",
        "counterfoil replay fixtures/continuity/unearned-pass.json $KEY | tail -n 24",
        "counterfoil replay fixtures/continuity/evaluation.json $KEY | tail -n 3",
        "counterfoil replay fixtures/ledger/receipts.jsonl \
         --material fixtures/ledger/actions.jsonl $TRUST",
    ]));
}

#[test]
fn audit() {
    insta::assert_snapshot!(transcript(&[
        "counterfoil audit fixtures/ledger $TRUST",
        "counterfoil audit fixtures/ledger $TRUST --format json",
    ]));
}

#[test]
fn small_tools() {
    insta::assert_snapshot!(transcript(&[
        "counterfoil bytes fixtures/continuity/evaluation.json",
        "counterfoil bytes fixtures/eza/read.json | tr '\\0' @",
        "counterfoil bytes fixtures/continuity/damaged.json",
        "counterfoil bytes fixtures/ledger/receipts.jsonl",
        r#"echo '{"b": 1.0, "a": [1e21, "\u20ac"]}' | counterfoil canon -"#,
        r#"echo '{"a": 1, "a": 2}' | counterfoil canon -"#,
        "counterfoil explain release",
        "counterfoil explain conflict",
        "counterfoil explain nonsense",
    ]));
}

#[test]
fn unusable_options_are_named() {
    insta::assert_snapshot!(transcript(&[
        "counterfoil verify missing.json",
        "counterfoil verify fixtures/eza --key missing.pub",
        "counterfoil verify fixtures/eza --key fixtures/continuity/evaluation.json",
        "counterfoil verify fixtures/eza --key fixtures/keys/sar-keys.json",
        "counterfoil verify fixtures/eza --recipe missing",
        "counterfoil verify fixtures/eza --skip '['",
        "counterfoil verify fixtures/eza --where stauts:rejected",
        "counterfoil verify fixtures/eza --bindings fixtures/keys/bindings.json",
        "counterfoil verify fixtures/eza --bindings fixtures/keys/bindings.json \
         --publisher-key fixtures/keys/executor.pub",
        "counterfoil verify fixtures/eza --key-list fixtures/keys/bindings.json",
        "counterfoil verify fixtures/eza --release 1234",
        "counterfoil verify fixtures/eza --material fixtures/continuity/damaged.json",
        "counterfoil verify fixtures/eza --submitted-output fixtures/release-manifest.json",
        "counterfoil profile | sed 's/^max_length.*/max_length = 0/' \
         | counterfoil verify fixtures/eza --profile -",
    ]));
}

#[test]
fn a_replay_exits_by_its_own_verdict() {
    let exits = [
        "continuity/unearned-pass.json",
        "continuity/evaluation.json",
        "replay/03*",
        "eza/read.json",
    ]
    .map(|path| {
        ["replay", "verify"]
            .map(|command| shell(&format!("counterfoil {command} fixtures/{path} {TRUST}")).exit)
    });
    assert_eq!(exits, [[1, 1], [3, 0], [0, 3], [3, 0]]);
}

#[test]
fn the_printed_profile_reads_back() {
    let ran = shell(&format!(
        "counterfoil profile | counterfoil verify fixtures/eza/read.json {EZA} --profile -"
    ));
    assert_eq!(ran.exit, 0, "{}", ran.err);
}

#[test]
fn it_describes_itself() {
    assert_has(
        shell("counterfoil --version").out,
        env!("CARGO_PKG_VERSION"),
    );
    assert_has(shell("counterfoil man").out, ".TH counterfoil 1");
    for name in ["bash", "zsh", "fish", "powershell"] {
        assert_has(
            shell(&format!("counterfoil completions {name}")).out,
            "publisher-key",
        );
    }
    for command in [
        "", "verify", "replay", "audit", "bytes", "canon", "explain", "profile",
    ] {
        assert_has(
            shell(&format!("counterfoil {command} --help")).out,
            "\nExample",
        );
    }
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let folder = Folder::new();
    let good = ledger((0..300).map(passing));
    for (last, exit) in [(forged(0), "1"), (passing(0), "0")] {
        let path = folder.put("ledger.jsonl", format!("{good}{last}"));
        let ran = shell(&format!(
            "(counterfoil verify {path} {EVALUATOR_KEY} --format json; echo $? >&2) | head -c 1"
        ));
        assert_eq!(ran.err.lines().last(), Some(exit));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for command in [
        "verify",
        "verify --format json",
        "replay",
        "audit",
        "audit --format json",
    ] {
        let ran = shell(&format!(
            "counterfoil {command} fixtures/replay/01* {EVALUATOR_KEY} > /dev/full"
        ));
        assert_eq!(ran.exit, 2, "{command}");
        assert_has(ran.err, "cannot write to standard output");
    }
}
