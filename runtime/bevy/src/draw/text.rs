//! Text objects.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::{FontSize, FontStyle, FontWeight, Strikethrough, TextBounds, Underline};
use levelpack::{EntityShape, Field, Fields};

use super::InheritsLayers;
use crate::nodes::{children_with, discard};
use crate::{EntityNode, ToBevy};

/// Marks the child that shows a text object, with what it was made from.
#[derive(Component, Clone, PartialEq)]
#[require(InheritsLayers)]
struct Written {
    text: String,
    /// Around the entity's pivot.
    area: Rect,
    /// Where the text is in its area, from 0 to 1 and from the top-left corner.
    alignment: Vec2,
    justify: Justify,
    wraps: bool,
    color: Color,
    font: TextFont,
    is_underlined: bool,
    is_struck_out: bool,
}

/// Gives a text object a child with its text, unless it has the right one already.
pub(super) fn draw(world: &mut World, entity: Entity, node: &EntityNode) {
    let new = Written::of(node.get());
    let old = children_with::<Written>(world, entity).pop();
    if old.as_ref().map(|(_, old)| old) == new.as_ref() {
        return;
    }
    old.into_iter().for_each(|(child, _)| discard(world, child));
    let Some(new) = new else { return };
    let anchor = (new.alignment - 0.5) * vec2(1.0, -1.0);
    let linebreak = if new.wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
    let mut child = world.spawn((
        ChildOf(entity),
        Text2d(new.text.clone()),
        Transform::from_translation((new.area.center() + anchor * new.area.size()).extend(0.0)),
        Anchor(anchor),
        TextBounds { width: new.wraps.then_some(new.area.width()), height: None },
        TextLayout::new(new.justify, linebreak),
        TextColor(new.color),
        new.font.clone(),
    ));
    if new.is_underlined {
        child.insert(Underline);
    }
    if new.is_struck_out {
        child.insert(Strikethrough);
    }
    child.insert(new);
}

impl Written {
    fn of(entity: levelpack::Entity) -> Option<Self> {
        if entity.shape() != EntityShape::Text {
            return None;
        }
        let style: Fields = built_in(entity.fields(), "text_style")?.value().to()?;
        let is = |name| style.get_or(name, false);
        let (justify, x) = match style.get_or("halign", "") {
            "center" => (Justify::Center, 0.5),
            "right" => (Justify::Right, 1.0),
            "justify" => (Justify::Justified, 0.0),
            _ => (Justify::Left, 0.0),
        };
        let y = match style.get_or("valign", "") {
            "center" => 0.5,
            "bottom" => 1.0,
            _ => 0.0,
        };
        let font = TextFont {
            font_size: FontSize::Px(style.get_or("pixelsize", 16.0)),
            weight: if is("bold") { FontWeight::BOLD } else { FontWeight::NORMAL },
            style: if is("italic") { FontStyle::Italic } else { FontStyle::Normal },
            ..default()
        };
        Some(Self {
            text: built_in(entity.fields(), "text")?.value().to::<&str>()?.to_owned(),
            area: entity.rect().moved(-entity.position()).to_bevy(),
            alignment: vec2(x, y),
            justify,
            wraps: is("wrap"),
            color: style.get::<levelpack::Color>("color")?.to_bevy(),
            font,
            is_underlined: is("underline"),
            is_struck_out: is("strikeout"),
        })
    }
}

/// A field that the compiler added. It has a prefix if one of the designer's own has its name.
fn built_in<'a>(fields: Fields<'a>, name: &str) -> Option<Field<'a>> {
    let prefixed = fields.iter().find(|field| field.name().strip_prefix("tiled:") == Some(name));
    prefixed.or_else(|| fields.field(name))
}
