//! What the entities of a layer add to its collision.

use levelpack::merge::geometry::Placed;
use levelpack::merge::{Drawn, Refusal, Stamp, shapes};
use levelpack::{EntityShape, Make, Orientation, Vec2};

use super::Gatherer;
use crate::diagnostic::{Code, Diagnostic, Problems};
use crate::model::{Art, Entity, Marks, Role, SOLID, round_outline};

struct Found {
    source: usize,
    stamp: Placed<Stamp>,
    /// Whether the shape belongs to the entity. If not, it merges into the walls.
    is_owned: bool,
}

impl Gatherer<'_> {
    pub(super) fn add_entities(
        &mut self,
        first: u32,
        problems: &mut Problems,
    ) -> Result<(), Refusal> {
        let mut owned = Vec::new();
        for (number, entity) in (first..).zip(&self.layer.entities) {
            for Found { source, stamp, is_owned } in self.shapes_of(entity, problems)? {
                if is_owned {
                    owned.push((source, stamp, number));
                } else {
                    self.painter.sources.add(source, stamp)?;
                }
            }
        }
        owned.into_iter().try_for_each(|(source, stamp, number)| {
            self.painter.sources.add_owned(source, stamp, number)
        })
    }

    fn shapes_of(
        &mut self,
        entity: &Entity,
        problems: &mut Problems,
    ) -> Result<Vec<Found>, Refusal> {
        let (rule, def) = (self.rule, self.definitions.entity(entity.definition));
        let listed = rule.roles_of(&Marks::of_entity(entity, self.definitions));
        let is_scenery = def.is_classless
            && matches!(def.make, Make::Auto | Make::Rectangle)
            && def.component.is_none();
        let tile = if let Some(Art::Tile(number)) = entity.art { Some(number) } else { None };
        let mut found = Vec::new();
        if let Some(number) = tile
            && let own @ [_, ..] = rule.own_shapes(number, self.definitions)
        {
            let (rect, orientation) = (entity.art_rect(), entity.art_orientation);
            let drawn = Drawn { rect, orientation, transform: entity.transform() };
            for collider in own {
                let points = drawn.place(&collider.points, self.definitions.picture_size(number));
                let Some(stamp) = self.painter.sources.stamp(&points, collider.closed)? else {
                    continue;
                };
                let picked = rule.roles_of(&collider.marks());
                let roles = if picked.is_empty() { &listed } else { &picked };
                for role in roles {
                    let source = self.painter.sources.find_or_add(role, 0)?;
                    found.push(Found { source, stamp: stamp.clone(), is_owned: true });
                }
                if roles.is_empty() {
                    let is_wall = is_scenery && rule.keeps_editor_shapes;
                    let source = if is_wall {
                        self.painter.sources.find_or_add(&collider.role, 0)?
                    } else {
                        self.painter.sources.unlisted(&def.name)?
                    };
                    found.push(Found { source, stamp, is_owned: !is_wall });
                }
            }
            return Ok(found);
        }
        // A tile object with a class is a character or a thing, and so is no wall by default.
        let is_other = listed.is_empty()
            && rule.others_are_solid
            && (tile.is_none() || is_scenery || rule.whole_tiles);
        for role in listed.iter().chain(is_other.then_some(&SOLID)) {
            let Some((points, closed)) = outline(entity, role) else {
                let Vec2 { x, y } = entity.position;
                let message = format!(
                    "entity {:?} at ({x}, {y}) has no area, so it cannot collide",
                    def.name
                );
                problems.push(Diagnostic::warning(Code::EmptyShape, self.place, message));
                break;
            };
            let (source, is_owned) =
                (self.painter.sources.find_or_add(role, 0)?, !(is_other && is_scenery));
            let stamp = self.painter.sources.stamp(&points, closed)?;
            found.extend(stamp.map(|stamp| Found { source, stamp, is_owned }));
        }
        Ok(found)
    }
}

/// An entity's points, and whether they close. `None` if it has no extent.
fn outline(entity: &Entity, role: &Role) -> Option<(Vec<Vec2>, bool)> {
    let rect = entity.rect();
    let points = match entity.shape {
        EntityShape::Polygon => {
            return (entity.points.len() > 2).then(|| (entity.points.clone(), true));
        }
        EntityShape::Polyline => {
            return (entity.points.len() > 1).then(|| (entity.points.clone(), false));
        }
        _ if rect.width == 0.0 || rect.height == 0.0 => return None,
        EntityShape::Point => return None,
        EntityShape::Ellipse | EntityShape::Capsule => round_outline(entity.shape, rect),
        _ => shapes::part_of(rect, role, Orientation::default()),
    };
    let transform = entity.transform().unwrap_or(levelpack::Affine::IDENTITY);
    Some((points.into_iter().map(|point| transform.apply(point)).collect(), true))
}
