//! The examples in the README and the manual do what they say.

use std::fs;

use crate::common::*;

/// In a `console` block, `$ ` starts a command, and what follows must be in its output. `…` stands
/// for the rest.
fn run_examples(page: &str) -> usize {
    let (text, folder) = (fs::read_to_string(page).unwrap(), Folder::new());
    shell(&format!("ln -s \"$PWD/fixtures\" {folder}"));
    let blocks = text
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> = blocks
        .flat_map(|block| block.split("\n$ ").skip(1))
        .collect();
    for example in &examples {
        let example = example.replace("\\\n", "");
        let (command, shown) = example.split_once('\n').unwrap_or((&example, ""));
        let ran = shell(&format!("cd {folder}; {command}"));
        assert_ne!(ran.exit, 2, "{page}: {command}: {}", ran.err);
        let output = ran.err + &ran.out;
        shown
            .lines()
            .flat_map(|line| line.split('…'))
            .for_each(|part| assert_has(&output, part));
    }
    examples.len()
}

#[test]
fn the_readme_examples_run() {
    assert!(run_examples("README.md") > 0);
}

#[test]
fn the_manual_examples_run() {
    let pages = fs::read_dir("docs")
        .unwrap()
        .map(|page| page.unwrap().path().display().to_string());
    assert!(pages.map(|page| run_examples(&page)).sum::<usize>() > 0);
}
