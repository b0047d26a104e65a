//! The paths and options that a case keeps.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Table, Value, value};

use super::key::{KeySource, StoredKey};
use super::paths::{restored, stored};
use crate::app::session::{Options, parse_literal, split_name};
use crate::{KeyUse, Recipe};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub paths: Vec<String>,
    pub options: StoredOptions,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredOptions {
    key: Vec<StoredKey>,
    bindings: Option<String>,
    publisher_key: Option<StoredKey>,
    key_list: Vec<String>,
    release: Option<String>,
    release_manifest: Option<String>,
    profile: Option<String>,
    material: Vec<String>,
    submitted_output: Option<String>,
    recipe: Vec<String>,
    skip: Vec<String>,
    strict: bool,
}

impl Setup {
    pub fn resume(
        &self,
        folder: &Path,
        paths: &[PathBuf],
        given: &Options,
    ) -> (Vec<PathBuf>, Options) {
        let own = &self.options;
        let path = |stored: &String| restored(folder, stored);
        let key = |key: &StoredKey| key.argument(folder);
        // Such an option must not be read twice, however it is spelled.
        let merged = |own: &[String], given: &[PathBuf]| {
            let is_new =
                |given: &&PathBuf| !stored(folder, given).is_some_and(|given| own.contains(&given));
            own.iter()
                .map(path)
                .chain(given.iter().filter(is_new).cloned())
                .collect()
        };
        let recipe = |recipe: &String| match path(recipe) {
            _ if is_shipped(recipe) => recipe.clone(),
            file if file.to_str().is_some_and(is_shipped) => format!("./{}", file.display()),
            file => file.display().to_string(),
        };
        let mut options = Options {
            key: union(own.key.iter().map(key), &given.key),
            bindings: given.bindings.clone().or(own.bindings.as_ref().map(path)),
            publisher_key: given
                .publisher_key
                .clone()
                .or(own.publisher_key.as_ref().map(key)),
            key_list: merged(&own.key_list, &given.key_list),
            release: given.release.clone(),
            release_manifest: given.release_manifest.clone(),
            profile: given.profile.clone().or(own.profile.as_ref().map(path)),
            material: merged(&own.material, &given.material),
            submitted_output: given
                .submitted_output
                .clone()
                .or(own.submitted_output.as_ref().map(path)),
            recipe: union(own.recipe.iter().map(recipe), &given.recipe),
            skip: union(own.skip.iter().cloned(), &given.skip),
            strict: given.strict || own.strict,
        };
        if options.release.is_none() && options.release_manifest.is_none() {
            options.release = own.release.clone();
            options.release_manifest = own.release_manifest.as_ref().map(path);
        }
        if paths.is_empty() {
            return (self.paths.iter().map(path).collect(), options);
        }
        (paths.to_vec(), options)
    }

    /// The setup for these paths and options, with a sentence on each that cannot be kept.
    pub fn updated(
        &self,
        folder: &Path,
        paths: &[PathBuf],
        options: &Options,
        keys: &[KeyUse],
    ) -> (Self, Vec<String>) {
        let mut keeper = Keeper {
            folder,
            keys,
            before: &self.options,
            left_out: Vec::new(),
        };
        let mut key = Vec::new();
        for argument in &options.key {
            let (signer, text) = split_name(argument);
            key.extend(keeper.key(signer, text).filter(|new| !key.contains(new)));
        }
        let publisher_key = match options.publisher_key.as_deref() {
            // No session opens unless the bindings verify under it.
            Some(text) if options.bindings.is_some() && parse_literal(text).is_ok() => {
                Some(StoredKey {
                    signer: None,
                    source: KeySource::Literal(text.to_owned()),
                })
            }
            other => other.and_then(|text| keeper.key(None, text)),
        };
        let recipe = options
            .recipe
            .iter()
            .filter_map(|recipe| keeper.recipe(recipe))
            .collect();
        let options = StoredOptions {
            key,
            bindings: keeper.paths(&options.bindings).pop(),
            publisher_key,
            key_list: keeper.paths(&options.key_list),
            release: options.release.clone(),
            release_manifest: keeper.paths(&options.release_manifest).pop(),
            profile: keeper.paths(&options.profile).pop(),
            material: keeper.paths(&options.material),
            submitted_output: keeper.paths(&options.submitted_output).pop(),
            recipe,
            skip: options.skip.clone(),
            strict: options.strict,
        };
        let paths = keeper.paths(paths);
        (Self { paths, options }, keeper.left_out)
    }

