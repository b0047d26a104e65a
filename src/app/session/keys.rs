//! Keys as they are given on the command line or typed into the inspector.

use std::path::Path;

use anyhow::{Context as _, Result, bail};

use super::Session;
use crate::{GivenKey, KeyError};

impl Session {
    /// Takes `KEY` or `IDENTITY=KEY`. `how` names the origin of a key that is written out.
    pub fn add_key(&mut self, argument: &str, how: &str) -> Result<()> {
        let scoped = argument
            .split_once('=')
            .filter(|(name, _)| name.starts_with("agent:") || name.starts_with("publisher:"));
        let (key, given) = self.read_key("--key", scoped.map_or(argument, |(_, key)| key), how)?;
        match scoped {
            Some((identity, _)) => self
                .context
                .trust
                .add_key_for(identity, key, &given)
                .context(identity.to_owned()),
            None => Ok(self.context.trust.add_key(key, &given)?),
        }
    }

    pub fn add_publisher_key(&mut self, argument: &str, how: &str) -> Result<()> {
        let (key, given) = self.read_key("--publisher-key", argument, how)?;
        self.context.trust.add_publisher(key, &given);
        Ok(())
    }

    /// Text that is a key is never taken for a path, so no file in the working folder can stand in for it.
    fn read_key(
        &mut self,
        role: &'static str,
        argument: &str,
        how: &str,
    ) -> Result<(GivenKey, String)> {
        let path = Path::new(argument.trim());
        match GivenKey::parse(argument.as_bytes()) {
            Ok(key) => Ok((key, how.to_owned())),
            Err(KeyError::Unrecognised) if path.exists() || argument == "-" => {
                let read = self
                    .read_aid(role, path)
                    .and_then(|(bytes, given)| Ok((GivenKey::parse(&bytes)?, given)));
                read.with_context(|| path.display().to_string())
            }
            Err(error @ KeyError::Unrecognised) => {
                bail!(
                    "{}: there is no such file, and {error}",
                    without_secret(argument)
                )
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Text that could be a mistyped secret is cut short.
fn without_secret(argument: &str) -> String {
    let could_be_secret =
        argument.len() > 40 && (!argument.contains('.') || argument.contains('{'));
    if could_be_secret {
        argument.chars().take(8).chain("...".chars()).collect()
    } else {
        argument.to_owned()
    }
}
