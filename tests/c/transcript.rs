//! What transcript.c must print, made with the Rust API.

use std::fmt::Write;

use levelpack::*;

#[derive(Default)]
pub struct Transcript {
    pub text: String,
}

/// Anything that a line has as one or more numbers.
trait Numbers {
    fn numbers(&self) -> Vec<f64>;
}

macro_rules! numbers {
    ($($type:ty),* => |$own:ident| $list:tt) => {$(
        impl Numbers for $type {
            fn numbers(&self) -> Vec<f64> {
                let $own = *self;
                $list.map(|number| number as f64).to_vec()
            }
        }
    )*};
}

numbers!(u32, i32, u64, i64, usize, f32, f64 => |own| [own]);
numbers!(bool, CollisionKind, LayerKind, EntityShape, Direction, Layout => |own| [own as u8]);
numbers!(Id => |own| [own.to_bits()]);
numbers!(Vec2, Cell => |own| [own.x, own.y]);
numbers!(Rect, PixelRect => |own| [own.x, own.y, own.width, own.height]);
numbers!(Color => |own| [own.r, own.g, own.b, own.a]);
numbers!(Orientation => |own| [own.flip_x as u8, own.flip_y as u8, own.transpose as u8]);

macro_rules! say {
    ($out:ident, $label:expr, $text:expr, $($numbers:expr),*) => {{
        write!($out.text, "{} {}", $label, $text).unwrap();
        for number in [$($numbers.numbers()),*].concat() {
            write!($out.text, " {:x}", number.to_bits()).unwrap();
        }
        $out.text.push('\n');
    }};
}

fn hash(parts: impl IntoIterator<Item = impl Into<u32>>) -> u32 {
    parts.into_iter().fold(0, |sum, part| sum.wrapping_mul(31).wrapping_add(part.into()))
}

fn bytes_of(point: &Vec2) -> impl Iterator<Item = u8> + use<> {
    [point.x, point.y].into_iter().flat_map(f32::to_ne_bytes)
}

/// Its place among the level's layers, found without `Layer::index`.
fn place_of(level: &Level, layer: Option<Layer>) -> u32 {
    let Some(layer) = layer else { return u32::MAX };
    let place = level.layers().position(|own| std::ptr::eq(own.lattice(), layer.lattice()));
    place.map_or(u32::MAX - 1, |place| place as u32)
}

/// A draw with its placement, its entity and its foot.
type Drawn<'a> = (Draw<'a>, usize, u64, f32);

impl Transcript {
    pub fn pack(&mut self, pack: &Pack) {
        let index = pack.index().unwrap();
        for world in index.worlds() {
            say!(self, "world", world.name(), world.id(), world.layout());
        }
        for own in index.entities() {
            say!(self, "summary", own.definition.name(), own.id, own.level.id(), own.position);
        }
        for own in index.levels() {
            for (direction, next) in own.neighbours() {
                say!(self, "neighbour", own.name(), next.id(), direction);
            }
            own.openings().for_each(|gap| say!(self, "opening", "", gap.side, gap.rect));
            self.level(pack, &pack.level_by_id(own.id()).unwrap());
        }
        for clip in pack.definitions().sprite_sheets().flat_map(|sheet| sheet.clips()) {
            let frame = clip.frame_at(0.45).at(Vec2::new(7.0, 9.0)).flip_x(true);
            let seconds = clip.seconds().unwrap_or(f64::INFINITY);
            say!(self, "clip", clip.name(), seconds, frame.number(), clip.is_over(0.45));
            frame.slices().for_each(|slice| say!(self, "slice", slice.name, slice.rect));
            self.draws("sprite", [(frame.tinted(Color::new(1, 2, 3, 4)).draw(), 0, 0, 0.0)]);
        }
        if let Ok(texture) = pack.texture(TextureId(0)) {
            let ([width, height], pixels) = (texture.size(), texture.pixels().unwrap());
            let sum = hash(pixels[pixels.len() / 2..][..2 * width as usize].iter().copied());
            say!(self, "texture", "", width, height, texture.filter() == Filter::Smooth, sum);
        }
    }

