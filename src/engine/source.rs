//! From bytes to a JSON tree: the size limit, the encoding and the syntax.

use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

use super::json::{self, Json, Span, SyntaxError};

/// The most bytes that one document, or one line of a ledger, may have.
pub const MAX_DOCUMENT_BYTES: usize = 64 << 20;

/// Why bytes are not a JSON document.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ReadError {
    /// There are more than [`MAX_DOCUMENT_BYTES`].
    #[error("it is larger than the limit of 64 MiB")]
    TooLarge,
    /// They are not text in the encoding named.
    #[error("it is not valid {0}")]
    Undecodable(&'static str),
    /// The text is not strict JSON.
    #[error("it is not JSON: {0}")]
    Syntax(SyntaxError),
    /// The member at this pointer stands twice in its object.
    #[error("the member {0} is repeated")]
    Repeated(String),
}

/// Turns bytes into text. A byte-order mark picks the encoding, else it is `assumed`; nothing is replaced.
pub fn decode(
    bytes: &[u8],
    assumed: &'static Encoding,
) -> Result<(String, &'static Encoding), ReadError> {
    if bytes.len() > MAX_DOCUMENT_BYTES {
        return Err(ReadError::TooLarge);
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((assumed, 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    Ok((
        text.ok_or(ReadError::Undecodable(encoding.name()))?
            .into_owned(),
        encoding,
    ))
}

/// Reads one strict JSON document in which no object repeats a name.
pub fn read_json(bytes: &[u8]) -> Result<Json, ReadError> {
    Source::read(bytes, UTF_8)?.into_unambiguous()
}

/// A document, or a line of a ledger, that parsed.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub root: Json,
    pub encoding: &'static Encoding,
    /// The size before decoding.
    pub size: usize,
    spans: OnceLock<Span>,
}

impl Source {
    pub fn read(bytes: &[u8], assumed: &'static Encoding) -> Result<Self, ReadError> {
        let (text, encoding) = decode(bytes, assumed)?;
        let root = json::parse(&text).map_err(ReadError::Syntax)?;
        Ok(Self {
            root,
            text,
            encoding,
            size: bytes.len(),
            spans: OnceLock::new(),
        })
    }

    /// A source like this one, with other text.
    pub fn with_text(&self, text: String) -> Result<Self, SyntaxError> {
        let size = (self.size + text.len()).saturating_sub(self.text.len());
        Ok(Self {
            root: json::parse(&text)?,
            text,
            encoding: self.encoding,
            size,
            spans: OnceLock::new(),
        })
    }

    pub fn into_unambiguous(self) -> Result<Json, ReadError> {
        self.root
            .repeated_member()
            .map_or(Ok(self.root), |pointer| Err(ReadError::Repeated(pointer)))
    }

    /// The text of the value at `pointer`; for the root, the whole text.
    pub fn text_at(&self, pointer: &str) -> &str {
        if pointer.is_empty() {
            return &self.text;
        }
        let spans = self.spans.get_or_init(|| {
            json::parse_with_spans(&self.text)
                .map(|(_, spans)| spans)
                .unwrap_or_default()
        });
        spans
            .at(&self.root, pointer)
            .map_or("", |span| &self.text[span.value.clone()])
    }
}
