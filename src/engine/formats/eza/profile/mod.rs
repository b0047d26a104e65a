//! The result profile: where the roles of an EZA result live, and what its words are.

mod file;
mod validate;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use file::ProfileFile;
pub(in crate::engine) use file::{Decision, ResultRole, Words};

use crate::engine::digest::Digest;
use crate::engine::json::{Json, tokens};
use crate::engine::read::decode_text;

/// Why a profile cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ProfileError {
    /// The line at fault, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

/// A layout and vocabulary for EZA results. The default is the built-in one, which is assumed.
#[derive(Clone, Debug)]
pub struct Profile(Arc<ProfileData>);

#[derive(Debug)]
struct ProfileData {
    file: ProfileFile,
    label: String,
    is_assumed: bool,
    digest: Digest,
    /// For each role, the names on the way to it.
    paths: [Vec<String>; ResultRole::ALL.len()],
    /// The pointer to each closed object, with its members' names. A parent comes before its
    /// children.
    objects: BTreeMap<String, Vec<String>>,
}

static BUILT_IN: LazyLock<Profile> = LazyLock::new(|| {
    #[expect(
        clippy::expect_used,
        reason = "the text is part of the program, and every EZA test loads it"
    )]
    Profile::read(Profile::BUILT_IN, None).expect("the built-in profile is valid")
});

impl Default for Profile {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Profile {
    /// The text of the built-in profile.
    pub const BUILT_IN: &str = include_str!("built-in.toml");

    /// Reads a profile in TOML. `given` says where it came from, for reports.
    pub fn parse(bytes: &[u8], given: &str) -> Result<Self, ProfileError> {
        let text = decode_text(bytes).map_err(|error| ProfileError {
            line: 1,
            cause: error.to_string(),
        })?;
        Self::read(&text, Some(given))
    }

    fn read(text: &str, given: Option<&str>) -> Result<Self, ProfileError> {
        let at = |offset: usize, cause: String| ProfileError {
            line: 1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count(),
            cause,
        };
        let file: ProfileFile = toml::from_str(text).map_err(|error| {
            at(
                error.span().map_or(0, |span| span.start),
                error.message().to_owned(),
            )
        })?;
        validate::validate(&file).map_err(|(offset, cause)| at(offset, cause))?;
        let label = match given {
            Some(given) => format!("{} ({given})", file.name),
            None => format!("{} (built in)", file.name),
        };
        Ok(Self(Arc::new(ProfileData {
            label,
            is_assumed: given.is_none(),
            digest: Digest::of(text.as_bytes()),
            paths: ResultRole::ALL
                .map(|role| tokens(file.pointer(role)).map(Cow::into_owned).collect()),
            objects: closed_objects(&file),
            file,
        })))
    }

    pub(super) fn or_built_in(given: Option<&Self>) -> &Self {
        given.unwrap_or(&BUILT_IN)
    }

    /// The profile's name and where it came from.
    pub fn label(&self) -> &str {
        &self.0.label
    }

    /// Whether it is the built-in one, whose names and words are guesses.
    pub fn is_assumed(&self) -> bool {
        self.0.is_assumed
    }

    /// A few words for a headline.
    pub(super) fn basis(&self) -> Cow<'static, str> {
        if self.is_assumed() {
            return "assumed result profile".into();
        }
        format!("result profile {}", self.label()).into()
    }

    /// The value that has this role in a result.
    pub(super) fn value<'a>(&self, result: &'a Json, role: ResultRole) -> Option<&'a Json> {
        let mut names = self.0.paths[role as usize].iter();
        names.try_fold(result, |value, name| value.get(name))
    }

    /// The SHA-256 of its text.
    pub fn digest(&self) -> Digest {
        self.0.digest
    }

    pub(in crate::engine) fn rules(&self) -> &ProfileFile {
        &self.0.file
    }

    pub(in crate::engine) fn closed_objects(&self) -> &BTreeMap<String, Vec<String>> {
        &self.0.objects
    }
}

fn closed_objects(file: &ProfileFile) -> BTreeMap<String, Vec<String>> {
    let mut objects = BTreeMap::<String, Vec<String>>::new();
    for pointer in file.members() {
        let pointer = pointer.get_ref();
        for ((end, _), name) in pointer.match_indices('/').zip(tokens(pointer)) {
            let names = objects.entry(pointer[..end].to_owned()).or_default();
            if !names.iter().any(|known| *known == name) {
                names.push(name.into_owned());
            }
        }
    }
    objects
}
