//! Typed views of everything but entities: levels, layers, tiles, tilesets and nested values.

use std::fmt::{self, Write};

use levelpack::ClassUse;

use super::fields::Getters;
use super::{ANY_NAMES, Case, Code, Names, OPTION, Project};
use crate::model::ClassDef;

/// The modules that exist only if they have a class in them.
const OWN_MODULES: [(ClassUse, &str, &str); 3] = [
    (ClassUse::Value, "classes", "the values of fields"),
    (ClassUse::Tile, "tiles", "tiles"),
    (ClassUse::Tileset, "tilesets", "tilesets"),
];

pub(super) fn module_names(classes: &[ClassDef]) -> impl Iterator<Item = &'static str> {
    let is_used = |used_for| classes.iter().any(|class| class.used_for == used_for);
    OWN_MODULES.into_iter().filter(move |own| is_used(own.0)).map(|(_, name, _)| name)
}

pub(super) fn write_modules(code: &mut Code, project: &Project) -> fmt::Result {
    for (used_for, module, things) in OWN_MODULES {
        if views(&project.definitions.classes, used_for).next().is_some() {
            writeln!(code, "/// A view for each class of {things}.\npub mod {module} {{")?;
            write_views(code, project, used_for)?;
            writeln!(code, "}}")?;
        }
    }
    Ok(())
}

/// The classes of one use, each with the identifier of its view.
pub(super) fn views(
    classes: &[ClassDef],
    used_for: ClassUse,
) -> impl Iterator<Item = (&ClassDef, String)> {
    let mut names = Names::new(Case::Type, &[]);
    let own =
        classes.iter().filter(move |class| class.used_for == used_for && !class.name.is_empty());
    own.map(move |class| (class, names.claim(&class.name)))
}

pub(super) fn write_views(code: &mut Code, project: &Project, used_for: ClassUse) -> fmt::Result {
    let (noun, inner, fields) = match used_for {
        ClassUse::Layer => ("layer", "Layer", "self.inner.fields()"),
        ClassUse::Tile => ("tile", "TileData", "self.inner.fields()"),
        ClassUse::Tileset => ("tileset", "Tileset", "self.inner.fields()"),
        ClassUse::Level => ("level", "Fields", "self.inner"),
        _ => ("value", "Fields", "self.inner"),
    };
    for (class, view) in views(&project.definitions.classes, used_for) {
        let name = &class.name;
        code.doc(format_args!(
            "A {noun} of class `{name:?}`. It derefs to the untyped `{inner}`."
        ))?;
        // A tuple struct would clash with a constant of the same name.
        write!(
            code,
            "#[derive(Clone, Copy, Debug)]
            {ANY_NAMES}
            pub struct {view}<'a> {{ pub(super) inner: ::levelpack::{inner}<'a> }}
            impl<'a> ::core::ops::Deref for {view}<'a> {{
                type Target = ::levelpack::{inner}<'a>;
                fn deref(&self) -> &Self::Target {{ &self.inner }}
            }}
            {ANY_NAMES}
            impl<'a> {view}<'a> {{
                /// The class's name in the editor.
                pub const NAME: &'static str = {name:?};"
        )?;
        let constructors = write_constructors(code, used_for)?;
        Getters::new(project, fields, "super::", constructors).write_members(code, class)?;
        writeln!(code, "}}")?;
        if used_for == ClassUse::Value {
            write!(
                code,
                "impl<'a> ::levelpack::FromValue<'a> for {view}<'a> {{
                    fn from_value(value: ::levelpack::Value<'a>) -> {OPTION}<Self> {{ value.to().map(|inner| Self {{ inner }}) }}
                }}"
            )?;
        }
    }
    Ok(())
}

/// Returns the names of the constructors, which no field's method may take.
fn write_constructors(
    code: &mut Code,
    used_for: ClassUse,
) -> Result<&'static [&'static str], fmt::Error> {
    let mut new = |doc: &str, inner: &str, test: &str| {
        write!(
            code,
            "/// The view of {doc}, if it is of this class.
            #[must_use]
            pub fn new(inner: ::levelpack::{inner}<'a>) -> {OPTION}<Self> {{ {test}.then_some(Self {{ inner }}) }}"
        )
    };
    let has_class = |fields: &str| format!("::levelpack::typed::has_class({fields}, Self::NAME)");
    Ok(match used_for {
        ClassUse::Level => {
            new(
                "a level, from its `fields()` or those of its summary",
                "Fields",
                &has_class("inner"),
            )?;
            &["new"]
        }
        ClassUse::Tileset => {
            new("a tileset", "Tileset", &has_class("inner.fields()"))?;
            &["new"]
        }
        ClassUse::Layer => {
            new("a layer", "Layer", &has_class("inner.fields()"))?;
            write!(
                code,
                "/// Every layer of this class in a level, back to front.
                pub fn all(level: &'a ::levelpack::Level<'_>) -> impl ::core::iter::Iterator<Item = Self> + use<'a> {{
                    level.layers().filter_map(Self::new)
                }}"
            )?;
            &["new", "all"]
        }
        ClassUse::Tile => {
            new("a tile", "TileData", "inner.has_tag(Self::NAME)")?;
            write!(
                code,
                "/// The topmost tile of this class in a cell of a layer.
                #[must_use]
                pub fn at(layer: ::levelpack::Layer<'a>, cell: ::levelpack::Cell) -> {OPTION}<Self> {{
                    layer.tiles_at(cell).filter_map(|tile| Self::new(tile.data()?)).last()
                }}"
            )?;
            &["new", "at"]
        }
        _ => &[],
    })
}

pub(super) fn write_level_fields(code: &mut Code, project: &Project) -> fmt::Result {
    write!(
        code,
        "/// The fields of a level that belong to no class.
        #[derive(Clone, Copy, Debug)]
        pub struct LevelFields<'a>(::levelpack::Fields<'a>);
        {ANY_NAMES}
        impl<'a> LevelFields<'a> {{
            /// Takes the `fields()` of a level, or of its summary in the index.
            #[must_use]
            pub fn new(fields: ::levelpack::Fields<'a>) -> Self {{ Self(fields) }}"
    )?;
    let mut getters = Getters::new(project, "self.0", "", &["new", "all"]);
    getters.write_fields(code, &project.definitions.level_fields, None)?;
    if let Some(unclassed) = project.definitions.class("", ClassUse::Level) {
        getters.write_members(code, unclassed)?;
    }
    writeln!(code, "}}")
}
