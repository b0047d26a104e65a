//! Draws a screen as SVG. Borders are lines and every word has its own place, so it
//! looks the same in any font.

use std::fmt::{self, Write};

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

const CELL_WIDTH: f32 = 8.4;
const CELL_HEIGHT: f32 = 18.0;
const MARGIN: f32 = 12.0;
/// Long enough to read a caption, and to look at what it speaks of.
const SECONDS_A_SCREEN: usize = 7;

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
        && ((is_word(a) && is_word(b))
            || (a.symbol() == b.symbol() && "─ ▁▂▃▄▅▆▇█".contains(a.symbol())))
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

pub fn still(screen: &Buffer, palette: &Palette) -> Result<String, fmt::Error> {
    Ok(opening(screen, palette) + &shapes(screen, palette)? + "</svg>\n")
}

/// The screens in turn, for ever. A viewer that does not animate shows the first.
pub fn animation(screens: &[Buffer], palette: &Palette) -> Result<String, fmt::Error> {
    let mut svg = opening(&screens[0], palette);
    let round = SECONDS_A_SCREEN * screens.len();
    let share = 100.0 / screens.len() as f32;
    writeln!(
        svg,
        "<style>@keyframes turn{{0%{{opacity:1}}{share:.3}%,to{{opacity:0}}}}\
         g{{animation:turn {round}s step-end infinite}}</style>"
    )?;
    for (number, screen) in screens.iter().enumerate() {
        let opacity = u8::from(number == 0);
        let delay = number * SECONDS_A_SCREEN;
        writeln!(
            svg,
            r#"<g opacity="{opacity}" style="animation-delay:{delay}s">"#
        )?;
        writeln!(svg, "{}</g>", shapes(screen, palette)?)?;
    }
    Ok(svg + "</svg>\n")
}

fn opening(screen: &Buffer, palette: &Palette) -> String {
    let width = f32::from(screen.area.width) * CELL_WIDTH + 2.0 * MARGIN;
    let height = f32::from(screen.area.height) * CELL_HEIGHT + 2.0 * MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" \
         font-size=\"14\" font-family=\"Menlo,'DejaVu Sans Mono',Consolas,monospace\">\n\
         <rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"{}\"/>\n",
        palette.0[1]
    )
}

/// How much of its cell a bar of the timeline fills.
fn bar_height(symbol: &str) -> Option<f32> {
    let eighths = "▁▂▃▄▅▆▇█".chars().position(|bar| symbol.starts_with(bar))? + 1;
    Some(CELL_HEIGHT * eighths as f32 / 8.0)
}

fn shapes(screen: &Buffer, palette: &Palette) -> Result<String, fmt::Error> {
    let mut svg = String::new();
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
        } else if let Some(height) = bar_height(run[0].symbol()) {
            let bottom = y + CELL_HEIGHT;
            writeln!(
                svg,
                r#"<path d="M{x:.1} {bottom}v-{height}h{width:.1}v{height}" fill="{ink}"{look}/>"#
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
    Ok(svg)
}
