//! A `[collision.Layer]` table, and the rule that it makes.

use std::collections::BTreeMap;

use levelpack::merge::geometry::Fill;
use levelpack::{Body, CollisionKind, LayerKind};
use serde::Deserialize;
use toml::Spanned;

use super::picks::Pick;
use super::slope::Slope;
use super::{Name, Settings, Unmatched, patterns};
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::model::{CollisionRule, Definitions, LayerDef, LayerDefId, Role, Selector};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CollisionSettings {
    solid: Option<Vec<Spanned<Pick>>>,
    one_way: Vec<Spanned<Pick>>,
    areas: Vec<Spanned<Pick>>,
    separate: Vec<Spanned<Pick>>,
    slopes: BTreeMap<Name, Slope>,
    whole_tiles: bool,
    friction: Option<f32>,
    restitution: Option<f32>,
    layer: Option<u64>,
    mask: Option<u64>,
}

impl Settings {
    pub(super) fn set_collision(
        &self,
        definitions: &mut Definitions,
        unmatched: &mut Unmatched,
        problems: &mut Problems,
    ) {
        for (name, table) in &self.collision {
            let known = definitions.layers.iter().map(|layer| &*layer.name);
            unmatched.check(self.place(name), "layer", name.get_ref(), known);
            if ![table.friction, table.restitution]
                .iter()
                .flatten()
                .all(|own| (0.0..=f32::MAX).contains(own))
            {
                problems.push(self.error(name, "`friction` and `restitution` must be 0 or more"));
            }
            let mut clashes = BTreeMap::new();
            for number in self.layers_of(name, definitions) {
                let layer = &definitions.layers[number];
                let mut rule = table.rule(layer, definitions, &mut |pick| {
                    let error =
                        self.error(pick, "this value is in two lists that exclude each other");
                    clashes.insert(pick.span().start, error.help("keep one"));
                });
                // A layer with parallax is not where its shapes would be, so it has to be named.
                rule.with_parallax = layer.name == *name.get_ref();
                definitions.layers[number].collision = Some(rule);
            }
            problems.extend(clashes.into_values());
            self.check_table(name, definitions, None, unmatched);
        }
    }

    /// Checks the entries that only objects can match. `found` has a text for each entry of a
    /// layer's [`CollisionRule::sought`]. The text is the entry itself if an object matches it, and
    /// otherwise the most similar mark.
    pub(crate) fn check_object_picks(
        &self,
        definitions: &Definitions,
        found: &[&(LayerDefId, String)],
        unmatched: &mut Unmatched,
    ) {
        self.collision
            .keys()
            .for_each(|name| self.check_table(name, definitions, Some(found), unmatched));
    }

    /// An entry needs to match in only one of its table's layers.
    fn check_table(
        &self,
        name: &Name,
        definitions: &Definitions,
        found: Option<&[&(LayerDefId, String)]>,
        unmatched: &mut Unmatched,
    ) {
        let numbers = self.layers_of(name, definitions);
        let layers = || numbers.iter().map(|&number| &definitions.layers[number]);
        let Some(first) = layers().next() else { return };
        let own =
            found.into_iter().flatten().filter(|(layer, _)| numbers.contains(&(layer.0 as usize)));
        let of_objects: Vec<&str> = own.map(|(_, mark)| &**mark).collect();
        for (pick, _) in self.collision[name].picks() {
            let (place, text) = (self.place(&pick), pick.get_ref().to_string());
            let is_sought =
                layers().flat_map(|layer| &layer.collision).any(|rule| rule.sought.contains(&text));
            if is_sought != found.is_some() {
                continue;
            }
            if of_objects.contains(&&*text)
                || layers().any(|layer| !pick.get_ref().select(layer, definitions).0.is_empty())
            {
                unmatched.matched.push(place);
                continue;
            }
            let written =
                if let Pick::Name(_) = pick.get_ref() { format!("{text:?}") } else { text };
            let message = format!("layer {:?} has no value {written}", name.get_ref());
            let help = pick.get_ref().help(first, definitions, &of_objects);
            unmatched.missed.push((
                place.clone(),
                Diagnostic::error(Code::UnmatchedName, &place, message).help(help),
            ));
        }
    }

