//! `cargo bench` generates its data, times the program against its targets, and prints a table.
//! `cargo bench -- NAME` runs one section. Peak memory is read from `/proc`, so it needs Linux.

#![allow(clippy::unwrap_used, reason = "all of its input is its own")]

mod data;
mod growth;
mod latency;
mod ledgers;
mod measure;

fn main() {
    let sections: [(&str, fn()); 5] = [
        ("evaluations", ledgers::evaluations),
        ("ledgers", ledgers::others),
        ("million", ledgers::million),
        ("growth", growth::run),
        ("latency", latency::run),
    ];
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    println!(
        "{} threads, AVX-512 IFMA: {}\n",
        rayon::current_num_threads(),
        measure::has_ifma()
    );
    println!("| What | Measured | Target | |\n|---|---|---|---|");
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            let folder = tempfile::tempdir().unwrap();
            std::env::set_current_dir(&folder).unwrap();
            run();
        }
    }
}
