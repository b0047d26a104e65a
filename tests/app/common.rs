use std::process::{Command, Stdio};
use std::{fmt, fs};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use support::mint::*;
use support::pty::search_path;

pub const EZA: &str =
    "--key fixtures/keys/evidence.pub --release-manifest fixtures/release-manifest.json";
pub const EVALUATOR_KEY: &str = "--key fixtures/keys/evaluator.pub";
/// Under these options every genuine sample verifies.
pub const TRUST: &str = "--key fixtures/keys/evidence.pub \
    --release-manifest fixtures/release-manifest.json \
    --bindings fixtures/keys/bindings.json --publisher-key fixtures/keys/publisher.pub \
    --key-list fixtures/keys/sar-keys.json";

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(8032),
        failure_persistence: None,
        ..Config::default()
    }
}

pub struct Ran {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

/// Runs a line of shell in the project's root.
pub fn shell(line: &str) -> Ran {
    let output = Command::new("sh")
        .args(["-c", line])
        .env("PATH", search_path())
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        exit: output.status.code().unwrap(),
        out,
        err,
    }
}

impl Ran {
    pub fn json(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// One member of each line, as text.
    pub fn each(&self, pointer: &str) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        self.json()
            .iter()
            .map(|line| text(line.pointer(pointer).unwrap()))
            .collect()
    }
}

/// A temporary folder. It prints as its path.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes a file, and returns its path.
    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path.display().to_string()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.path().display().fmt(formatter)
    }
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(format!("fixtures/{name}")).unwrap()
}

pub fn passing(number: usize) -> Value {
    Key::named("evaluator").record(&evaluation(&action_ref(number), "PASS"))
}

pub fn forged(number: usize) -> Value {
    with(&passing(number), "/evaluation_state", "FAIL")
}

pub fn ledger(lines: impl IntoIterator<Item: ToText>) -> String {
    lines
        .into_iter()
        .map(|line| line.to_text() + "\n")
        .collect()
}

#[track_caller]
pub fn assert_has(text: impl AsRef<str>, wanted: &str) {
    assert!(
        text.as_ref().contains(wanted),
        "no {wanted:?} in:\n{}",
        text.as_ref()
    );
}

#[track_caller]
pub fn assert_lacks(text: impl AsRef<str>, unwanted: &str) {
    assert!(
        !text.as_ref().contains(unwanted),
        "{unwanted:?} in:\n{}",
        text.as_ref()
    );
}
