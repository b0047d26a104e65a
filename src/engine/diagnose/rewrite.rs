//! A statement that a diagnosis can edit.

use super::habits::{Habits, Writable};
use crate::engine::json::{self, Json, Span, Style};

#[derive(Clone)]
pub enum Rewrite {
    /// Members that the signer writes out.
    Members(Writable),
    /// A payload that is signed exactly as it was sent. An edit keeps every other byte.
    Verbatim(Vec<u8>),
}

impl Rewrite {
    pub fn write(&self, habits: Habits) -> Vec<u8> {
        match self {
            Self::Members(members) => members.write(habits).into_bytes(),
            Self::Verbatim(bytes) => bytes.clone(),
        }
    }

    pub fn members(&self) -> Option<&Writable> {
        match self {
            Self::Members(members) => Some(members),
            Self::Verbatim(_) => None,
        }
    }

    /// Its value, if it is JSON.
    pub fn tree(&self) -> Option<Json> {
        match self {
            Self::Members(members) => Some(members.value.clone()),
            Self::Verbatim(bytes) => json::parse(str::from_utf8(bytes).ok()?).ok(),
        }
    }

    pub fn with_value(&self, pointer: &str, new: Json) -> Option<Self> {
        self.edit(
            |members| members.with_value(pointer, new.clone()),
            |text| json::replace_value(text, pointer, &Style::as_written().write(&new)),
        )
    }

    pub fn without_member(&self, pointer: &str) -> Option<Self> {
        self.edit(
            |members| members.without_member(pointer),
            |text| cut_member(text, pointer),
        )
    }

    /// A copy whose JSON text is what `change` makes of it.
    pub fn with_text(&self, change: impl Fn(&str) -> Option<String>) -> Option<Self> {
        self.edit(
            |members| json::parse(&change(&Style::as_written().write(members))?).ok(),
            &change,
        )
    }

    fn edit(
        &self,
        of_members: impl FnOnce(&Json) -> Option<Json>,
        of_text: impl FnOnce(&str) -> Option<String>,
    ) -> Option<Self> {
        match self {
            Self::Members(members) => {
                let value = of_members(&members.value)?;
                Some(Self::Members(Writable { value, ..*members }))
            }
            Self::Verbatim(bytes) => Some(Self::Verbatim(
                of_text(str::from_utf8(bytes).ok()?)?.into_bytes(),
            )),
        }
    }
}

/// `text` without the member at `pointer`, and without the comma that goes with it.
fn cut_member(text: &str, pointer: &str) -> Option<String> {
    let (parent, name) = pointer.split_at(pointer.rfind('/')?);
    let tree = json::parse(text).ok()?;
    let position = tree
        .at(parent)?
        .as_object()?
        .position(&json::tokens(name).next()?)?;
    let spans = Span::of(text);
    let members = &spans.at(&tree, parent)?.children;
    let member = members.get(position)?;
    let range = match (members[..position].last(), members.get(position + 1)) {
        (Some(previous), _) => previous.value.end..member.value.end,
        (None, Some(next)) => member.start..next.start,
        (None, None) => member.start..member.value.end,
    };
    let mut edited = text.to_owned();
    edited.replace_range(range, "");
    Some(edited)
}
