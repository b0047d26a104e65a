//! A format is a folder, and no code outside it knows its members or picks out a check by its id.

use std::fs;
use std::path::{Path, PathBuf};

/// The members that only one format has, by its folder. `action_ref` is not among them, since the
/// reports have a field of that name for the subject of any format.
#[rustfmt::skip]
const MEMBERS: [(&str, &[&str]); 6] = [
    ("continuity", &[
        "schema_id", "evaluation_state", "outcome_state", "executor_id",
        "recorded_at", "published_at", "request_body", "submitted_output", "acceptance_spec",
        "request_digest", "body_digest", "ds_conditional_release", "committed_action_material",
        "continuity_evaluation_receipt",
    ]),
    ("eza", &[
        "payload_hex", "signature_hex", "release_manifest_sha256", "authority_domain",
    ]),
    ("sar", &[
        "task_id_hash", "verifier_kid", "receipt_id", "receipt_profile", "sig_alg",
        "verification_basis", "counterparty",
    ]),
    ("jws", &["protected", "crit", "b64"]),
    ("dsse", &["payloadType"]),
    ("data_integrity", &["proofValue", "cryptosuite", "verificationMethod"]),
];

/// The options, which a case file stores, are named for what they supply. The demo is a tour of
/// the formats.
const EXEMPT: [&str; 4] = ["app/cli/", "app/case/setup", "app/session/options", "demo"];

fn rust_files(folder: &Path, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            rust_files(&path, files);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
}

/// Each line under `src` that has a string, with its file. Comments and unit tests are left out.
fn code() -> Vec<(String, String)> {
    let root = support::project_root().join("src");
    let mut files = Vec::new();
    rust_files(&root, &mut files);
    let mut code = Vec::new();
    for file in files {
        let name = file
            .strip_prefix(&root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/");
        if EXEMPT.iter().any(|part| name.contains(part)) {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let lines = text
            .lines()
            .map(str::trim)
            .take_while(|line| *line != "#[cfg(test)]");
        for line in lines.filter(|line| line.contains('"') && !line.starts_with("//")) {
            code.push((name.clone(), line.to_owned()));
        }
    }
    code
}

/// Whether the name stands as a whole word after the line's first quote.
fn quotes(line: &str, name: &str) -> bool {
    let quoted = line.split_once('"').map_or("", |(_, rest)| rest);
    let mut words = quoted.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    words.any(|word| word.trim_end_matches('.') == name)
}

#[test]
fn a_formats_members_are_named_only_in_its_folder() {
    let code = code();
    let mut strays = Vec::new();
    for (folder, members) in MEMBERS {
        let home = format!("engine/formats/{folder}/");
        for member in members {
            let naming = code.iter().filter(|(_, line)| quotes(line, member));
            let (inside, outside): (Vec<_>, Vec<_>) =
                naming.partition(|(file, _)| file.starts_with(&home));
            assert!(!inside.is_empty(), "{folder} does not name {member}");
            strays.extend(outside);
        }
    }
    assert!(strays.is_empty(), "{strays:#?}");
}

#[test]
fn a_check_id_is_written_only_where_its_rule_is_declared() {
    let mut ids: Vec<_> = counterfoil::formats()
        .flat_map(|format| format.rules())
        .map(|rule| rule.id)
        .collect();
    ids.sort_unstable();
    ids.dedup();
    let mut strays = code();
    strays.retain(|(file, line)| {
        let declares_rules =
            file.starts_with("engine/formats/") || file.starts_with("engine/signature/");
        let is_declaration = declares_rules && line.starts_with("id: \"");
        !is_declaration && ids.iter().any(|id| quotes(line, id))
    });
    assert!(strays.is_empty(), "{strays:#?}");
}
