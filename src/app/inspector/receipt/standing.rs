//! What vouches for a document. Every pane takes its words for that from here.

use ratatui::text::Span;

use crate::app::present::theme::{Theme, Tone};
use crate::{Cover, Report};

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Signed,
    Linked,
    Unauthenticated,
    Unsigned,
    /// The file, when another document holds what is signed.
    Stored,
    /// The bytes over which a diagnosis found the signature to verify, under a trusted key or under another.
    AsSigned,
    AsSignedByStranger,
}

impl Standing {
    /// Of the report's document at this position. The first is the file.
    pub fn of(report: &Report, position: usize) -> Self {
        match (report.documents()[position].cover, report.is_authentic()) {
            (Cover::Nothing, _) if position == 0 && report.signed_bytes().is_some() => Self::Stored,
            (Cover::Nothing, _) => Self::Unsigned,
            (_, false) => Self::Unauthenticated,
            (Cover::Signature, true) => Self::Signed,
            (Cover::Digests, true) => Self::Linked,
        }
    }

    pub fn title(self, theme: Theme) -> Span<'static> {
        match self {
            Self::Signed => theme.span("signed", Tone::Good),
            Self::Linked => theme.span("linked by digest", Tone::Good),
            Self::Unauthenticated => theme.span("UNAUTHENTICATED", Tone::Bad),
            Self::Unsigned => theme.span("unsigned", Tone::Unsigned),
            Self::Stored => theme.span("not the signed form", Tone::Unsigned),
            Self::AsSigned => theme.span("not what the file says", Tone::Doubt),
            Self::AsSignedByStranger => theme.span("UNTRUSTED KEY", Tone::Bad),
        }
    }

    /// Whether a value in the document is signed.
    pub fn answer(self) -> &'static str {
        match self {
            Self::Signed => "Yes. It is in the bytes that the signature holds over.",
            Self::Linked => "Through digests, which lead here from the signed receipt.",
            Self::Unauthenticated => "Not shown to be: no signature holds under a trusted key.",
            Self::Unsigned => "No. Nothing vouches for this document as it stands.",
            Self::Stored => {
                "Not in this form. This is the file as it is stored; d shows what is signed."
            }
            Self::AsSigned => "These bytes were signed. The file says something else.",
            Self::AsSignedByStranger => {
                "Only by a key that is not trusted, which proves no origin."
            }
        }
    }
}
