//! The keywords of a call, read as the values of a request.

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use strum::{EnumMessage, VariantArray};
use trawl_engine::techniques::Group;
use trawl_jobs::{LevelOptions, Puzzles, Techniques};
use trawl_store::input::{Attachment, Encoding, Input, Reading};
use trawl_store::output::{Buffer, Destination, Place};

use crate::errors::value_error;

#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

/// A path, or a name with what stands in for a file.
#[derive(FromPyObject)]
enum Given {
    Path(PathBuf),
    Bytes(String, PyBackedBytes),
    Items(String, Vec<String>),
}

impl Given {
    fn input(self) -> Input {
        match self {
            Self::Path(path) => Input::Path(path),
            Self::Bytes(name, bytes) => Input::Bytes { name, bytes: bytes.to_vec().into() },
            Self::Items(name, items) => Input::Items { name, items: items.into() },
        }
    }
}

fn invalid(keyword: &str, value: impl Display, cause: impl Display) -> PyErr {
    value_error(format!("invalid value '{value}' for `{keyword}`: {cause:#}"))
}

/// The choice that has this name, with `_` for `-` or not.
pub fn one_of<T: Copy>(choices: &[T], name: impl Fn(T) -> &'static str, given: &str) -> Result<T, String> {
    let names: Vec<_> = choices.iter().map(|&choice| name(choice)).collect();
    let place = names.iter().position(|&name| name == given || name == given.replace('_', "-"));
    place.map(|place| choices[place]).ok_or_else(|| format!("choose from {}", names.join(", ")))
}

/// The variant that has this name, or this alias.
pub fn variant<T: VariantArray + EnumMessage + Into<&'static str> + Copy>(given: &str) -> Result<T, String> {
    let aliased = T::VARIANTS.iter().find(|variant| variant.get_serializations().contains(&given));
    aliased.map_or_else(|| one_of(T::VARIANTS, Into::into, given), |&variant| Ok(variant))
}

impl<'py> Keywords<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// `None` if it is missing or None.
    pub fn get<T: FromPyObjectOwned<'py>>(&self, keyword: &str) -> PyResult<Option<T>> {
        let value = self.0.get_item(keyword)?.filter(|value| !value.is_none());
        let read = |value: Bound<'py, PyAny>| {
            value.extract().map_err(|error: T::Error| invalid(keyword, &value, error.into().value(self.py())))
        };
        value.map(read).transpose()
    }

    pub fn flag(&self, keyword: &str) -> PyResult<bool> {
        self.0.get_item(keyword)?.map_or(Ok(false), |value| value.is_truthy())
    }

    /// From the text that Python makes of it, so that 7.2 and "7.2" are the same.
    pub fn read<T, E: Display>(
        &self,
        keyword: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Option<T>> {
        let text = self.0.get_item(keyword)?.filter(|value| !value.is_none()).map(|value| value.to_string());
        text.map(|text| parse(&text).map_err(|cause| invalid(keyword, text, cause))).transpose()
    }

    /// From a list of texts, each of which may have several names with commas between them.
    pub fn names<T, E: Display>(
        &self,
        keyword: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> PyResult<Vec<T>> {
        let texts: Vec<String> = self.get(keyword)?.unwrap_or_default();
        let names = texts.iter().flat_map(|text| text.split(','));
        names.map(|name| parse(name).map_err(|cause| invalid(keyword, name, cause))).collect()
    }

    pub fn seconds(&self, keyword: &str) -> PyResult<Option<Duration>> {
        self.read(keyword, |text| anyhow::Ok(Duration::try_from_secs_f64(text.parse()?)?))
    }

    pub fn timeout(&self) -> PyResult<Option<Duration>> {
        self.read("timeout", trawl_jobs::seconds)
    }

    pub fn place(&self, keyword: &str) -> PyResult<Option<Place>> {
        Ok(self.get::<PathBuf>(keyword)?.map(Place::from))
    }

    /// The file that `output` names, or else memory that no one reads.
    pub fn optional_output(&self) -> PyResult<Destination> {
        let place = self.place("output")?.unwrap_or(Place::Memory(Buffer::default()));
        Ok(Destination { place, format: None, force: self.flag("force")? })
    }

    pub fn inputs(&self, keyword: &str) -> PyResult<Vec<Input>> {
        Ok(self.get::<Vec<Given>>(keyword)?.into_iter().flatten().map(Given::input).collect())
    }

    /// From pairs of a name and a file.
    pub fn attachments(&self) -> PyResult<Vec<Attachment>> {
        let attachment = |(name, path): (String, PathBuf)| match format!("{name}=file").parse::<Attachment>()
        {
            Ok(named) if named.name == name => Ok(Attachment { name, path }),
            other => Err(invalid("attach", name, other.err().unwrap_or("a name has no `=`"))),
        };
        self.get::<Vec<_>>("attach")?.into_iter().flatten().map(attachment).collect()
    }

    /// From the inputs, and the condition that picks the rows of those that are tables.
    pub fn puzzles(&self, keyword: &str) -> PyResult<Puzzles> {
        let reading = Reading { no_mmap: self.flag("no_mmap")?, encoding: self.encoding()?, strict: false };
        let (given, text) = self.get::<(Vec<Given>, Option<String>)>(keyword)?.unwrap_or_default();
        let condition = text.map(|text| text.parse().map_err(|cause| invalid("where", text, cause)));
        let inputs = given.into_iter().map(Given::input).collect();
        Ok(Puzzles { inputs, condition: condition.transpose()?, reading })
    }

    pub fn encoding(&self) -> PyResult<Encoding> {
        Ok(self.read("encoding", str::parse)?.unwrap_or_default())
    }

    pub fn level(&self) -> PyResult<LevelOptions> {
        Ok(LevelOptions {
            groups: self.flag("groups")?,
            cyclic: self.flag("cyclic")?,
            all_impossible: self.get("all_impossible")?,
        })
    }

    pub fn techniques(&self) -> PyResult<Techniques> {
        let rated = |(name, rating): (String, String)| {
            let read = || anyhow::Ok((Techniques::exotic(&name)?, rating.parse()?));
            read().map_err(|cause| invalid("exotic_rating", format!("{name}: {rating}"), cause))
        };
        let ratings = self.get::<Vec<(String, String)>>("exotic_rating")?.into_iter().flatten();
        Ok(Techniques {
            enable: self.names("enable", Group::named)?.concat(),
            disable: self.names("disable", Techniques::dispensable)?.concat(),
            patterns: self.inputs("patterns")?,
            exotic_ratings: ratings.map(rated).collect::<PyResult<_>>()?,
        })
    }
}
