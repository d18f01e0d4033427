//! Stylegrounds of type `parallax` become image layers, in the rooms that their filters pass.

use levelpack::{LayerKind, Orientation, Parallax, Vec2};

use super::document::Document;
use super::json::Styleground;
use super::layers::{BACKGROUND_DECALS, FIRST_ORDER_IN_FRONT, FOREGROUND_DECALS};
use super::room_filter::RoomFilter;
use super::workspace::Workspace;
use super::{TILE, limits, nesting, properties};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::limits::LEVEL_PIXELS;
use crate::model::{Definitions, ImageSource, Layer, LayerDef, Picture};

/// In draw order, each after its parent.
#[derive(Default)]
pub(super) struct Stylegrounds(Vec<Entry>);

struct Entry {
    parent: Option<usize>,
    filter: RoomFilter,
    /// These two include what its groups say.
    visible: bool,
    alpha: f32,
    /// As a room at the world's origin would have it. A group has none.
    layer: Option<Layer>,
}

impl Stylegrounds {
    pub(super) fn define(
        documents: &[Document],
        workspace: &Workspace,
        definitions: &mut Definitions,
        problems: &mut Problems,
    ) -> Self {
        let Document { map, place: file, .. } = &documents[0];
        let place = |own: &Styleground| file.named("styleground", &own.id);
        map.stylegrounds.iter().for_each(|own| check(own, &place(own), problems));
        let known: Vec<_> = map.stylegrounds.iter().filter(|own| is_known(own)).collect();
        let members = known.iter().map(|own| nesting::Member {
            id: &own.id,
            parent_id: properties::get(&own.properties, "parentId").unwrap_or_default(),
            layer: own.layer,
            is_group: own.kind == "group",
        });
        let order = nesting::walk(&members.collect::<Vec<_>>(), |at| place(known[at]), problems);

        let (mut entries, mut numbers) = (Vec::<Entry>::new(), vec![0; known.len()]);
        for (at, parent) in order {
            let (own, parent) = (known[at], parent.map(|parent| numbers[parent]));
            numbers[at] = entries.len();
            let mut reader = Reader { own, place: place(own), problems };
            let above = parent.map(|parent| &entries[parent]);
            let visible = reader.flag("visible", true) && above.is_none_or(|group| group.visible);
            let alpha = reader.alpha() * above.map_or(1.0, |group| group.alpha);
            let first = if own.layer == FOREGROUND_DECALS { FIRST_ORDER_IN_FRONT } else { 0 };
            let order = Some(first + entries.len() as u32);
            let layer = reader.layer(workspace, definitions);
            let layer = layer.map(|layer| Layer { order, visible, opacity: alpha, ..layer });
            let filter = RoomFilter::parse(filter_text(own));
            entries.push(Entry { parent, filter, visible, alpha, layer });
        }
        let all = Self(entries);
        problems.ok(all.check_cost(&known, documents)).map_or_else(Self::default, |()| all)
    }

    /// Each room gets its own copy of a layer, so the work is a product of two counts.
    fn check_cost(&self, known: &[&Styleground], documents: &[Document]) -> Result<(), Diagnostic> {
        let file = &documents[0].place;
        let names = documents.iter().flat_map(|own| &own.map.rooms).map(|room| &*room.name);
        let filters: u64 = known.iter().map(|own| filter_text(own).len() as u64).sum();
        let letters: u64 = names.clone().map(|name| name.len() as u64 + 1).sum();
        limits::FILTER_STEPS.check(filters * letters, file)?;
        let layers = names.map(|name| self.shown_in(name).count() as u64).sum();
        limits::STYLEGROUND_LAYERS.check(layers, file)
    }

    fn shown_in(&self, room_name: &str) -> impl Iterator<Item = &Layer> {
        let name: Vec<u16> = room_name.encode_utf16().collect();
        let mut passed = Vec::with_capacity(self.0.len());
        self.0.iter().filter_map(move |entry| {
            let passes = entry.parent.is_none_or(|at| passed[at]) && entry.filter.passes(&name);
            passed.push(passes);
            entry.layer.as_ref().filter(|_| passes)
        })
    }

