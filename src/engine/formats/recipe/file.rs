//! A recipe's TOML, format version 1. Users store these files, so every later release must read
//! them.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::chain::Chaining;
use super::coverage::Coverage;
use super::encoding::Encoding;
use super::layout::{Hash, Layout, Wrapping};
use crate::engine::json::{
    self, Json, Numbers, Order, Spacing, Style, is_pointer, lies_within, quoted,
};

const VERSION: i64 = 1;

type Word = Spanned<String>;

/// It is read first, so that a later version's new keys are not called mistakes.
#[derive(Deserialize)]
struct Versioned {
    recipe_version: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    #[serde(rename = "recipe_version")]
    _version: i64,
    name: Word,
    #[serde(default, rename = "match")]
    matches: BTreeMap<Word, toml::Value>,
    signature: Word,
    encoding: Word,
    signed: Option<Word>,
    only: Option<Vec<Word>>,
    #[serde(default)]
    omit: Vec<Word>,
    #[serde(default)]
    blank: Vec<Word>,
    #[serde(default)]
    null: Vec<Word>,
    #[serde(default)]
    style: Vec<Word>,
    #[serde(default)]
    prefix: String,
    hash: Option<Word>,
    key_id: Option<Word>,
    key: Option<Word>,
    time: Option<Word>,
    says: Option<Word>,
    subject: Option<Word>,
    #[serde(default)]
    allow_unsigned: Vec<Word>,
    chain: Option<ChainTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChainTable {
    link: Word,
    encoding: Word,
    of: Option<Word>,
    #[serde(default)]
    start: Vec<String>,
}

pub struct RecipeFault {
    pub offset: usize,
    pub cause: String,
}

impl From<toml::de::Error> for RecipeFault {
    fn from(error: toml::de::Error) -> Self {
        Self {
            offset: error.span().map_or(0, |span| span.start),
            cause: error.message().to_owned(),
        }
    }
}

fn fault(word: &Word, cause: &str) -> RecipeFault {
    RecipeFault {
        offset: word.span().start,
        cause: format!("{} {cause}", quoted(word.get_ref())),
    }
}

pub fn read(text: &str) -> Result<Layout, RecipeFault> {
    let version = toml::from_str::<Versioned>(text)?.recipe_version;
    if *version.get_ref() != VERSION {
        let cause = format!("this release reads recipe_version {VERSION} only");
        return Err(RecipeFault {
            offset: version.span().start,
            cause,
        });
    }
    let file: RecipeFile = toml::from_str(text)?;
    let coverage = coverage(&file)?;
    let signature = pointer(&file.signature)?;
    if coverage.covers(&signature) {
        return Err(fault(
            &file.signature,
            "is the signature, yet it is among the signed bytes; omit or blank it",
        ));
    }
    Ok(Layout {
        name: name(&file.name)?,
        matches: matches(&file.matches)?,
        signature,
        encoding: encoding(&file.encoding)?,
        style: style(&file.style)?,
        framing: Wrapping {
            prefix: file.prefix,
            hash: file.hash.as_ref().map(hash).transpose()?,
        },
        key_id: optional_pointer(&file.key_id)?,
        key: optional_pointer(&file.key)?,
        time: optional_pointer(&file.time)?,
        says: optional_pointer(&file.says)?,
        subject: optional_pointer(&file.subject)?,
        allow_unsigned: pointers(&file.allow_unsigned)?,
        chain: file
            .chain
            .map(|table| chain(table, &coverage))
            .transpose()?,
        coverage,
    })
}

fn name(word: &Word) -> Result<String, RecipeFault> {
    let name = word.get_ref();
    if name.trim().is_empty() || name.chars().count() > 64 || name.contains(char::is_control) {
        return Err(fault(word, "is not a name of 1 to 64 printable characters"));
    }
    Ok(name.clone())
}

fn pointer(word: &Word) -> Result<String, RecipeFault> {
    const MAX_DEPTH: usize = 127;
    let text = word.get_ref();
    if !is_pointer(text) || text.matches('/').count() > MAX_DEPTH {
        return Err(fault(
            word,
            "is not a JSON Pointer, such as \"/proof/value\"",
        ));
    }
    Ok(text.clone())
}

fn optional_pointer(word: &Option<Word>) -> Result<Option<String>, RecipeFault> {
    word.as_ref().map(pointer).transpose()
}

fn pointers(words: &[Word]) -> Result<Vec<String>, RecipeFault> {
    words.iter().map(pointer).collect()
}

fn coverage(file: &RecipeFile) -> Result<Coverage, RecipeFault> {
    let signed = optional_pointer(&file.signed)?.unwrap_or_default();
    for member in file.only.iter().flatten() {
        if member.get_ref().rsplit_once('/').map(|(parent, _)| parent) != Some(&signed) {
            return Err(fault(member, "is not a direct member of what is signed"));
        }
    }
    for exception in file.omit.iter().chain(&file.blank).chain(&file.null) {
        if lies_within(&signed, exception.get_ref()) {
            return Err(fault(exception, "would leave nothing signed"));
        }
    }
    Ok(Coverage {
        signed,
        only: file.only.as_deref().map(pointers).transpose()?,
        omit: pointers(&file.omit)?,
        blank: pointers(&file.blank)?,
        null: pointers(&file.null)?,
    })
}

fn matches(table: &BTreeMap<Word, toml::Value>) -> Result<Vec<(String, Json)>, RecipeFault> {
    let mut matches = Vec::new();
    for (at, value) in table {
        let text = serde_json::to_string(value).unwrap_or_default();
        let value = json::parse(&text).map_err(|_| fault(at, "must match a JSON value"))?;
        matches.push((pointer(at)?, value));
    }
    Ok(matches)
}

fn encoding(word: &Word) -> Result<Encoding, RecipeFault> {
    let cause = "is not an encoding; it must end in {hex}, {base64}, {base64url} or {base58}";
    Encoding::parse(word.get_ref()).ok_or_else(|| fault(word, cause))
}

fn hash(word: &Word) -> Result<Hash, RecipeFault> {
    let known = Hash::ALL
        .into_iter()
        .find(|hash| hash.name() == word.get_ref());
    known.ok_or_else(|| {
        fault(
            word,
            &format!("is not one of {}", Hash::ALL.map(Hash::name).join(", ")),
        )
    })
}

type StyleChange = fn(&mut Style);

/// Each id that `style` takes, with what it changes.
pub const STYLES: [(&str, StyleChange); 10] = [
    ("unsorted_members", |style| style.order = Order::AsWritten),
    ("spaced_json", |style| style.spacing = Spacing::Spaced),
    ("indented_json", |style| style.spacing = Spacing::INDENTED),
    ("ascii_escapes", |style| style.escapes.ascii = true),
    ("html_escapes", |style| style.escapes.html = true),
    ("slash_escapes", |style| style.escapes.slash = true),
    ("dotnet_escapes", |style| style.escapes.dotnet = true),
    ("gson_escapes", |style| style.escapes.gson = true),
    ("python_numbers", |style| style.numbers = Numbers::Python),
    ("nulls_dropped", |style| style.drops_nulls = true),
];

fn style(words: &[Word]) -> Result<Style, RecipeFault> {
    let mut style = Style::default();
    for word in words {
        let Some((_, apply)) = STYLES.iter().find(|(id, _)| id == word.get_ref()) else {
            return Err(fault(
                word,
                &format!("is not one of {}", STYLES.map(|(id, _)| id).join(", ")),
            ));
        };
        let spacing = style.spacing;
        apply(&mut style);
        if spacing != Spacing::Compact && spacing != style.spacing {
            return Err(fault(word, "contradicts the other spacing"));
        }
    }
    Ok(style)
}

fn chain(table: ChainTable, coverage: &Coverage) -> Result<Chaining, RecipeFault> {
    let link = pointer(&table.link)?;
    if !coverage.covers(&link) {
        return Err(fault(
            &table.link,
            "is the chain's link, yet it is not signed, so anyone could rebuild the chain",
        ));
    }
    if table.start.iter().any(String::is_empty) {
        return Err(fault(
            &table.link,
            "has an empty start, under which every link would start a chain",
        ));
    }
    Ok(Chaining {
        link,
        encoding: encoding(&table.encoding)?,
        of: optional_pointer(&table.of)?,
        start: table.start,
    })
}
