//! What a level stores so that an edited layer can be merged again.
//!
//! The cells are not enough. Merging also needs the rims of the neighbouring levels, and the shapes
//! that were drawn on the layer itself.

use super::geometry::{Bounds, Rim};
use super::{FURTHEST, GroupRim, Role, to_bounds, to_pixels, to_rect, to_units};
use crate::format::{Span, row};
use crate::{CollisionKind, Rect, Vec2};

plain! {
    pub struct StoredRim {
        pub neighbour: u32,
        /// The row of its layer's definition.
        pub layer: u32,
        pub kind: u32,
        pub name: Span,
        /// Two for each edge, measured from the neighbour's corner.
        pub points: Span,
    }

    pub struct FixedShape {
        /// The row of its layer in the level.
        pub layer: u32,
        pub kind: u32,
        pub closed: u32,
        pub name: Span,
        pub points: Span,
    }
}

section! {
    b"CCTX" => pub struct ContextSection {
        /// Where the levels that this one is joined to lie in the world.
        neighbours: [Rect],
        rims: [StoredRim],
        shapes: [FixedShape],
        points: [Vec2],
        names: [u8],
    }
}

impl ContextSection<'_> {
    pub fn rims_of(&self, definition: u32) -> impl Iterator<Item = GroupRim> {
        self.rims.iter().filter(move |own| own.layer == definition).filter_map(|stored| {
            let edges = stored.points.of(self.points).as_chunks().0.iter();
            let is_near = |end: &Vec2| end.x.abs().max(end.y.abs()) <= FURTHEST;
            let edges =
                edges.filter(|ends| ends.iter().all(is_near)).map(|ends| ends.map(to_units));
            let edges = edges.filter(|[from, to]| from != to).collect();
            let rim = Rim { level: to_bounds(*row(self.neighbours, stored.neighbour)?), edges };
            Some(GroupRim {
                layer: stored.layer,
                kind: stored.kind,
                name: self.name(stored.name),
                rim,
            })
        })
    }

    /// The shapes that were drawn on a layer. Each has its role, its points, and whether it is
    /// closed.
    pub fn shapes_of(&self, layer: u32) -> impl Iterator<Item = (Role, &[Vec2], bool)> {
        self.shapes.iter().filter(move |own| own.layer == layer).map(|stored| {
            let role = Role {
                kind: CollisionKind::from_code(stored.kind),
                ..Role::area(self.name(stored.name))
            };
            (role, stored.points.of(self.points), stored.closed != 0)
        })
    }

    fn name(&self, name: Span) -> String {
        String::from_utf8_lossy(name.of(self.names)).into_owned()
    }
}

/// Writes a [`ContextSection`].
#[derive(Default)]
pub struct ContextTables {
    neighbours: Vec<Rect>,
    rims: Vec<StoredRim>,
    shapes: Vec<FixedShape>,
    points: Vec<Vec2>,
    names: Vec<u8>,
}

impl ContextTables {
    pub fn add_neighbour(&mut self, level: Bounds, rims: impl Iterator<Item = GroupRim>) {
        let neighbour = self.neighbours.len() as u32;
        self.neighbours.push(to_rect(level));
        for GroupRim { layer, kind, name, rim } in rims {
            let (name, first) = (self.name(&name), self.points.len());
            self.points.extend(rim.edges.as_flattened().iter().copied().map(to_pixels));
            self.rims.push(StoredRim {
                neighbour,
                layer,
                kind,
                name,
                points: Span::since(first, &self.points),
            });
        }
    }

    pub fn add_shape(&mut self, layer: u32, role: &Role, points: &[Vec2], closed: bool) {
        let (name, first) = (self.name(&role.name), self.points.len());
        self.points.extend(points);
        let (kind, closed, points) =
            (role.kind as u32, closed.into(), Span::since(first, &self.points));
        self.shapes.push(FixedShape { layer, kind, closed, name, points });
    }

    fn name(&mut self, name: &str) -> Span {
        let mut recent = self.rims.iter().rev().take(16).map(|rim| rim.name);
        let known = recent.find(|known| known.of(&self.names) == name.as_bytes());
        known.unwrap_or_else(|| {
            self.names.extend(name.bytes());
            Span::since(self.names.len() - name.len(), &self.names)
        })
    }

    pub fn section(&self) -> ContextSection<'_> {
        let Self { neighbours, rims, shapes, points, names } = self;
        ContextSection { neighbours, rims, shapes, points, names }
    }
}
