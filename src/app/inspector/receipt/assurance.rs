//! What vouches for a document. Every pane takes its words for that from here.

use ratatui::text::Span;

use crate::app::present::theme::{Theme, Tone};
use crate::{Cover, Report};

#[derive(Clone, Copy, PartialEq)]
pub enum Assurance {
    Signed,
    /// A digest in the signed receipt leads to it.
    Linked,
    /// It would be signed or linked, but no signature holds under a trusted key.
    Unauthenticated,
    Unsigned,
    /// The file, when another document holds what is signed.
    Stored,
    /// The bytes over which a diagnosis found the signature to verify, under a trusted key.
    AsSigned,
    /// The same, under a key that is not trusted.
    AsSignedByStranger,
    /// What a drafted recipe makes of an unknown layout.
    Drafted,
}

impl Assurance {
    /// Of the report's document at this position. The first is the file.
    pub fn of(report: &Report, position: usize) -> Self {
        match report.documents()[position].cover {
            Cover::Nothing if position == 0 && report.signed_bytes().is_some() => Self::Stored,
            Cover::Nothing => Self::Unsigned,
            _ if !report.is_authentic() => Self::Unauthenticated,
            Cover::Signature => Self::Signed,
            Cover::Digests => Self::Linked,
        }
    }

    /// Whether the document could be taken for authentic, and is not.
    pub fn is_doubtful(self) -> bool {
        matches!(
            self,
            Self::Unauthenticated | Self::AsSignedByStranger | Self::Drafted
        )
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
            Self::Drafted => theme.span("NOT A VERDICT", Tone::Doubt),
        }
    }

    /// The answer to "is this value signed?".
    pub fn answer(self) -> &'static str {
        match self {
            Self::Signed => "Yes. It is in the bytes that the signature holds over.",
            Self::Linked => "Through digests, which lead here from the signed receipt.",
            Self::Unauthenticated => "Not shown to be: no signature holds under a trusted key.",
            Self::Unsigned => "No. Nothing vouches for this document as it stands.",
            Self::Stored => {
                "Not in this form. This is the file as it is stored; d shows what is signed."
            }
            Self::Drafted => "It seems to be, by a drafted recipe. A draft proves nothing.",
            Self::AsSigned => "These bytes were signed. The file says something else.",
            Self::AsSignedByStranger => {
                "Only by a key that is not trusted, which proves no origin."
            }
        }
    }
}
