//! Changed copies of a tree. What does not change is shared.

use super::{Json, Object, tokens};

impl Json {
    /// A copy in which each member or element is what `change` makes of it and its position.
    pub(in crate::engine) fn map_children(
        &self,
        mut change: impl FnMut(usize, &Json) -> Json,
    ) -> Json {
        match self {
            Self::Array(elements) => {
                let elements = elements.iter().enumerate();
                Self::Array(
                    elements
                        .map(|(index, element)| change(index, element))
                        .collect(),
                )
            }
            Self::Object(object) => {
                let mut members = Vec::with_capacity(object.list().len());
                for (index, (name, value)) in object.members().enumerate() {
                    members.push((name.into(), change(index, value)));
                }
                Self::Object(Object::new(members))
            }
            scalar => scalar.clone(),
        }
    }

    /// A copy with `new` at `pointer`. A missing member is added, if its object is there.
    pub(in crate::engine) fn with_value(&self, pointer: &str, new: Json) -> Option<Json> {
        let Some((parent, name)) = split_last(pointer) else {
            return Some(new);
        };
        let container = self.at(parent)?;
        let changed = match container {
            Self::Object(object) => Self::Object(object.with(&name, new)),
            _ => {
                let (position, _) = container.step(&name)?;
                let mut elements = container.as_array()?.to_vec();
                elements[position] = new;
                Self::Array(elements.into())
            }
        };
        self.with_value(parent, changed)
    }

    /// A copy without the member at `pointer`, if there is one.
    pub(in crate::engine) fn without_member(&self, pointer: &str) -> Option<Json> {
        let (parent, name) = split_last(pointer)?;
        let object = self.at(parent)?.as_object()?;
        if !object.has(&name) {
            return None;
        }
        self.with_value(parent, Self::Object(object.without(&name)))
    }
}

/// The pointer to the parent, and the last name or index.
fn split_last(pointer: &str) -> Option<(&str, std::borrow::Cow<'_, str>)> {
    let (parent, last) = pointer.split_at(pointer.rfind('/')?);
    Some((parent, tokens(last).next()?))
}
