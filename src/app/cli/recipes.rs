//! `recipes` and `learn`.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::args::Learn;
use super::print;
use crate::app::input::{Located, Reading, Scanned, place, scan};
use crate::app::present::{counted, grouped};
use crate::app::run::{Exit, complain};
use crate::app::session::{Options, Session};
use crate::{NoDraft, Recipe, Sample, Strays};

/// The search is bounded by a count. This holds a slow machine to ten seconds too.
const TIME_LIMIT: Duration = Duration::from_secs(9);

pub fn list() -> Result<Exit> {
    let mut text = String::new();
    for recipe in Recipe::shipped() {
        // Each starts with a comment whose first sentence says what it is for.
        let comment = recipe.text().trim_start_matches("# ");
        let purpose = comment.split(['.', '\n']).next().unwrap_or_default();
        text += &format!("{:<20}{purpose}\n", recipe.name());
    }
    text += "\nUse one with --recipe NAME. \
             `counterfoil recipes NAME` shows what it leaves unchecked.\n";
    print(text.as_bytes())
}

pub fn show(name: &str) -> Result<Exit> {
    match Recipe::shipped()
        .iter()
        .find(|recipe| recipe.name() == name)
    {
        Some(recipe) => print(recipe.text().as_bytes()),
        None => bail!("there is no recipe {name}; `counterfoil recipes` lists them"),
    }
}

pub fn learn(arguments: Learn) -> Result<Exit> {
    let start = Instant::now();
    let options = Options {
        key: arguments.key,
        key_list: arguments.key_list,
        ..Options::default()
    };
    let session = Session::open(&arguments.paths, &options)?;
    for note in &session.notes {
        complain(note);
    }
    let (samples, exit) = read_samples(&session);
    if exit == Exit::Failed {
        return Ok(exit);
    }
    if samples.is_empty() {
        complain("there is no JSON of an unknown layout here; `verify` reads the built-in formats");
        return Ok(Exit::Unverified);
    }
    let is_late = || start.elapsed() > TIME_LIMIT;
    match crate::learn(&samples, &session.context.trust, &is_late) {
        Ok(draft) => print(draft.recipe.text().as_bytes()),
        Err(tried) => {
            for line in failure(&tried) {
                complain(line);
            }
            Ok(Exit::Unverified)
        }
    }
}

/// The first samples, and the worst that became of a file.
fn read_samples(session: &Session) -> (Vec<Sample>, Exit) {
    let inputs: Vec<_> = session.plan.inputs.iter().collect();
    let reading = Reading::new(&session.plan.skip);
    let mut samples = Vec::new();
    let mut exit = Exit::Verified;
    let mut file = None;
    session.plan.begin_last_reading();
    // The only error is that there are enough.
    let _ = scan(&inputs, reading, samples_in, |scanned| {
        match scanned {
            Scanned::Opened(_, member) => file = Some(member.name),
            Scanned::Block(more) => samples.extend(more),
            Scanned::Closed(_, closed) => {
                if let (Some(notice), Some(file)) = (closed.notice, &file) {
                    complain(format_args!("{file}: {notice}"));
                    exit = exit.max(Exit::of_notice(&notice));
                }
            }
            Scanned::LeftOut | Scanned::Progress(_) | Scanned::Pause => {}
        }
        if samples.len() > Sample::LIMIT {
            Err(())
        } else {
            Ok(())
        }
    });
    (samples, exit)
}

/// Even in a folder, a value with no receipt is a sample, since its signature may have any name.
fn samples_in(located: Located) -> Vec<Sample> {
    let mut samples = Vec::new();
    located
        .block
        .read(Strays::AreEntries, &[], &mut |contents| {
            let mut previous = None;
            for entry in &contents.entries {
                let sample = entry.unsupported_sample();
                // The entries in one value all give that value.
                if let Some(value) = sample.filter(|_| sample != previous) {
                    samples.push(Sample {
                        name: place(&located.member.name, entry.line(), ""),
                        value: value.clone(),
                    });
                    previous = sample;
                }
            }
        });
    samples
}

fn failure(tried: &NoDraft) -> Vec<String> {
    if tried.signatures == 0 {
        let line = "no recipe fits: it tried strings as hex, base64 and base58, \
                    and found no Ed25519 signature";
        return vec![line.to_owned()];
    }
    if tried.keys == 0 {
        let line = "no recipe fits: the samples present no key to try; \
                    add --key with the signer's public key";
        return vec![line.to_owned()];
    }
    let reach = if tried.was_cut_short {
        "the likeliest layouts"
    } else {
        "every layout that it knows"
    };
    vec![
        format!(
            "no recipe fits: it tried {reach}, in {} checks of {} under {}",
            grouped(tried.checks),
            counted(tried.signatures, "possible signature"),
            counted(tried.keys, "key"),
        ),
        "those have any object signed, the signature omitted, blank or null, \
         up to three more members omitted, and any style and hash"
            .to_owned(),
        "the key may be another signer's, the samples may have been changed, \
         or what is signed may not be their JSON"
            .to_owned(),
    ]
}
