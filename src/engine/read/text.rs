//! The one scanner that finds JSON in logs, mail, dumps, CSV, strings and damaged lines.

use std::ops::Range;

use super::Fragment;
use super::boundary::{is_text_boundary, text_boundaries};
use super::lines::LineCounter;
use crate::engine::json;

/// Attempts that fail may read the text this many times over. After that, the scanner does not
/// look inside what has failed, which keeps its time linear.
const RETRY_FACTOR: usize = 8;

/// Calls `visit` with each JSON object in `text`, each JSON string that may hold one, and each
/// stretch between them, and with the line that it starts on.
pub fn scan_text(text: &str, first_line: u32, visit: &mut dyn FnMut(Fragment, u32)) {
    Scanner::new(text, first_line, Quotes::MayBeDoubled, visit).run();
}

/// The JSON objects in a string, and the strings in it that may hold more.
pub fn values_in_string(text: &str) -> Vec<json::Json> {
    let mut values = Vec::new();
    if text.contains('{') {
        scan_text(text, 1, &mut |fragment, _| {
            if let Fragment::Value { json, .. } = fragment {
                values.push(json);
            }
        });
    }
    values
}

/// A CSV cell doubles the quotes in it.
#[derive(Clone, Copy, PartialEq)]
enum Quotes {
    MayBeDoubled,
    Single,
}

struct Scanner<'a> {
    text: &'a str,
    quotes: Quotes,
    lines: LineCounter<'a>,
    visit: &'a mut dyn FnMut(Fragment, u32),
    /// All before this has been visited.
    visited: usize,
    /// The search for a string's opening quote has covered all before this.
    searched_back: usize,
    retry_budget: usize,
}

impl<'a> Scanner<'a> {
    fn new(
        text: &'a str,
        first_line: u32,
        quotes: Quotes,
        visit: &'a mut dyn FnMut(Fragment, u32),
    ) -> Self {
        Self {
            text,
            quotes,
            lines: LineCounter::new(text.as_bytes(), first_line),
            visit,
            visited: 0,
            searched_back: 0,
            retry_budget: RETRY_FACTOR * text.len(),
        }
    }

    fn run(mut self) {
        let mut from = 0;
        while let Some(distance) = memchr::memchr(b'{', &self.text.as_bytes()[from..]) {
            from = self.try_brace(from + distance);
        }
        self.visit_leftover(self.text.len());
    }

    /// What follows a brace shows how the object is quoted. It returns where to go on.
    fn try_brace(&mut self, brace: usize) -> usize {
        let inside = self.text[brace + 1..].trim_ascii_start();
        if self.quotes == Quotes::MayBeDoubled && starts_with_doubled_quote(inside) {
            return self.take_cell(brace);
        }
        let start = match inside.as_bytes().first() {
            Some(b'"') => Some(brace),
            Some(b'\\') => self.opening_quote(brace),
            _ => None,
        };
        let next = start.map_or(0, |start| self.try_value(start));
        next.max(brace + 1)
    }

    /// The nearest quote before `brace` that is not escaped.
    fn opening_quote(&mut self, brace: usize) -> Option<usize> {
        let floor = self.searched_back.max(self.visited);
        self.searched_back = brace;
        let before = &self.text[floor..brace];
        let mut quotes = memchr::memrchr_iter(b'"', before.as_bytes());
        let is_unescaped = |&quote: &usize| {
            let backslashes = quote - before[..quote].trim_end_matches('\\').len();
            backslashes.is_multiple_of(2)
        };
        quotes.find(is_unescaped).map(|quote| floor + quote)
    }

    fn try_value(&mut self, start: usize) -> usize {
        match json::parse_prefix(&self.text[start..]) {
            Ok((json, length)) => {
                let text = &self.text[start..start + length];
                self.visit_leftover(start);
                let line = self.lines.line_at(start);
                (self.visit)(
                    Fragment::Value {
                        text,
                        json,
                        element: None,
                    },
                    line,
                );
                self.visited = start + length;
                self.visited
            }
            Err(error) if error.offset > self.retry_budget => start + error.offset,
            Err(error) => {
                self.retry_budget -= error.offset;
                start + 1
            }
        }
    }

    /// Scans the CSV cell around `brace` with its doubled quotes undone.
    fn take_cell(&mut self, brace: usize) -> usize {
        let start = cell_start(&self.text[self.visited..=brace]) + self.visited;
        let end = cell_end(&self.text[brace..]) + brace;
        self.visit_leftover(start);
        let cell = self.text[start..end].replace("\"\"", "\"");
        let line = self.lines.line_at(start);
        Scanner::new(&cell, line, Quotes::Single, self.visit).run();
        self.visited = end;
        end
    }

    fn visit_leftover(&mut self, end: usize) {
        let first = self.visited;
        let mut start = first;
        for boundary in text_boundaries(&self.text.as_bytes()[first..end]) {
            self.visit_stretch(start..first + boundary);
            start = first + boundary;
        }
        self.visit_stretch(start..end);
    }

    fn visit_stretch(&mut self, stretch: Range<usize>) {
        let filled = self.text[stretch.clone()].trim_ascii_start();
        if filled.is_empty() {
            return;
        }
        let stretch = stretch.end - filled.len()..stretch.end;
        let line = self.lines.line_at(stretch.start);
        (self.visit)(
            Fragment::Leftover {
                text: self.text,
                stretch,
            },
            line,
        );
    }
}

/// Whether a name starts with `""` or, in a string in a cell, with `\""`. An empty name does not.
fn starts_with_doubled_quote(inside: &str) -> bool {
    let after = inside.trim_start_matches('\\').strip_prefix("\"\"");
    after.is_some_and(|after| !after.trim_ascii_start().starts_with(':'))
}

/// Where the cell that is open at the end of `text` starts: after the last quote with no twin.
/// Like its end, it is not sought across a boundary, since a block may be cut there.
fn cell_start(text: &str) -> usize {
    let floor = text_boundaries(text.as_bytes()).next_back().unwrap_or(0);
    let mut rest = &text[floor..];
    while let Some(last) = rest.rfind('"') {
        rest = rest[..last].trim_end_matches('"');
        let quotes = last + 1 - rest.len();
        if !quotes.is_multiple_of(2) {
            return floor + rest.len() + 1;
        }
    }
    floor
}

/// Where the cell that is open at the start of `text` ends: at the first quote with no twin, or at
/// the first boundary.
fn cell_end(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut from = 0;
    while let Some(distance) = memchr::memchr3(b'"', b'\n', b'\r', &bytes[from..]) {
        let at = from + distance;
        from = at + 1;
        match bytes[at..] {
            [b'"', b'"', ..] => from += 1,
            [b'"', ..] => return at,
            _ if is_text_boundary(bytes, from) => return from,
            _ => {}
        }
    }
    text.len()
}