    fn level(&mut self, pack: &Pack, level: &Level) {
        let (id, rect) = (level.id(), level.rect());
        say!(self, "level", level.name(), id, level.world(), rect, level.depth(), level.color());
        self.fields(level.fields());
        let camera = Camera::new(level.size() * 0.5, Vec2::new(320.0, 180.0));
        level.textures().iter().for_each(|texture| say!(self, "uses", "", texture.0));
        level.layers().for_each(|layer| self.layer(level, layer, &camera));
        for own in level.entities() {
            let layer = place_of(level, own.layer());
            say!(
                self,
                "entity",
                own.name(),
                own.id(),
                layer,
                own.position(),
                own.rect(),
                own.shape()
            );
            let points = hash(own.points().iter().flat_map(bytes_of));
            say!(self, "label", own.label().unwrap_or(""), own.rotation(), points);
            self.fields(own.fields());
            let moved =
                own.draws(&camera).map(|draw| Pose::IDENTITY.draw(draw).moved(Vec2::new(3.0, 4.0)));
            self.draws("picture", moved.map(|draw| (draw, 0, 0, 0.0)));
        }
        level.collision().groups().for_each(|group| self.group(level, group));
        self.staged(pack, level);
    }

    fn fields(&mut self, fields: Fields) {
        fields.iter().for_each(|field| self.field(field.name(), field.value()));
    }

    fn field(&mut self, name: &str, value: Value) {
        macro_rules! kind {
            ($kind:literal, $then:expr) => {{
                say!(self, "field", name, $kind);
                $then
            }};
        }
        match value {
            Value::Bool(own) => kind!(1, say!(self, "bool", "", own)),
            Value::Int(own) => kind!(2, say!(self, "number", "", own)),
            Value::Float(own) => kind!(3, say!(self, "number", "", own)),
            Value::String(own) => kind!(4, say!(self, "text", own, 0)),
            Value::File(own) => kind!(5, say!(self, "text", own, 0)),
            Value::Enum(own) => kind!(6, say!(self, "text", own, 0)),
            Value::Color(own) => kind!(7, say!(self, "color", "", own)),
            Value::Point(own) => kind!(8, say!(self, "point", "", own.cell, own.position)),
            Value::Tile(own) => kind!(9, say!(self, "tile", "", own.tileset.0, own.rect)),
            Value::Entity(own) => {
                let level = own.level().map_or(0, Id::to_bits);
                kind!(10, say!(self, "target", own.name(), own.id(), level, own.position()))
            }
            Value::Array(own) => kind!(11, own.iter().for_each(|item| self.field("", item))),
            Value::Struct(own) => kind!(12, self.fields(own)),
            _ => say!(self, "field", name, 0),
        }
    }

