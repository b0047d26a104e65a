//! Lays the panes out for the room that there is, and draws each.
//!
//! A pane's `draw` first settles its folds and scrolling, which depend on its size. The rest only
//! reads the view.

mod bytes;
mod checks;
mod details;
mod document;
mod head;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{PaneId, ReceiptView};
use crate::FindingKind;
use crate::app::inspector::pane::{Gutter, draw_lines, inside};
use crate::app::present::theme::Theme;

/// Below this height there is room for one pane only.
const VERY_SHORT: u16 = 12;
/// Below either of these, one pane is shown at a time, over the details.
const NARROW: u16 = 64;
const SHORT: u16 = 15;
/// From both of these on, the checks get the full height.
const WIDE: u16 = 120;
const TALL: u16 = 30;

/// What the list around a receipt knows about it.
pub struct ScreenContext {
    /// The auditor's mark, in words.
    pub mark: Option<String>,
    pub position: Option<String>,
    pub findings: Vec<&'static FindingKind>,
    pub release_was_typed: bool,
}

pub fn receipt(
    view: &mut ReceiptView,
    theme: Theme,
    surroundings: &ScreenContext,
    area: Rect,
    buffer: &mut Buffer,
) {
    let head = head::lines(view, theme, surroundings, area.width.into());
    let head_height = (head.len() as u16).min(area.height.div_ceil(3));
    let [top, body] = Layout::vertical([Length(head_height), Fill(1)]).areas(area);
    draw_lines(top, buffer, head);

    let areas = pane_areas(view, theme, body);
    let has_moved = |pane: PaneId| inside(areas[pane as usize]) != view.panes[pane].area;
    if PaneId::ALL.into_iter().any(has_moved) {
        view.reveal();
    }
    for (pane, area) in PaneId::ALL.into_iter().zip(areas) {
        view.panes[pane].area = inside(area);
        if area.is_empty() {
            continue;
        }
        match pane {
            PaneId::Checks => checks::draw(view, theme, area, buffer),
            PaneId::Document => document::draw(view, theme, area, buffer),
            PaneId::Bytes => bytes::draw(view, theme, area, buffer),
            PaneId::Details => details::draw(view, theme, area, buffer),
        }
    }
}

/// The area of each pane, in the order of [`PaneId::ALL`]. A hidden pane's is empty.
fn pane_areas(view: &ReceiptView, theme: Theme, body: Rect) -> [Rect; 4] {
    let mut areas = [Rect::ZERO; 4];
    if view.is_zoomed || body.height < VERY_SHORT {
        areas[view.focus as usize] = body;
        return areas;
    }
    if body.width < NARROW || body.height < SHORT {
        let [upper, details] = split_off_details(view, theme, body);
        areas[view.selector as usize] = upper;
        areas[PaneId::Details as usize] = details;
        return areas;
    }
    if body.width < WIDE || body.height < TALL {
        let [upper, details] = split_off_details(view, theme, body);
        let checks_width = (body.width * 2 / 5).clamp(35, 48);
        let [checks, right] = Layout::horizontal([Length(checks_width), Fill(1)]).areas(upper);
        let [document, bytes] = split_off_bytes(view, right);
        return [checks, document, bytes, details];
    }
    let checks_width = (body.width * 2 / 5).min(66);
    let [checks, right] = Layout::horizontal([Length(checks_width), Fill(1)]).areas(body);
    let [upper, details] = split_off_details(view, theme, right);
    let [document, bytes] = split_off_bytes(view, upper);
    [checks, document, bytes, details]
}

/// The details keep their height as the cursor moves, and grow only for a text that needs it.
fn split_off_details(view: &ReceiptView, theme: Theme, area: Rect) -> [Rect; 2] {
    let usual = (area.height / 4).clamp(6, 12);
    let needed = details::height(view, theme, inside(area).width.into());
    let allowed = needed.min(usize::from(area.height) / 2) as u16;
    Layout::vertical([Fill(1), Length(allowed.max(usual))]).areas(area)
}

fn split_off_bytes(view: &ReceiptView, area: Rect) -> [Rect; 2] {
    let height = if view.has_lines() {
        (area.height * 2 / 5).min(area.height / 4 + 3)
    } else {
        area.height
    };
    Layout::vertical([Fill(1), Length(height)]).areas(area)
}

/// The columns that a pane has for text, beside its gutter.
fn text_width(area: Rect) -> usize {
    usize::from(inside(area).width).saturating_sub(1)
}

/// How a row relates to the selection.
struct RowState {
    has_cursor: bool,
    is_lit: bool,
}

impl RowState {
    /// The pane that holds the selection shows only its cursor, and the others only what is lit.
    fn gutter(self, view: &ReceiptView, pane: PaneId) -> Gutter {
        if view.selector == pane && self.has_cursor {
            return Gutter::Cursor {
                is_focused: view.focus == pane,
            };
        }
        if view.selector != pane && self.is_lit {
            return Gutter::Lit;
        }
        Gutter::None
    }
}
