//! A `[collision.Layer]` table, and the rule that it makes.

use std::collections::{BTreeMap, BTreeSet};

use levelpack::{Body, CollisionKind, LayerKind};
use serde::Deserialize;
use toml::Spanned;

use super::{Name, Settings};
use crate::diagnostic::{Problems, suggest};
use crate::geometry::Fill;
use crate::model::{CollisionRule, EntityDef, LayerDef, Role, Selector, Tileset};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CollisionSettings {
    solid: Option<Vec<Spanned<Pick>>>,
    one_way: Vec<Spanned<Pick>>,
    areas: Vec<Spanned<Pick>>,
    separate: Vec<Spanned<Pick>>,
    slopes: BTreeMap<Name, Corner>,
    whole_tiles: bool,
    friction: Option<f32>,
    restitution: Option<f32>,
    layer: Option<u64>,
    mask: Option<u64>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a value's number or name")]
enum Pick {
    Number(u32),
    Name(String),
}

/// The filled corner of a slope.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Corner {
    BottomLeft,
    BottomRight,
    TopLeft,
    TopRight,
}

impl CollisionSettings {
    pub(super) fn rule(
        &self,
        settings: &Settings,
        name: &Name,
        layer: &LayerDef,
        tilesets: &[Tileset],
        entities: &[EntityDef],
        problems: &mut Problems,
    ) -> CollisionRule {
        let mut rule = layer.collision.clone().unwrap_or_default();
        (rule.body, rule.with_parallax) = (self.body(rule.body), true);
        if ![rule.body.friction, rule.body.restitution]
            .iter()
            .all(|value| (0.0..=f32::MAX).contains(value))
        {
            problems.push(settings.error(name, "`friction` and `restitution` must be 0 or more"));
        }
        let picks = self.picks();
        let tunes_body =
            self.friction.or(self.restitution).is_some() || self.layer.or(self.mask).is_some();
        if layer.collision.is_some()
            && tunes_body
            && picks.is_empty()
            && self.solid.is_none()
            && !self.whole_tiles
        {
            return rule;
        }

        let mut roles: Vec<(Selector, Role)> = Vec::new();
        let tags = tags(layer, tilesets, entities);
        for (pick, mut role) in picks {
            let Some((selector, label)) = select(pick.get_ref(), layer, &tags, tilesets) else {
                let known =
                    layer.values.iter().map(|value| &*value.name).filter(|name| !name.is_empty());
                let (written, help) = match pick.get_ref() {
                    Pick::Name(name) => {
                        (format!("{name:?}"), suggest(name, known.chain(tags.iter().copied())))
                    }
                    Pick::Number(number) => {
                        (number.to_string(), "`levelpack init` lists them".into())
                    }
                };
                let message = format!("layer {:?} has no value {written}", layer.name);
                problems.push(settings.error(&pick, message).help(help));
                continue;
            };
            if role.separate || role.kind == CollisionKind::Area {
                role.name = label;
            }
            match roles.iter_mut().find(|(listed, _)| *listed == selector) {
                None => roles.push((selector, role)),
                // Slopes come last, and give a shape to whatever the value already is.
                Some((_, listed)) if role.fill != Fill::Full && !listed.separate => {
                    listed.fill = role.fill
                }
                // As in the order of `picks`, a list that says more wins over `solid`.
                Some((_, listed)) if *listed == Role::SOLID || *listed == role => *listed = role,
                Some(_) => problems
                    .push(settings.error(&pick, "this value is in two lists").help("keep one")),
            }
        }
        let editor_slopes = rule.roles.iter().filter_map(|(selector, role)| match selector {
            Selector::Value(value) if role.fill != Fill::Full => Some((*value, role.fill)),
            _ => None,
        });
        let editor_slopes = editor_slopes.collect();
        // What the editor says of the values that the settings do not list still holds. A list of
        // solids replaces only its solids, and an empty one all of it.
        if self.solid.as_ref().is_none_or(|list| !list.is_empty()) {
            let stated = std::mem::take(&mut rule.roles).into_iter();
            let stated = stated
                .filter(|(_, role)| self.solid.is_none() || role.kind != CollisionKind::Solid);
            let unlisted: Vec<_> =
                stated.filter(|(own, _)| roles.iter().all(|(listed, _)| listed != own)).collect();
            roles.extend(unlisted);
        }
        let editor_decides =
            layer.collision.as_ref().is_some_and(|stated| !stated.roles.is_empty());
        CollisionRule {
            roles,
            others_are_solid: self.solid.is_none() && (rule.others_are_solid || !editor_decides),
            keeps_editor_shapes: self.solid.is_none(),
            keeps_layer_shapes: self.solid.as_ref().is_none_or(|list| !list.is_empty()),
            editor_slopes,
            whole_tiles: self.whole_tiles,
            ..rule
        }
    }

