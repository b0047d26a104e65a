//! A table of receipts, each with exactly the problems that it must have.

mod continuity;
mod envelope;
mod eza;
mod keys;
mod replay;
mod sar;
mod standards;

use counterfoil::Context;
use support::json::ToText;

pub struct Case {
    pub name: String,
    pub bytes: Vec<u8>,
    pub context: Context,
    pub problems: &'static str,
}

#[derive(Default)]
pub struct Table(pub Vec<Case>);

impl Table {
    fn bytes(&mut self, name: &str, bytes: Vec<u8>, context: &Context, problems: &'static str) {
        self.0.push(Case {
            name: name.to_owned(),
            bytes,
            context: context.clone(),
            problems,
        });
    }

    fn add(&mut self, name: &str, text: impl ToText, context: &Context, problems: &'static str) {
        self.bytes(name, text.to_text().into_bytes(), context, problems);
    }
}

pub fn all() -> [(&'static str, Vec<Case>); 7] {
    let table = |fill: fn(&mut Table)| {
        let mut table = Table::default();
        fill(&mut table);
        table.0
    };
    [
        ("envelope", table(envelope::fill)),
        ("eza", table(eza::fill)),
        ("continuity", table(continuity::fill)),
        ("keys", table(keys::fill)),
        ("sar", table(sar::fill)),
        ("replay", table(replay::fill)),
        ("standards", table(standards::fill)),
    ]
}