    fn draws<'a>(&mut self, label: &str, draws: impl IntoIterator<Item = Drawn<'a>>) {
        let draws = Vec::from_iter(draws);
        let quads = draws.iter().map(|(draw, ..)| draw.quads().count()).sum::<usize>();
        let (mut vertices, mut indices) =
            (vec![Vertex::default(); 4 * quads], vec![0_u16; 6 * quads]);
        let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
        for (mut draw, placement, entity, foot) in draws {
            let (start, count) = (mesh.vertices().len(), mesh.append(&mut draw));
            let bytes = mesh.vertices()[start..].iter().flat_map(|own| {
                bytes_of(&own.position).chain(bytes_of(&own.uv)).chain(<[u8; 4]>::from(own.color))
            });
            let texture = draw.texture().map_or(u32::MAX, |id| id.0);
            if count > 0 {
                say!(self, label, "", texture, count, hash(bytes), placement, entity, foot);
            }
        }
        say!(self, "indices", "", hash(mesh.indices().iter().flat_map(|own| own.to_ne_bytes())));
    }

    fn layer(&mut self, level: &Level, own: Layer, camera: &Camera) {
        let ([columns, rows], place) = (own.cells(), place_of(level, Some(own)));
        say!(
            self,
            "layer",
            own.name(),
            place,
            own.kind(),
            own.is_visible(),
            own.opacity(),
            columns,
            rows
        );
        self.fields(own.fields());
        let values = own.grid().into_iter().flat_map(Grid::values);
        say!(self, "cells", "", hash(values.chain(own.tiles().map(Tile::id))));
        for tile in own.tiles_at(own.lattice().cell_at(level.size() * 0.5)) {
            let tileset = tile.data().map_or(u32::MAX, |data| data.tileset().id().0);
            say!(self, "tile", "", tileset, tile.id(), tile.position(), tile.orientation());
        }
        if own.is_y_sorted() {
            let runs = ByFeet::new([own, own], camera).map(|run| {
                let entity = run.entity.map_or(0, |entity| entity.id().to_bits());
                (Pose::IDENTITY.draw(run.draw), 0, entity, run.foot)
            });
            self.draws("run", runs);
        }
    }

    fn group(&mut self, level: &Level, group: Group) {
        let (value, layer) = (group.value().unwrap_or(0), place_of(level, group.layer()));
        let Body { friction, mask, .. } = group.body();
        say!(self, "group", group.name(), group.kind(), value, layer, friction, mask);
        group.rects().for_each(|rect| say!(self, "rect", "", rect));
        group.edges().for_each(|[start, end]| say!(self, "edge", "", start, end));
        group.polygons().flatten().for_each(|point| say!(self, "polygon", "", point));
        group.outlines().flatten().for_each(|point| say!(self, "outline", "", point));
        for chain in group.chains() {
            say!(self, "ghosts", "", chain.before, chain.after);
            chain.points.iter().for_each(|point| say!(self, "chain", "", point));
        }
    }

    fn found(&mut self, found: Found, lift: Obstacle) {
        let corners = match found {
            Found::Obstacle(index) => {
                say!(self, "shape", "", 2, lift.kind, index, lift.rect, 0, Cell::default());
                lift.rect.corners().to_vec()
            }
            Found::Shape(own) => {
                let entity = own.entity().map_or(0, |entity| entity.id().to_bits());
                let (name, cell) = (own.group().name(), own.cell().unwrap_or_default());
                say!(
                    self,
                    "shape",
                    name,
                    1,
                    own.kind(),
                    own.placement(),
                    own.bounds(),
                    entity,
                    cell
                );
                match own.form() {
                    Form::Rect(rect) => rect.corners().to_vec(),
                    Form::Polygon(points) => points.to_vec(),
                    Form::Edge(ends) => ends.to_vec(),
                    _ => unreachable!(),
                }
            }
        };
        corners.iter().for_each(|point| say!(self, "corner", "", point));
    }

    fn staged(&mut self, pack: &Pack, level: &Level) {
        let (size, first) = (level.size(), Placement::new(pack, level.clone(), Vec2::ZERO));
        let beside = Vec2::new(size.x, 0.0);
        let rooms = [first.clone(), Placement { corner: beside, mirror: Mirror::X, ..first }];
        let lifts = [Obstacle::one_way(Rect::new(0.0, size.y / 2.0, 2.0 * size.x, 8.0))];
        let (stage, place) = (Stage::new(&rooms), |room| rooms.element_offset(room).unwrap());
        let camera = Camera::new(Vec2::new(size.x, size.y / 2.0), Vec2::new(320.0, 180.0));
        let camera = camera.rotated(30_f32.to_radians().sin_cos()).at_time(1.5);
        let shown = stage.draws(&camera).filter(|(_, draw)| draw.part() != Part::Color);
        self.draws("draw", shown.map(|(room, draw)| (draw, place(room), 0, 0.0)));
        for (room, layer) in stage.layers() {
            say!(self, "placed", "", place(room), place_of(level, Some(layer)));
        }
        stage.entities().for_each(|own| say!(self, "at", "", own.placement, own.rect()));

        let around = stage.with_obstacles(&lifts);
        for step in 0..8_u8 {
            let corner = size * Vec2::new(step.into(), (step % 4).into()) * 0.25;
            let body = Rect::at(corner, Vec2::new(10.0, 14.0));
            let motion = Vec2::new(if step % 2 == 1 { 90.0 } else { -90.0 }, 200.0);
            let second = |own: Shape| own.kind() != CollisionKind::OneWay && own.placement() != 0;
            let hits = [
                around.cast_box(body, motion, Shape::blocks),
                around.cast_ray(corner, motion, second),
            ];
            for hit in hits.into_iter().flatten() {
                say!(self, "hit", "", hit.fraction, hit.travel, hit.normal);
                self.found(hit.shape, lifts[0]);
            }
            if let Some(hit) = stage.cast_box(body, motion, Shape::blocks) {
                say!(self, "hit", "", hit.fraction, hit.travel, hit.normal);
                self.found(Found::Shape(hit.shape), lifts[0]);
            }
            let found = around.touching(body, |_| true).chain(around.at(corner, second));
            found.for_each(|own| self.found(own, lifts[0]));

            let mut mover = Mover::new(body);
            for frame in 0..3 {
                if frame == 2 {
                    mover.drop_through();
                }
                let met = mover.step(&around, motion, Shape::blocks);
                let wall = met.wall.map_or(Vec2::ZERO, |wall| wall.normal);
                say!(
                    self,
                    "mover",
                    "",
                    mover.body.min(),
                    mover.is_on_floor(),
                    wall,
                    met.ceiling.is_some()
                );
            }
            say!(self, "slid", "", around.slide(body, motion, Shape::blocks, |_| {}).min());
        }
    }
}
