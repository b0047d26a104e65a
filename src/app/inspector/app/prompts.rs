//! What is asked on the bottom rows, and what becomes of the answers.

use anyhow::{Result, anyhow};
use crossterm::event::{Event, KeyCode};

use super::{App, Marking, Overlay};
use crate::app::case::Review;
use crate::app::inspector::examination::Examination;
use crate::app::inspector::keys::Direction;
use crate::app::inspector::prompt::{Prompt, Purpose, Suggestions};
use crate::{Mark, Query};

/// What follows `m`: each key with its mark and its words.
pub const MARKS: [(char, Option<Mark>, &str); 3] = [
    ('o', Some(Mark::Ok), "ok"),
    ('e', Some(Mark::Escalate), "escalate"),
    ('u', None, "unmark"),
];

impl App {
    /// Typing replaces the text that is `offered`.
    pub(super) fn ask(&mut self, purpose: Purpose, label: &str, offered: &str) {
        self.overlay = Some(Overlay::Prompt(Prompt::new(
            purpose,
            label,
            offered.to_owned(),
        )));
    }

    pub(super) fn ask_for_query(&mut self) {
        let query = &self.work.set.filter.query;
        let text = if query.is_empty() {
            String::new()
        } else {
            format!("{query} ")
        };
        let mut prompt = Prompt::continuing(Purpose::Filter, "Filter", text);
        offer_completions(&mut prompt, &self.work.set);
        self.overlay = Some(Overlay::Prompt(prompt));
    }

    pub(super) fn begin_mark(&mut self) {
        if self.work.subject.paths.is_empty() {
            return self.say("Marks are kept for files of your own, not for a paste or the demo.");
        }
        match self.work.markable() {
            Ok((item, name)) => {
                self.marking = Some(Marking {
                    note: self.work.note_on(&item),
                    item,
                    mark: Mark::Ok,
                });
                self.overlay = Some(Overlay::Mark(name));
            }
            Err(reason) => self.say(reason),
        }
    }

    pub(super) fn choose_mark(&mut self, key: Option<char>) {
        let chosen = MARKS.into_iter().find(|(known, ..)| Some(*known) == key);
        match (chosen, &mut self.marking) {
            (Some((_, Some(mark), word)), Some(marking)) => {
                marking.mark = mark;
                let prompt = Prompt::continuing(
                    Purpose::Note,
                    &format!("Note for {word}"),
                    marking.note.clone(),
                );
                self.overlay = Some(Overlay::Prompt(prompt));
            }
            (Some(_), Some(marking)) if self.work.subject.case.is_some() => {
                if let Err(error) = self.work.mark(&marking.item, None) {
                    self.say(format!("{error:#}"));
                }
            }
            _ => self.say("Nothing was marked."),
        }
    }

    pub(super) fn type_in(&mut self, mut prompt: Prompt, event: &Event, key: Option<KeyCode>) {
        let work = &mut self.work;
        match key {
            Some(KeyCode::Esc) => {
                if let Some((_, receipt)) = &mut work.receipt {
                    receipt.cancel_edit(&work.set.session.context);
                }
                return;
            }
            Some(KeyCode::Enter) => match self.submit(&prompt) {
                Ok(()) => return,
                Err(error) => prompt.error = Some(format!("{error:#}")),
            },
            Some(KeyCode::Tab) if prompt.purpose == Purpose::Filter => {
                if prompt.complete() {
                    offer_completions(&mut prompt, &work.set);
                }
            }
            _ => match (prompt.handle(event), prompt.purpose, &mut work.receipt) {
                (true, Purpose::WhatIf, Some((_, receipt))) => {
                    prompt.error = receipt
                        .try_edit(prompt.text(), &work.set.session.context)
                        .err();
                }
                (true, Purpose::Filter, _) => offer_completions(&mut prompt, &work.set),
                _ => {}
            },
        }
        self.overlay = Some(Overlay::Prompt(prompt));
    }

    fn submit(&mut self, prompt: &Prompt) -> Result<()> {
        let text = prompt.text();
        match prompt.purpose {
            Purpose::Search => {
                if !text.is_empty() {
                    self.search = text.to_owned();
                }
                self.find(Direction::Next);
            }
            Purpose::WhatIf => {
                if let Some((_, receipt)) = &mut self.work.receipt {
                    receipt
                        .keep_edit(text, &self.work.set.session.context)
                        .map_err(|words| anyhow!(words))?;
                }
            }
            Purpose::Trust(kind) => self.work.add_typed(kind, text)?,
            Purpose::Filter => self.work.apply(Query::parse(text)?),
            Purpose::Note => {
                if let Some(marking) = &mut self.marking {
                    marking.note = text.trim().to_owned();
                }
                self.save_mark()?;
            }
            Purpose::CaseFile => {
                self.work.open_case(text)?;
                self.save_mark()?;
            }
            Purpose::ReportFile => self.work.write_report(text)?,
        }
        Ok(())
    }

    fn save_mark(&mut self) -> Result<()> {
        match &self.marking {
            Some(_) if self.work.subject.case.is_none() => {
                self.ask(Purpose::CaseFile, "Keep the case in", "case.toml")
            }
            Some(Marking { item, mark, note }) => self.work.mark(
                item,
                Some(Review {
                    mark: *mark,
                    note: note.clone(),
                }),
            )?,
            None => {}
        }
        Ok(())
    }
}

fn offer_completions(prompt: &mut Prompt, set: &Examination) {
    let found = Query::complete(prompt.text(), &set.audit, &set.file_names());
    let kept = &prompt.text()[..found.start];
    let completions = found.choices.into_iter().map(|label| Suggestions {
        text: format!("{kept}{label}"),
        label,
    });
    prompt.offer(completions.collect());
}