    /// The layers of a room whose top-left corner is at `corner` in the world.
    ///
    /// In the world an image lies at `position + camera * factor`. With both measured from the
    /// room instead, that is `(position - corner) + camera * factor + corner * factor`.
    pub(super) fn layers(&self, room_name: &str, corner: Vec2) -> impl Iterator<Item = Layer> {
        self.shown_in(room_name).cloned().map(move |mut layer| {
            if let Some(picture) = &mut layer.picture {
                let position = picture.position - corner;
                // A room may be further from the image than a level's own coordinates reach.
                let reach = Vec2::ONE * (LEVEL_PIXELS * 0.5);
                picture.position = position.min(reach).max(Vec2::ZERO - reach);
                layer.parallax.offset =
                    corner * layer.parallax.factor + (position - picture.position);
            }
            layer
        })
    }
}

/// Any other type is an effect whose properties only the game understands.
fn is_known(styleground: &Styleground) -> bool {
    matches!(&*styleground.kind, "parallax" | "group")
}

fn filter_text(styleground: &Styleground) -> &str {
    properties::get(&styleground.properties, "roomFilter").unwrap_or_default()
}

fn check(own: &Styleground, place: &Place, problems: &mut Problems) {
    properties::check(&own.properties, || place.clone(), problems);
    let first = if is_known(own) { FOREGROUND_DECALS } else { 0 };
    if !(first..=BACKGROUND_DECALS).contains(&own.layer) {
        let message = format!("`layer` is {}, and must be from {first} to 5", own.layer);
        problems.push(Diagnostic::error(Code::InvalidData, place, message));
    }
    if is_known(own) && properties::is_blank(&own.name) {
        problems.push(Diagnostic::error(Code::InvalidData, place, "`name` is blank"));
    }
}

/// Reads the properties of one styleground. A malformed one is an error, and takes its default.
struct Reader<'a> {
    own: &'a Styleground,
    place: Place,
    problems: &'a mut Problems,
}

impl Reader<'_> {
    fn read<T>(
        &mut self,
        key: &str,
        parse: impl Fn(&str) -> Option<T>,
        expected: &str,
    ) -> Option<T> {
        properties::parsed(&self.own.properties, key, (parse, expected), &self.place, self.problems)
    }

    fn flag(&mut self, key: &str, default: bool) -> bool {
        self.read(key, properties::boolean, "True or False").unwrap_or(default)
    }

    fn alpha(&mut self) -> f32 {
        let fraction = |text: &str| properties::float(text).filter(|own| (0.0..=1.0).contains(own));
        self.read("alpha", fraction, "from 0 to 1").unwrap_or(1.0)
    }

    /// In pixels, y down.
    fn vector(&mut self, keys: [&str; 2]) -> Vec2 {
        let [x, y] = keys.map(|key| self.read(key, properties::float, "a number").unwrap_or(0.0));
        Vec2::new(x, 0.0 - y) * TILE
    }

    /// Checks every setting, even of a styleground that has nothing to draw.
    fn layer(&mut self, workspace: &Workspace, definitions: &mut Definitions) -> Option<Layer> {
        let own = self.own;
        let (position, drift) = (self.vector(["x", "y"]), self.vector(["speedX", "speedY"]));
        let repeat = ["loopX", "loopY"].map(|key| self.flag(key, true));
        let [flip_x, flip_y] = ["flipX", "flipY"].map(|key| self.flag(key, false));
        let tint = self.problems.ok(properties::color(&own.color).ok_or_else(|| {
            Diagnostic::error(
                Code::InvalidData,
                &self.place,
                format_args!("{:?} is not a colour", own.color),
            )
        }))?;
        if own.kind == "group" || properties::is_blank(&own.texture) {
            return None;
        }
        let text = own.id.len() + own.name.len() + own.texture.len();
        self.problems.ok(limits::STYLEGROUND_TEXT.check(text as u64, &self.place))?;

        let factor = Vec2::ONE - Vec2::new(own.scroll_x, own.scroll_y);
        let definition = definitions.add_layer(LayerDef {
            name: own.name.clone(),
            uid: definitions.layers.len() as i32,
            kind: LayerKind::Image,
            parallax_factor: factor,
            ..LayerDef::default()
        });
        let picture = Picture {
            pivot: Vec2::new(0.0, 1.0),
            orientation: Orientation { flip_x, flip_y, transpose: false },
            tint,
            repeat,
            ..Picture::new(ImageSource::file(workspace.any_asset(&own.texture)), position)
        };
        Some(Layer {
            id: own.id.clone(),
            parallax: Parallax { factor, drift, ..Parallax::NONE },
            picture: Some(picture),
            ..Layer::new(definition, Vec2::ZERO, Vec2::ONE * TILE, [0, 0])
        })
    }
}
