//! The collision shapes of a tile.

use levelpack::{EntityShape, Vec2};

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::front::tiled::document::{Layer, TilesetGrid};
use crate::front::tiled::fields::{Owner, add_built_in, add_built_in_text};
use crate::front::tiled::grid::{Projection, Slant};
use crate::front::tiled::shape::Completed;
use crate::front::tiled::types::Usage;
use crate::model::{Collider, Role, TileInfo, Value};

/// To the pixels of a tile's picture. An isometric grid is one cell at the picture's bottom left.
pub(super) fn projection(grid: &TilesetGrid, picture_height: u16) -> Projection {
    if grid.orientation != "isometric" || grid.height == 0 {
        return Projection::default();
    }
    let origin = Vec2::new((grid.width / 2) as f32, f32::from(picture_height) - grid.height as f32);
    Projection { origin, slant: Slant::Isometric(grid.width as f32 / grid.height as f32) }
}

impl Lowering<'_> {
    /// Adds a tile's collision shapes. Merging loses a shape's name and properties, so those go
    /// into the tile's `shapes` field. Points go there too, since they cannot collide.
    pub(super) fn add_colliders(
        &mut self,
        tile: &mut TileInfo,
        group: &Layer,
        projection: Projection,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        let mut described = Vec::new();
        for own in &group.objects {
            let template = self.library.template_of(own, self.file, place, &mut self.problems);
            let object = Completed::new(own, template.as_ref().map(|template| &template.object));
            self.fields
                .spend(object.bytes())
                .map_err(|excess| Diagnostic::error(Code::PastLimit, place, excess))?;

            let points = object.outline(projection);
            let closed = object.shape != EntityShape::Polyline;
            let collides = points.len() >= if closed { 3 } else { 2 };

            let mut owners = vec![
                Owner::new(&group.properties, self.file).of_class(&group.class, Usage::Layer),
                Owner::new(&[], self.file).of_class(object.class, Usage::Object),
            ];
            owners.extend(template.as_deref().map(|template| template.owner()));
            owners.push(Owner::new(&own.properties, self.file));
            let mut fields = self.fields.fields(&owners, &|| place.clone(), &mut self.problems);
            if collides {
                let names = [object.class, object.name].into_iter().filter(|name| !name.is_empty());
                tile.colliders.push(Collider {
                    names: names.map(str::to_owned).collect(),
                    fields: fields.clone(),
                    ..Collider::new(Role::SOLID, points, closed)
                });
            }
            add_built_in_text(&mut fields, "name", object.name);
            add_built_in_text(&mut fields, "class", object.class);
            if !fields.is_empty() || !collides {
                let (Vec2 { x, y }, size) = (projection.point(object.position), object.size);
                for (name, number) in [("x", x), ("y", y), ("width", size.x), ("height", size.y)] {
                    add_built_in(&mut fields, name, "float", Value::Float(number.into()));
                }
                described.push(Value::Struct(fields));
            }
        }
        if !described.is_empty() {
            add_built_in(&mut tile.fields, "shapes", "list", Value::Array(described));
        }
        Ok(())
    }
}
