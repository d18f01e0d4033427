//! How a pack stores each layer's rule, so that an edited level can follow it.

use rustc_hash::FxHashMap;

use super::geometry::Fill;
use super::{LayerRule, Role, TileRule, TileShape, ValuePick};
use crate::format::{NONE, Span, row};
use crate::{Body, CollisionKind, Vec2};

plain! {
    pub struct StoredRule {
        pub body: Body,
        /// Some of the `StoredRule::` constants.
        pub flags: u64,
        /// The longest side of any tile that has a rule of its own.
        pub largest_tile: f32,
        /// How far any shape reaches out of its tile, as a share of the tile's size.
        pub excess: f32,
        /// Every role that a value or a tile has.
        pub roles: Span,
        pub values: Span,
        pub tiles: Span,
    }

    pub struct StoredRole {
        pub kind: u8,
        pub separate: u8,
        pub fill: u16,
        pub name: Span,
        pub polygon: Span,
    }

    pub struct StoredValueRule {
        pub value: u32,
        /// One of the `StoredValueRule::` constants.
        pub meaning: u32,
        /// A role, or the fill of one of the editor's slopes.
        pub role: u32,
    }

    /// What some consecutive tiles become.
    pub struct StoredTileRule {
        pub numbers: Span,
        pub is_listed: u32,
        /// Zero if the tiles have no shapes of their own.
        pub size: Vec2,
        pub marks: Span,
    }

    /// A shape of a tile. One with no points takes the cells under the tile.
    pub struct StoredMark {
        pub role: u32,
        pub closed: u32,
        pub points: Span,
    }
}

impl StoredRule {
    const OTHERS_ARE_SOLID: u64 = 1;
    const WHOLE_TILES: u64 = 2;
    const LISTS_TILES: u64 = 4;
    const BLOCKS_PLAINLY: u64 = 8;
    const WITH_PARALLAX: u64 = 16;

    /// Whether it also holds for layers that have parallax.
    pub fn holds_with_parallax(&self) -> bool {
        self.flags & Self::WITH_PARALLAX != 0
    }
}

impl StoredValueRule {
    const EQUAL: u32 = 0;
    const BITS: u32 = 1;
    const EDITOR_SLOPE: u32 = 2;
}

section! {
    b"CRUL" => pub struct RuleSection {
        /// The rule of each layer definition, or `NONE`.
        by_layer: [u32],
        rules: [StoredRule],
        roles: [StoredRole],
        values: [StoredValueRule],
        /// Sorted within each rule.
        tiles: [StoredTileRule],
        marks: [StoredMark],
        points: [Vec2],
        names: [u8],
    }
}

impl<'a> RuleSection<'a> {
    pub fn of_layer(&self, definition: u32) -> Option<&'a StoredRule> {
        row(self.rules, *row(self.by_layer, definition)?)
    }

    pub fn layer_rule(&self, rule: &StoredRule) -> LayerRule {
        let has = |flag: u64| rule.flags & flag != 0;
        let mut read = LayerRule {
            others_are_solid: has(StoredRule::OTHERS_ARE_SOLID),
            whole_tiles: has(StoredRule::WHOLE_TILES),
            lists_tiles: has(StoredRule::LISTS_TILES),
            blocks_plainly: has(StoredRule::BLOCKS_PLAINLY),
            ..LayerRule::default()
        };
        for &StoredValueRule { value, meaning, role } in rule.values.of(self.values) {
            let pick = match meaning {
                StoredValueRule::EQUAL => ValuePick::Equal(value),
                StoredValueRule::BITS => ValuePick::Bits(value),
                _ => {
                    read.editor_slopes.push((value, fill_of(role)));
                    continue;
                }
            };
            read.values.extend(self.role(rule, role).map(|role| (pick, role)));
        }
        read
    }

    pub fn tile_rule(&self, rule: &StoredRule, number: u32) -> TileRule {
        let tiles = rule.tiles.of(self.tiles);
        let before = tiles.get(..tiles.partition_point(|own| own.numbers.start <= number));
        let found = before.and_then(<[_]>::last);
        let Some(stored) =
            found.filter(|own| number.wrapping_sub(own.numbers.start) < own.numbers.len)
        else {
            return TileRule::default();
        };
        let size = Some(stored.size).filter(|&size| size != Vec2::ZERO);
        let mut read = TileRule { is_listed: stored.is_listed != 0, size, ..TileRule::default() };
        for mark in stored.marks.of(self.marks) {
            let Some(role) = self.role(rule, mark.role) else { continue };
            match mark.points.of(self.points) {
                [] => read.covers.push(role),
                points => read.shapes.push(TileShape {
                    role,
                    points: points.to_vec(),
                    closed: mark.closed != 0,
                }),
            }
        }
        read
    }

    pub fn roles(&self, rule: &StoredRule) -> impl Iterator<Item = Role> {
        (0..rule.roles.of(self.roles).len() as u32)
            .filter_map(move |number| self.role(rule, number))
    }

    /// Roles are numbered within their rule.
    fn role(&self, rule: &StoredRule, number: u32) -> Option<Role> {
        let stored = row(rule.roles.of(self.roles), number)?;
        Some(Role {
            kind: Some(CollisionKind::from_code(stored.kind.into()))
                .filter(|&kind| kind != CollisionKind::Unknown)?,
            name: String::from_utf8_lossy(stored.name.of(self.names)).into_owned(),
            separate: stored.separate != 0,
            fill: fill_of(stored.fill.into()),
            polygon: stored.polygon.of(self.points).to_vec(),
        })
    }
}

fn fill_of(code: u32) -> Fill {
    row(&Fill::ALL, code).copied().unwrap_or(Fill::Full)
}