    fn body(&self, default: Body) -> Body {
        Body {
            layer: self.layer.unwrap_or(default.layer),
            mask: self.mask.unwrap_or(default.mask),
            friction: self.friction.unwrap_or(default.friction),
            restitution: self.restitution.unwrap_or(default.restitution),
        }
    }

    fn picks(&self) -> Vec<(Spanned<Pick>, Role)> {
        let lists = [
            (self.solid.as_deref().unwrap_or_default(), Role::SOLID),
            (&self.one_way, Role::one_way()),
            (&self.areas, Role::area("")),
            (&self.separate, Role { separate: true, ..Role::SOLID }),
        ];
        let listed = lists
            .iter()
            .flat_map(|(picks, role)| picks.iter().map(|pick| (pick.clone(), role.clone())));
        let slopes = self.slopes.iter().map(|(name, corner)| {
            // A key is always text, even when it is a number.
            let pick = name
                .get_ref()
                .parse()
                .map_or_else(|_| Pick::Name(name.get_ref().clone()), Pick::Number);
            let fill = match corner {
                Corner::BottomLeft => Fill::BottomLeft,
                Corner::BottomRight => Fill::BottomRight,
                Corner::TopLeft => Fill::TopLeft,
                Corner::TopRight => Fill::TopRight,
            };
            (Spanned::new(name.span(), pick), Role::slope(fill))
        });
        listed.chain(slopes).collect()
    }
}

/// The names, other than those of its values, by which a layer's content can be picked.
pub(super) fn tags<'a>(
    layer: &LayerDef,
    tilesets: &'a [Tileset],
    entities: &'a [EntityDef],
) -> BTreeSet<&'a str> {
    if layer.kind == LayerKind::Entities {
        return entities.iter().map(|entity| &*entity.name).collect();
    }
    let tiles = tilesets.iter().flat_map(|tileset| tileset.tiles.values());
    tiles.flat_map(|tile| &tile.tags).map(String::as_str).collect()
}

/// What a pick selects, and the name for a group of it.
fn select(
    pick: &Pick,
    layer: &LayerDef,
    tags: &BTreeSet<&str>,
    tilesets: &[Tileset],
) -> Option<(Selector, String)> {
    let value = layer.values.iter().find(|value| match pick {
        Pick::Number(number) => value.value == *number,
        Pick::Name(name) => value.name == *name && !name.is_empty(),
    });
    let (selector, label) = match (value, pick) {
        (Some(value), _) if !value.name.is_empty() => {
            let selector = if layer.values_are_flags { Selector::Bits } else { Selector::Value };
            (selector(value.value), value.name.clone())
        }
        (_, Pick::Name(name)) => (Selector::Name(tags.get(&**name)?.to_string()), name.clone()),
        (_, Pick::Number(number)) => match layer.kind {
            LayerKind::Grid if value.is_some() || layer.values.is_empty() && *number != 0 => {
                (Selector::Value(*number), number.to_string())
            }
            LayerKind::Tiles | LayerKind::AutoTiles
                if tilesets.iter().any(|tileset| tileset.number(*number).is_some()) =>
            {
                (Selector::TileId(*number), number.to_string())
            }
            _ => return None,
        },
    };
    Some((selector, label))
}
