//! Tells which editor wrote a file, by its extension or else by its first keys.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::diagnostic::{Diagnostic, Place};
use crate::files::{self, SourcePath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Format {
    Ldtk,
    Tiled,
    Studio,
    TileMap,
}

impl Format {
    pub(super) fn feature(self) -> &'static str {
        match self {
            Self::Ldtk => "ldtk",
            Self::Tiled => "tiled",
            Self::Studio => "metroidvania-studio",
            Self::TileMap => "tile-map",
        }
    }
}

pub(crate) enum Detected {
    Source(Format),
    /// Looks like one, but so little that a scan passes over it.
    Perhaps(Format),
    /// What the file lacks to be one, and how to mend it.
    Incomplete(&'static str, &'static str),
    /// What the file is instead, and what to build.
    Other(&'static str, &'static str),
}

const UNKNOWN: Detected = Detected::Other(
    "not a project or map of a known editor",
    "levelpack reads LDtk, Tiled, Metroidvania Studio and tile-map files",
);

/// Whether a scan should look at the file.
pub(crate) fn may_be_source(path: &SourcePath) -> bool {
    matches!(&*path.extension(), "ldtk" | "tmx" | "tmj" | "world" | "json" | "xml")
}

/// Tiled's list of the maps that hold automapping rules.
pub(super) const RULES_FILE: &str = "rules.txt";

/// Whether a new file of this name could change what a scan finds.
pub(crate) fn concerns_a_scan(path: &SourcePath) -> bool {
    may_be_source(path) || path.file_name() == RULES_FILE
}

/// `content` is called only if the extension does not settle it.
pub(crate) fn detect<B: AsRef<[u8]>>(
    path: &SourcePath,
    place: &Place,
    content: impl FnOnce() -> Result<B, Diagnostic>,
) -> Result<Detected, Diagnostic> {
    match &*path.extension() {
        "ldtk" => return Ok(Detected::Source(Format::Ldtk)),
        "tmx" | "tmj" => return Ok(Detected::Source(Format::Tiled)),
        "tiled-project" => {
            let help = "build a map, a world, or the project's folder";
            return Ok(Detected::Other("a Tiled project, which holds no levels", help));
        }
        _ => {}
    }
    let content = content()?;
    if content.as_ref().starts_with(&levelpack::format::MAGIC) {
        return Ok(Detected::Other("a compiled pack", "build the editor's project instead"));
    }
    if files::is_image(content.as_ref()) {
        let help = "build the project or map that uses it";
        return Ok(Detected::Other("an image, not a project or map", help));
    }
    // A file with a map's extension is damaged if it is not JSON or XML. Any other is just no map.
    let or_unknown = |error| if may_be_source(path) { Err(error) } else { Ok(UNKNOWN) };
    let text = match files::decode(content.as_ref(), place) {
        Ok(text) => text,
        Err(error) => return or_unknown(error),
    };
    if text.trim_start().starts_with('<') && !text.starts_with("<<<<<<<") {
        return Ok(if text.contains("<map ") && text.contains("tilewidth") {
            Detected::Source(Format::Tiled)
        } else if text.contains("<tileset ") || text.contains("<template") {
            TILED_PART
        } else {
            UNKNOWN
        });
    }
    let mut keys = RootKeys::default();
    let complete = serde_json::Deserializer::from_str(&text).deserialize_map(&mut keys).is_ok();
    match keys.certain() {
        Some(format) => Ok(Detected::Source(format)),
        // A world that is written by hand may not state its type.
        None if path.extension() == "world" && (keys.has(&["maps"]) || keys.has(&["patterns"])) => {
            Ok(Detected::Source(Format::Tiled))
        }
        None if complete => Ok(keys.best_guess()),
        None => match files::parse_json::<IgnoredAny>(&text, place) {
            Ok(_) => Ok(UNKNOWN),
            Err(error) if text.trim_start().starts_with('{') => Err(error),
            Err(error) => or_unknown(error),
        },
    }
}

const TILED_PART: Detected =
    Detected::Other("a Tiled tileset or template, not a map", "build a map that uses it");

/// The keys of a root object, with the text of those that name a format.
#[derive(Default)]
struct RootKeys(BTreeMap<String, String>);

impl RootKeys {
    fn has(&self, keys: &[&str]) -> bool {
        keys.iter().all(|&key| self.0.contains_key(key))
    }

    fn is(&self, key: &str, text: &str) -> bool {
        self.0.get(key).is_some_and(|value| value == text)
    }

    fn certain(&self) -> Option<Format> {
        if self.has(&["jsonVersion", "defs"]) {
            Some(Format::Ldtk)
        } else if self.has(&["formatVersion", "tileSize", "rooms"]) {
            Some(Format::Studio)
        } else if self.is("format", "tile-map") {
            Some(Format::TileMap)
        } else if self.has(&["infinite", "layers"])
            || self.has(&["orientation", "layers", "tilewidth"])
            || self.is("type", "world") && (self.has(&["maps"]) || self.has(&["patterns"]))
        {
            Some(Format::Tiled)
        } else {
            None
        }
    }

    fn best_guess(&self) -> Detected {
        let any = |keys: &[&str]| keys.iter().any(|&key| self.has(&[key]));
        if self.has(&["layerInstances"]) {
            Detected::Other("a level of an LDtk project, not the project", "build the .ldtk file")
        } else if self.has(&["uniqueIdentifer"]) {
            Detected::Other("an export of an LDtk level, not the project", "build the .ldtk file")
        } else if self.is("type", "tileset") || self.is("type", "template") {
            TILED_PART
        } else if self.has(&["layers", "tilewidth"]) && any(&["tileheight", "tilesets"]) {
            Detected::Incomplete(
                "it looks like a Tiled map with no `orientation`",
                r#"add `"orientation": "orthogonal"`, or export it again from Tiled"#,
            )
        } else if self.is("type", "map") || any(&["maps", "patterns"]) {
            Detected::Perhaps(Format::Tiled)
        } else if self.has(&["rooms"]) && any(&["formatVersion", "tileSize"]) {
            Detected::Perhaps(Format::Studio)
        } else if self.has(&["width", "height"]) && any(&["layers", "flags", "collision", "tiles"])
        {
            // The first versions of this format may not name themselves.
            let named_version = self.has(&["version"]) && !self.has(&["format"]);
            if named_version && any(&["flags", "collision"]) {
                Detected::Source(Format::TileMap)
            } else {
                Detected::Perhaps(Format::TileMap)
            }
        } else {
            UNKNOWN
        }
    }
}

impl<'de> Visitor<'de> for &mut RootKeys {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let names_format = matches!(&*key, "format" | "type");
            self.0.insert(key.clone(), String::new());
            if self.certain().is_some() {
                // An error is how a visitor stops early.
                return Err(de::Error::custom("known"));
            } else if names_format {
                let value = map.next_value::<serde_json::Value>()?;
                self.0.insert(key, String::deserialize(value).unwrap_or_default());
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
