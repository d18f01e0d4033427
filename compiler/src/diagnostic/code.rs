//! The stable name of each kind of problem.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! codes {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// The kind of a [`Diagnostic`](crate::Diagnostic). A message's words may change between
        /// releases, and its code does not.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The spelling in messages, JSON and the settings, such as `missing-file`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// A level, tileset, template, catalog or image that the project names is missing.
    MissingFile = "missing-file",
    /// A file that no level needs is missing or cannot be read.
    UnusedFile = "unused-file",
    /// A file or folder cannot be read, or an image cannot be decoded.
    UnreadableFile = "unreadable-file",
    /// A file is empty, cut short, in the wrong encoding, or not valid JSON, XML or TOML.
    Syntax = "syntax",
    /// A file is not the project, map or tileset that was expected.
    WrongKindOfFile = "wrong-kind-of-file",
    /// The editor's format is too old or too new.
    UnsupportedVersion = "unsupported-version",
    /// The input needs a Cargo feature of the compiler that is off.
    FeatureOff = "feature-off",
    /// Something is too large, too far away or too deeply nested.
    PastLimit = "past-limit",
    /// A value breaks the rules of its editor's format.
    InvalidData = "invalid-data",
    /// A known key has an unknown value, so a default is used.
    UnknownValue = "unknown-value",
    /// The pack leaves out something that the file holds.
    IgnoredData = "ignored-data",
    /// Two files, or two parts of one, contradict each other.
    Disagreement = "disagreement",
    /// Two things have one id.
    RepeatedId = "repeated-id",
    /// A map is listed twice, and is a level only once.
    RepeatedMap = "repeated-map",
    /// A world has no maps.
    EmptyWorld = "empty-world",
    /// An entity lies outside its level.
    OutsideLevel = "outside-level",
    /// Something that should collide has no area.
    EmptyShape = "empty-shape",
    /// A layer's blend mode is drawn as normal.
    BlendMode = "blend-mode",
    /// A level uses art that is built into the editor, such as LDtk's icons.
    BuiltInArt = "built-in-art",
    /// A tileset, layer, background or material has no picture to draw.
    NoImage = "no-image",
    /// A tile or frame is not in its tileset or image.
    LostTile = "lost-tile",
    /// An image has changed size since the project was saved.
    ImageResized = "image-resized",
    /// A rule or terrain set cannot be read, so edits at run time do not apply it.
    UnreadableRule = "unreadable-rule",
    /// A field's value does not fit its type.
    InvalidField = "invalid-field",
    /// A required field is null.
    NullField = "null-field",
    /// A property's class or enum is not defined.
    UnknownType = "unknown-type",
    /// A field refers to an entity that no longer exists.
    DanglingReference = "dangling-reference",
    /// A file that should ship is missing, a folder, or outside the project.
    FileField = "file-field",
    /// The settings have an unknown key or a wrong value.
    InvalidSetting = "invalid-setting",
    /// A name in the settings matches nothing in the project.
    UnmatchedName = "unmatched-name",
    /// No project uses a settings file.
    UnusedSettings = "unused-settings",
    /// A folder holds no project, or several where one is needed.
    NotOneProject = "not-one-project",
    /// `one_pack` cannot join two projects.
    CannotJoin = "cannot-join",
    /// Two inputs would have one output.
    OutputClash = "output-clash",
    /// An output would replace or remove a file that is not levelpack's to change.
    WouldOverwrite = "would-overwrite",
    /// An output cannot be written.
    CannotWrite = "cannot-write",
    /// An export's folder holds a file that is no longer needed.
    LeftOver = "left-over",
    /// A file was saved while it was being compiled.
    ChangedDuringBuild = "changed-during-build",
    /// `build.rs` runs in a setting that levelpack cannot work with.
    BuildScript = "build-script",
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
