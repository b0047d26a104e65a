//! Lays the panes out for the room that there is.

mod bytes;
mod checks;
mod details;
mod document;
mod head;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{Pane, Receipt};
use crate::app::inspector::demo::Sample;
use crate::app::inspector::pane::{Gutter, draw_lines, inside};
use crate::app::present::theme::Theme;
use crate::join::Anomaly;

/// Below either of these, one pane is shown at a time.
const NARROW: u16 = 64;
const SHORT: u16 = 15;
/// From both of these on, the checks get the full height.
const WIDE: u16 = 120;
const TALL: u16 = 30;

/// What the list around a receipt knows about it.
pub struct Surroundings {
    pub sample: Option<&'static Sample>,
    pub position: Option<String>,
    pub anomalies: Vec<Anomaly>,
    pub release_was_typed: bool,
}

impl Receipt {
    pub fn draw(
        &mut self,
        theme: Theme,
        surroundings: &Surroundings,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let head = self.head(theme, surroundings, area.width.into());
        let [top, body] = Layout::vertical([
            Length((head.len() as u16).min(area.height.div_ceil(3))),
            Fill(1),
        ])
        .areas(area);
        draw_lines(top, buffer, head);
        let areas = self.areas(theme, body);
        if areas
            .iter()
            .zip(&self.views)
            .any(|(area, view)| inside(*area) != view.area)
        {
            self.reveal();
        }
        for (pane, area) in Pane::ALL.into_iter().zip(areas) {
            self.view_mut(pane).area = inside(area);
            match pane {
                _ if area.is_empty() => {}
                Pane::Checks => self.draw_checks(theme, area, buffer),
                Pane::Document => self.draw_document(theme, area, buffer),
                Pane::Bytes => self.draw_bytes(theme, area, buffer),
                Pane::Details => self.draw_details(theme, area, buffer),
            }
        }
    }

    /// The area of each pane, in the order of [`Pane::ALL`].
    fn areas(&self, theme: Theme, body: Rect) -> [Rect; 4] {
        let mut areas = [Rect::ZERO; 4];
        // The details keep their height as the cursor moves, and grow only for a story that needs it.
        let with_details = |area: Rect| {
            let needed = self.details_height(theme, inside(area).width.into());
            let height = needed.min(usize::from(area.height) / 2) as u16;
            Layout::vertical([Fill(1), Length(height.max((area.height / 4).clamp(6, 12)))])
                .areas::<2>(area)
        };
        let stacked = |area: Rect| {
            let bytes = if self.has_lines() {
                (area.height * 2 / 5).min(area.height / 4 + 3)
            } else {
                area.height
            };
            Layout::vertical([Fill(1), Length(bytes)]).areas::<2>(area)
        };
        if self.is_zoomed || body.height < SHORT - 3 {
            areas[self.focus as usize] = body;
        } else if body.width < NARROW || body.height < SHORT {
            [areas[self.selector as usize], areas[Pane::Details as usize]] = with_details(body);
        } else if body.width < WIDE || body.height < TALL {
            let [upper, details] = with_details(body);
            let [checks, right] =
                Layout::horizontal([Length((body.width * 2 / 5).clamp(35, 48)), Fill(1)])
                    .areas(upper);
            let [document, bytes] = stacked(right);
            areas = [checks, document, bytes, details];
        } else {
            let [checks, right] =
                Layout::horizontal([Length((body.width * 2 / 5).min(66)), Fill(1)]).areas(body);
            let [upper, details] = with_details(right);
            let [document, bytes] = stacked(upper);
            areas = [checks, document, bytes, details];
        }
        areas
    }

    fn gutter(&self, pane: Pane, is_cursor: bool, is_lit: bool) -> Gutter {
        match self.selector == pane {
            true if is_cursor => Gutter::Cursor {
                is_focused: self.focus == pane,
            },
            false if is_lit => Gutter::Lit,
            _ => Gutter::None,
        }
    }
}