/// Writes a [`RuleSection`].
#[derive(Default)]
pub struct RuleTables {
    by_layer: Vec<u32>,
    rules: Vec<StoredRule>,
    roles: Vec<StoredRole>,
    values: Vec<StoredValueRule>,
    tiles: Vec<StoredTileRule>,
    marks: Vec<StoredMark>,
    points: Vec<Vec2>,
    names: Vec<u8>,
    /// The roles of the rule that is being added.
    own_roles: Vec<Role>,
    known_points: FxHashMap<Vec<[u32; 2]>, Span>,
}

impl RuleTables {
    /// Gives a layer definition a rule that was added earlier.
    pub fn assign(&mut self, definition: usize, rule: u32) {
        self.by_layer.resize(self.by_layer.len().max(definition + 1), NONE);
        self.by_layer[definition] = rule;
    }

    /// Adds a rule and returns its number. `tiles` are in order, each with its number and its size.
    pub fn add(
        &mut self,
        (rule, body, with_parallax): (&LayerRule, Body, bool),
        tiles: impl Iterator<Item = (u32, Vec2, TileRule)>,
    ) -> u32 {
        let flags = [
            (rule.others_are_solid, StoredRule::OTHERS_ARE_SOLID),
            (rule.whole_tiles, StoredRule::WHOLE_TILES),
            (rule.lists_tiles, StoredRule::LISTS_TILES),
            (rule.blocks_plainly, StoredRule::BLOCKS_PLAINLY),
            (with_parallax, StoredRule::WITH_PARALLAX),
        ];
        let flags = flags.iter().filter(|own| own.0).map(|own| own.1).sum();
        let mut stored = StoredRule { body, flags, ..StoredRule::default() };
        let (first_role, first_value, first_tile) =
            (self.roles.len(), self.values.len(), self.tiles.len());
        self.own_roles.clear();
        for (pick, role) in &rule.values {
            let (value, meaning) = match *pick {
                ValuePick::Equal(value) => (value, StoredValueRule::EQUAL),
                ValuePick::Bits(bits) => (bits, StoredValueRule::BITS),
            };
            let role = self.role(role);
            self.values.push(StoredValueRule { value, meaning, role });
        }
        let meaning = StoredValueRule::EDITOR_SLOPE;
        let slopes = rule.editor_slopes.iter();
        self.values.extend(slopes.map(|&(value, fill)| StoredValueRule {
            value,
            meaning,
            role: fill as u32,
        }));
        let mut previous = None;
        for (number, size, tile) in tiles.filter(|own| own.2 != TileRule::default()) {
            stored.largest_tile = stored.largest_tile.max(size.x).max(size.y);
            for point in tile.shapes.iter().flat_map(|shape| &shape.points) {
                let shares = [point.x / size.x.max(1.0), point.y / size.y.max(1.0)];
                stored.excess = shares
                    .iter()
                    .fold(stored.excess, |most, share| most.max(-share).max(share - 1.0));
            }
            self.add_tile(number, &tile, previous.as_ref() == Some(&tile));
            previous = Some(tile);
        }
        stored.roles = Span::since(first_role, &self.roles);
        stored.values = Span::since(first_value, &self.values);
        stored.tiles = Span::since(first_tile, &self.tiles);
        self.rules.push(stored);
        self.rules.len() as u32 - 1
    }

    fn add_tile(&mut self, number: u32, tile: &TileRule, is_like_the_last: bool) {
        let numbers = Span { start: number, len: 1 };
        match self.tiles.last_mut().filter(|_| is_like_the_last) {
            Some(last) if last.numbers.start + last.numbers.len == number => last.numbers.len += 1,
            Some(&mut last) => self.tiles.push(StoredTileRule { numbers, ..last }),
            None => {
                let first = self.marks.len();
                let shapes =
                    tile.shapes.iter().map(|shape| (&shape.role, &*shape.points, shape.closed));
                for (role, points, closed) in
                    shapes.chain(tile.covers.iter().map(|role| (role, &[][..], true)))
                {
                    let mark = StoredMark {
                        role: self.role(role),
                        closed: closed.into(),
                        points: self.points(points),
                    };
                    self.marks.push(mark);
                }
                let (is_listed, size) = (
                    tile.is_listed.into(),
                    tile.size.map_or(Vec2::ZERO, |size| size.max(Vec2::ONE)),
                );
                self.tiles.push(StoredTileRule {
                    numbers,
                    is_listed,
                    size,
                    marks: Span::since(first, &self.marks),
                });
            }
        }
    }

    fn role(&mut self, role: &Role) -> u32 {
        let number = self.own_roles.iter().position(|own| own == role).unwrap_or_else(|| {
            let start = self.names.len();
            self.names.extend(role.name.bytes());
            let (name, polygon) = (Span::since(start, &self.names), self.points(&role.polygon));
            let (kind, separate, fill) = (role.kind as u8, role.separate.into(), role.fill as u16);
            self.roles.push(StoredRole { kind, separate, fill, name, polygon });
            self.own_roles.push(role.clone());
            self.own_roles.len() - 1
        });
        number as u32
    }

    fn points(&mut self, points: &[Vec2]) -> Span {
        let key = points.iter().map(|point| [point.x, point.y].map(f32::to_bits)).collect();
        *self.known_points.entry(key).or_insert_with(|| {
            self.points.extend(points);
            Span::since(self.points.len() - points.len(), &self.points)
        })
    }

    pub fn section(&self) -> RuleSection<'_> {
        let Self { by_layer, rules, roles, values, tiles, marks, points, names, .. } = self;
        RuleSection { by_layer, rules, roles, values, tiles, marks, points, names }
    }
}
