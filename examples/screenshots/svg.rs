//! Draws a screen as SVG. Borders are lines and every word has its own place, so it
//! looks the same in any font.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

const CELL_WIDTH: f32 = 8.4;
const CELL_HEIGHT: f32 = 18.0;
const MARGIN: f32 = 12.0;

/// The ink, the ground, then black, red, green, yellow, magenta, cyan and white.
pub struct Palette([&'static str; 9]);

pub const DARK: Palette = Palette([
    "#d5dae1", "#14171c", "#14171c", "#f0625d", "#6cc580", "#e2b755", "#cd8ceb", "#5cc1d6",
    "#ffffff",
]);
pub const LIGHT: Palette = Palette([
    "#22262b", "#fbfaf7", "#000000", "#c42b25", "#2a9147", "#c29008", "#9238b5", "#0b7f96",
    "#ffffff",
]);

impl Palette {
    fn colour(&self, colour: Color, default: usize) -> &'static str {
        use Color::*;
        let position = [Black, Red, Green, Yellow, Magenta, Cyan, White]
            .iter()
            .position(|known| *known == colour);
        self.0[position.map_or(default, |position| position + 2)]
    }

    fn ink_and_ground(&self, cell: &Cell) -> (&'static str, &'static str) {
        let (ink, ground) = (self.colour(cell.fg, 0), self.colour(cell.bg, 1));
        if cell.modifier.contains(Modifier::REVERSED) {
            (ground, ink)
        } else {
            (ink, ground)
        }
    }
}

/// The path of a run of border characters, from the middle of its first cell.
fn border(symbol: &str, width: f32) -> Option<String> {
    let (x, y) = (CELL_WIDTH / 2.0, CELL_HEIGHT / 2.0);
    let corner = |across: f32, down: f32| format!("m{across} 0q{0} 0 {0} {down}", -across);
    Some(match symbol {
        "─" => format!("m{} 0h{width:.1}", -x),
        "│" => format!("m0 {}v{CELL_HEIGHT}", -y),
        "╭" => corner(x, y),
        "╮" => corner(-x, y),
        "╰" => corner(x, -y),
        "╯" => corner(-x, -y),
        _ => return None,
    })
}

fn is_one_run(a: &Cell, b: &Cell) -> bool {
    let is_word = |cell: &Cell| cell.symbol().bytes().all(|byte| byte.is_ascii_graphic());
    a.style() == b.style()
        && ((is_word(a) && is_word(b)) || (a.symbol() == b.symbol() && "─ ".contains(a.symbol())))
}

/// The runs of cells that belong `together`, each with its left, its top and its width.
fn runs(screen: &Buffer, together: impl Fn(&Cell, &Cell) -> bool) -> Vec<(&[Cell], [f32; 3])> {
    let mut runs = Vec::new();
    for (row, cells) in screen.content.chunks(screen.area.width.into()).enumerate() {
        let mut column = 0;
        for run in cells.chunk_by(&together) {
            let (left, top) = (
                MARGIN + column as f32 * CELL_WIDTH,
                MARGIN + row as f32 * CELL_HEIGHT,
            );
            runs.push((run, [left, top, run.len() as f32 * CELL_WIDTH]));
            column += run.len();
        }
    }
    runs
}

pub fn draw(screen: &Buffer, palette: &Palette) -> Result<String, std::fmt::Error> {
    let width = f32::from(screen.area.width) * CELL_WIDTH + 2.0 * MARGIN;
    let height = f32::from(screen.area.height) * CELL_HEIGHT + 2.0 * MARGIN;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         font-size=\"14\" font-family=\"Menlo,'DejaVu Sans Mono',Consolas,monospace\">"
    );
    writeln!(
        svg,
        "\n<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{}\"/>",
        palette.0[1]
    )?;
    let ground = |cell: &Cell| palette.ink_and_ground(cell).1;
    for (run, [x, y, width]) in runs(screen, |a, b| ground(a) == ground(b)) {
        let fill = ground(&run[0]);
        if fill != palette.0[1] {
            writeln!(
                svg,
                "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{CELL_HEIGHT}\" \
                 fill=\"{fill}\"/>"
            )?;
        }
    }
    for (run, [x, y, width]) in runs(screen, is_one_run)
        .into_iter()
        .filter(|(run, _)| run[0].symbol() != " ")
    {
        let looks = [
            (Modifier::BOLD, r#" font-weight="bold""#),
            (Modifier::DIM, r#" opacity=".6""#),
            (Modifier::ITALIC, r#" font-style="italic""#),
            (Modifier::UNDERLINED, r#" text-decoration="underline""#),
        ];
        let look: String = looks
            .iter()
            .filter(|(look, _)| run[0].modifier.contains(*look))
            .map(|(_, text)| *text)
            .collect();
        let ink = palette.ink_and_ground(&run[0]).0;
        if let Some(path) = border(run[0].symbol(), width) {
            let (x, y) = (x + CELL_WIDTH / 2.0, y + CELL_HEIGHT / 2.0);
            writeln!(
                svg,
                r#"<path d="M{x:.1} {y}{path}" fill="none" stroke="{ink}"{look}/>"#
            )?;
        } else {
            let text: String = run.iter().map(Cell::symbol).collect();
            let (text, y) = (text.replace('&', "&amp;").replace('<', "&lt;"), y + 13.5);
            writeln!(
                svg,
                "<text x=\"{x:.1}\" y=\"{y}\" textLength=\"{width:.1}\" \
                 fill=\"{ink}\"{look}>{text}</text>"
            )?;
        }
    }
    Ok(svg + "</svg>\n")
}
