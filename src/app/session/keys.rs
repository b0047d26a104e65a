//! Keys as they are given on the command line or typed into the inspector.

use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};

use super::Session;
use crate::{GivenKey, KeyError};

impl Session {
    /// Takes `KEY` or `NAME=KEY`. `how` names the origin of a key that is written out.
    pub fn add_key(&mut self, argument: &str, how: &str) -> Result<()> {
        let (name, key) = split_name(argument);
        let (key, origin) = self.read_key("--key", key, how)?;
        let trust = &mut self.context.trust;
        match name {
            Some(name) => trust
                .add_key_for(name, key, &origin)
                .context(name.to_owned()),
            None => Ok(trust.add_key(key, &origin)?),
        }
    }

    pub fn add_publisher_key(&mut self, argument: &str, how: &str) -> Result<()> {
        let (key, origin) = self.read_key("--publisher-key", argument, how)?;
        self.context.trust.add_publisher(key, &origin);
        Ok(())
    }

    /// Text that is a key is never taken for a path, so no file in the working folder can stand in
    /// for it.
    fn read_key(
        &mut self,
        role: &'static str,
        argument: &str,
        how: &str,
    ) -> Result<(GivenKey, String)> {
        let path = Path::new(argument.trim());
        match parse_literal(argument) {
            Ok(key) => Ok((key, how.to_owned())),
            Err(KeyError::Unrecognised | KeyError::Length(_) | KeyError::HexLength(_))
                if is_file(argument) =>
            {
                let name = || path.display().to_string();
                let (bytes, origin) = self.read_aid(role, path).with_context(name)?;
                let key = GivenKey::parse(&bytes)
                    .map_err(refusal)
                    .with_context(name)?;
                self.plan.leave_out(path);
                Ok((key, origin))
            }
            Err(error @ KeyError::Unrecognised) => {
                bail!(
                    "{}: there is no such file, and {error}",
                    without_secret(argument)
                )
            }
            Err(error) => Err(refusal(error)),
        }
    }
}

/// An argument is text, so one of 32 characters is a path or a mistake and never raw bytes.
pub fn parse_literal(argument: &str) -> Result<GivenKey, KeyError> {
    GivenKey::parse(format!("{argument:33}").as_bytes())
}

fn is_file(argument: &str) -> bool {
    argument == "-" || Path::new(argument.trim()).exists()
}

/// Splits `NAME=KEY`. Base64 ends in `=`, and names and paths may hold one.
pub fn split_name(argument: &str) -> (Option<&str>, &str) {
    let is_literal = |text| !matches!(parse_literal(text), Err(KeyError::Unrecognised));
    if is_literal(argument) && (parse_literal(argument).is_ok() || !starts_with_name(argument)) {
        return (None, argument);
    }
    let splits = argument
        .match_indices('=')
        .map(|(at, _)| (&argument[..at], &argument[at + 1..]));
    let mut splits =
        splits.filter(|(name, key)| !name.is_empty() && !key.trim_matches('=').trim().is_empty());
    let whole = splits
        .clone()
        .find(|(_, key)| is_literal(key) || is_file(key));
    match whole.or_else(|| splits.next().filter(|_| !is_file(argument))) {
        Some((name, key)) => (Some(name), key),
        None => (None, argument),
    }
}

/// PEM may have text around it, so `NAME=` before one must not be taken for such text.
fn starts_with_name(argument: &str) -> bool {
    argument.split_once('=').is_some_and(|(name, rest)| {
        !name.contains(char::is_whitespace) && !rest.trim_matches('=').trim().is_empty()
    })
}

fn refusal(error: KeyError) -> anyhow::Error {
    match error {
        KeyError::IsKeyList => anyhow!("{error}; give it to --key-list"),
        error => error.into(),
    }
}

/// Text that could be a mistyped secret is not shown.
pub fn without_secret(argument: &str) -> &str {
    let could_be_secret =
        argument.len() > 40 && (!argument.contains('.') || argument.contains('{'));
    if could_be_secret {
        "the text given"
    } else {
        argument
    }
}