    /// The layers that a table decides for.
    fn layers_of(&self, name: &Name, definitions: &Definitions) -> Vec<usize> {
        let decides = |&number: &usize| {
            patterns::decides(&self.collision, name.get_ref(), &definitions.layers[number].name)
        };
        (0..definitions.layers.len()).filter(decides).collect()
    }
}

impl CollisionSettings {
    fn rule(
        &self,
        layer: &LayerDef,
        definitions: &Definitions,
        on_clash: &mut dyn FnMut(&Spanned<Pick>),
    ) -> CollisionRule {
        let mut rule = layer.collision.clone().unwrap_or_default();
        rule.body = self.body(rule.body);
        let picks = self.picks();
        let tunes_body =
            self.friction.or(self.restitution).is_some() || self.layer.or(self.mask).is_some();
        let chooses = !picks.is_empty() || self.solid.is_some() || self.whole_tiles;
        if layer.collision.is_some() && tunes_body && !chooses {
            return rule;
        }

        let mut roles: Vec<(Selector, Role)> = Vec::new();
        for (pick, mut role) in picks {
            let (mut selectors, label) = pick.get_ref().select(layer, definitions);
            if let (Pick::Name(name), [], LayerKind::Entities) =
                (pick.get_ref(), &*selectors, layer.kind)
            {
                selectors.push(Selector::of_mark(name));
                rule.sought.push(name.clone());
            }
            if role.separate || role.kind == CollisionKind::Area {
                role.name = label;
            }
            if !selectors.into_iter().all(|selector| add_role(&mut roles, selector, role.clone())) {
                on_clash(&pick);
            }
        }
        // Of a value's roles, the one that blocks is the first.
        roles.sort_by_key(|(_, role)| role.kind == CollisionKind::Area);
        let editor_slopes = rule.roles.iter().filter_map(|(selector, role)| match selector {
            Selector::Value(value) if role.fill != Fill::Full => Some((*value, role.fill)),
            _ => None,
        });
        let editor_slopes = editor_slopes.collect();
        // Values that the settings do not list keep the roles that the editor gave them. A `solid`
        // list replaces only the editor's solids. An empty `solid` list drops all the editor's
        // roles.
        let keeps_stated = self.solid.as_ref().is_none_or(|list| !list.is_empty());
        if keeps_stated {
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
            keeps_layer_shapes: keeps_stated,
            editor_slopes,
            whole_tiles: self.whole_tiles,
            is_chosen: true,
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

    /// Every entry with its role. Solids come first and slopes last.
    fn picks(&self) -> Vec<(Spanned<Pick>, Role)> {
        let lists = [
            (self.solid.as_deref().unwrap_or_default(), Role::SOLID),
            (&self.one_way, Role::one_way()),
            (&self.separate, Role { separate: true, ..Role::SOLID }),
            (&self.areas, Role::area("")),
        ];
        let listed = lists
            .iter()
            .flat_map(|(picks, role)| picks.iter().map(|pick| (pick.clone(), role.clone())));
        let slopes = self.slopes.iter().map(|(name, Slope(role))| {
            (Spanned::new(name.span(), Pick::of_key(name.get_ref())), role.clone())
        });
        listed.chain(slopes).collect()
    }
}

/// Adds a role to those that a selector has already. Returns whether they go together.
fn add_role(roles: &mut Vec<(Selector, Role)>, selector: Selector, role: Role) -> bool {
    let mut listed =
        roles.iter_mut().filter(|(own, _)| *own == selector).map(|(_, role)| role).peekable();
    let is_area = |role: &Role| role.kind == CollisionKind::Area;
    if listed.peek().is_some() && role.is_slope() {
        return listed.all(|own| {
            *own = own.shaped_like(&role);
            !own.separate
        });
    }
    // `solid` gives way to any other list. Otherwise a thing may have one area and one role that
    // blocks.
    match listed.find(|own| **own == Role::SOLID || is_area(own) == is_area(&role)) {
        Some(own) if *own == Role::SOLID => *own = role,
        Some(own) => return *own == role,
        None => roles.push((selector, role)),
    }
    true
}
