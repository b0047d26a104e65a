//! Keeps account of each file, so that none goes unjudged in silence.

use super::Tally;
use crate::Remark;
use crate::app::input::{Closed, FileReport, Input, NoticeKind, Plan};

/// Where a block last had material, each as the number of its entries that came before.
#[derive(Clone, Copy, Default)]
pub struct MaterialSeen {
    /// In a value with no receipt.
    pub loose: Option<usize>,
    /// In the same value as a receipt. It is looked for only in pipes.
    pub beside_a_receipt: Option<usize>,
}

pub struct Files<'a> {
    plan: &'a Plan,
    pub reports: Vec<FileReport>,
    arguments: Vec<Account>,
    open: OpenFile,
}

/// What one of the user's paths has given.
#[derive(Clone, Copy, Default)]
struct Account {
    entries: usize,
    has_material: bool,
    has_unread: bool,
    is_archive: bool,
}

#[derive(Default)]
struct OpenFile {
    name: String,
    argument: usize,
    entries: usize,
    has_material: bool,
    has_loose_material_after_an_entry: bool,
    has_any_material_after_an_entry: bool,
}

impl<'a> Files<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let arguments = vec![Account::default(); plan.arguments.len()];
        Self {
            plan,
            reports: Vec::new(),
            arguments,
            open: OpenFile::default(),
        }
    }

    pub fn open(&mut self, input: &Input, name: &str) {
        self.open = OpenFile {
            name: name.to_owned(),
            argument: input.argument,
            ..OpenFile::default()
        };
    }

    /// Counts a block of the open file.
    pub fn count(&mut self, entries: usize, material: MaterialSeen) {
        let file = &mut self.open;
        let account = &mut self.arguments[file.argument];
        let follows_an_entry =
            |seen: Option<usize>| seen.is_some_and(|before| account.entries + before > 0);
        file.has_loose_material_after_an_entry |= follows_an_entry(material.loose);
        file.has_any_material_after_an_entry |= follows_an_entry(material.beside_a_receipt);
        file.has_material |= material.loose.is_some();
        file.entries += entries;
        account.has_material |= file.has_material;
        account.entries += entries;
    }

    pub fn close(&mut self, input: &Input, closed: Closed, tally: &Tally) -> (u32, FileReport) {
        let file = std::mem::take(&mut self.open);
        let notice = match closed.notice {
            Some(notice) => Some(notice),
            None if file.has_late_material(input, tally) => Some(NoticeKind::LateMaterial),
            None if file.entries > 0 => None,
            None if file.has_material => Some(NoticeKind::Material),
            None if closed.has_members => None,
            None => Some(NoticeKind::NoReceipt),
        };
        let report = FileReport {
            name: file.name,
            digest: closed.digest,
            entries: file.entries as u32,
            notice,
        };
        let account = &mut self.arguments[file.argument];
        account.is_archive |= closed.is_archive;
        account.has_unread |= report.is_unread();
        self.reports.push(report.clone());
        (self.reports.len() as u32 - 1, report)
    }

    /// The folders and archives that were given and hold nothing.
    pub fn empty_arguments(&self) -> impl Iterator<Item = FileReport> {
        let arguments = self.plan.arguments.iter().zip(&self.arguments);
        let empty = arguments.filter(|(argument, account)| {
            let holds_something = account.entries > 0 || account.has_material || account.has_unread;
            (argument.folder.is_some() || account.is_archive) && !holds_something
        });
        empty.map(|(argument, _)| FileReport {
            name: argument.name.clone(),
            digest: None,
            entries: 0,
            notice: Some(NoticeKind::Empty),
        })
    }
}

impl OpenFile {
    /// Whether it has material that the gathering did not see.
    fn has_late_material(&self, input: &Input, tally: &Tally) -> bool {
        if !input.is_pipe() {
            return self.has_material && input.has_changed();
        }
        // Material beside a receipt is used for that receipt, but another may have lacked it.
        let some_lack_material = || tally.count(|summary| summary.has(Remark::Undone)) > 0;
        self.has_loose_material_after_an_entry
            || (self.has_any_material_after_an_entry && some_lack_material())
    }
}