    pub fn write(&self, document: &mut DocumentMut) {
        let options = &self.options;
        let text = |text: &Option<String>| text.as_ref().map(Value::from);
        let list = |list: &[String]| (!list.is_empty()).then(|| Value::from_iter(list));
        let mut keys = Array::from_iter(options.key.iter().map(StoredKey::to_toml));
        for key in keys.iter_mut() {
            key.decor_mut().set_prefix("\n    ");
        }
        keys.set_trailing_comma(true);
        keys.set_trailing("\n");
        let members = [
            ("key", (!keys.is_empty()).then(|| keys.into())),
            ("bindings", text(&options.bindings)),
            (
                "publisher_key",
                options.publisher_key.as_ref().map(StoredKey::to_toml),
            ),
            ("key_list", list(&options.key_list)),
            ("release", text(&options.release)),
            ("release_manifest", text(&options.release_manifest)),
            ("profile", text(&options.profile)),
            ("material", list(&options.material)),
            ("submitted_output", text(&options.submitted_output)),
            ("recipe", list(&options.recipe)),
            ("skip", list(&options.skip)),
            ("strict", options.strict.then(|| true.into())),
        ];
        document["paths"] = value(Array::from_iter(&self.paths));
        let table = document.entry("options").or_insert(Table::new().into());
        for (name, member) in members {
            match (member, table.as_table_like_mut()) {
                (None, Some(table)) => drop(table.remove(name)),
                (Some(member), Some(_)) => table[name] = value(member),
                (_, None) => {}
            }
        }
    }
}

fn is_shipped(name: &str) -> bool {
    Recipe::shipped().iter().any(|recipe| recipe.name() == name)
}

fn union(own: impl Iterator<Item = String>, given: &[String]) -> Vec<String> {
    let mut all: Vec<_> = own.filter(|own| !given.contains(own)).collect();
    all.extend_from_slice(given);
    all
}

/// Turns arguments into their stored forms, and notes those that have none.
struct Keeper<'a> {
    folder: &'a Path,
    keys: &'a [KeyUse],
    before: &'a StoredOptions,
    left_out: Vec<String>,
}

impl Keeper<'_> {
    fn path(&mut self, path: &Path) -> Option<String> {
        let stored = stored(self.folder, path);
        if stored.is_none() {
            self.left_out.push(format!(
                "The case cannot keep {}. Give it again to resume.",
                path.display()
            ));
        }
        stored
    }

    fn paths<'p>(&mut self, paths: impl IntoIterator<Item = &'p PathBuf>) -> Vec<String> {
        paths
            .into_iter()
            .filter_map(|path| self.path(path))
            .collect()
    }

    fn recipe(&mut self, recipe: &str) -> Option<String> {
        if is_shipped(recipe) {
            return Some(recipe.to_owned());
        }
        let path = self.path(Path::new(recipe))?;
        Some(if is_shipped(&path) {
            format!("./{path}")
        } else {
            path
        })
    }

    /// A key that nothing has verified under may be a private seed, which must not be written down.
    fn key(&mut self, signer: Option<&str>, text: &str) -> Option<StoredKey> {
        let signer = signer.map(str::to_owned);
        let Ok(given) = parse_literal(text) else {
            let source = KeySource::File(self.path(Path::new(text.trim()))?);
            return Some(StoredKey { signer, source });
        };
        let key = StoredKey {
            signer,
            source: KeySource::Literal(text.to_owned()),
        };
        let fingerprint = given.public().map(|key| key.fingerprint());
        let has_verified = |used: &KeyUse| used.fingerprint == fingerprint && used.authentic > 0;
        let mut kept = self.before.key.iter().chain(&self.before.publisher_key);
        if fingerprint.is_none()
            || self.keys.iter().any(has_verified)
            || kept.any(|kept| *kept == key)
        {
            return Some(key);
        }
        self.left_out.push(
            "The case does not keep a written-out key that nothing has verified under.".to_owned(),
        );
        None
    }
}
