//! Flattens the tree of layers, handing each group's settings down to what is in it.

use levelpack::{Color, Parallax, Vec2};

use super::Lowering;
use crate::diagnostic::{Code, Diagnostic, Place};
use crate::front::tiled::fields::{Owner, add_built_in_text};
use crate::front::tiled::image::Named;
use crate::front::tiled::outline::{Content, LayerOutline};
use crate::front::tiled::types::Usage;
use crate::front::tiled::{color, document};
use crate::model::{Layer, LayerDefId, Picture, TileBox};

/// Visits each layer that is not a group, in the order in which they are lowered.
pub(super) fn for_each_leaf(
    layers: &mut [document::Layer],
    visit: &mut impl FnMut(&mut document::Layer),
) {
    for layer in layers {
        if layer.kind == "group" {
            for_each_leaf(&mut layer.layers, visit);
        } else {
            visit(layer);
        }
    }
}

/// The settings of a layer together with those of the groups around it.
#[derive(Clone)]
struct Total<'a> {
    offset: Vec2,
    parallax: Vec2,
    opacity: f32,
    /// Red, green, blue and alpha, from 0 to 1.
    tint: [f32; 4],
    visible: bool,
    /// From the outermost group to the layer itself.
    chain: Vec<&'a document::Layer>,
}

impl Lowering<'_> {
    /// Tile layers come out empty, to be painted afterwards.
    pub(super) fn layers(&mut self, layers: &[document::Layer], map: &Place) -> Vec<Layer> {
        let outside = Total {
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            opacity: 1.0,
            tint: [1.0; 4],
            visible: true,
            chain: Vec::new(),
        };
        let mut lowered = Vec::new();
        self.add_layers(layers, &outside, map, &mut lowered);
        lowered
    }

    fn add_layers<'a>(
        &mut self,
        layers: &'a [document::Layer],
        around: &Total<'a>,
        map: &Place,
        lowered: &mut Vec<Layer>,
    ) {
        for own in layers {
            let place = map.named("layer", &own.name);
            let total = self.total(own, around, &place);
            if !matches!(&*own.mode, "" | "normal") {
                let message =
                    format!("a pack has no blend modes, so {:?} is drawn as normal", own.mode);
                let help =
                    "the layer's `mode` field has the name, for a game that blends it itself";
                self.problems
                    .push(Diagnostic::warning(Code::BlendMode, &place, message).help(help));
            }
            if own.kind != "group" {
                lowered.push(self.layer(own, &total, &place));
                continue;
            }
            let before = lowered.len();
            self.add_layers(&own.layers, &total, map, lowered);
            if lowered.len() == before && !own.properties.is_empty() {
                let message =
                    "the group has no layer to hand its properties to, so they are left out";
                self.problems.push(
                    Diagnostic::warning(Code::IgnoredData, &place, message)
                        .help("add a layer to it"),
                );
            }
        }
    }

    fn total<'a>(
        &mut self,
        own: &'a document::Layer,
        around: &Total<'a>,
        place: &Place,
    ) -> Total<'a> {
        let tint: [u8; 4] =
            color(&own.tintcolor, place, self.problems).unwrap_or(Color::WHITE).into();
        let [x, y] = if own.kind == "imagelayer" { [own.x as f32, own.y as f32] } else { [0.0; 2] };
        let parallax = Vec2::new(own.parallaxx.unwrap_or(1.0), own.parallaxy.unwrap_or(1.0));
        Total {
            offset: around.offset + Vec2::new(own.offsetx.unwrap_or(x), own.offsety.unwrap_or(y)),
            parallax: around.parallax * parallax,
            opacity: around.opacity * own.opacity.unwrap_or(1.0).clamp(0.0, 1.0),
            tint: std::array::from_fn(|at| around.tint[at] * f32::from(tint[at]) / 255.0),
            visible: around.visible && own.visible.unwrap_or(true),
            chain: around.chain.iter().copied().chain([own]).collect(),
        }
    }

    fn layer(&mut self, own: &document::Layer, total: &Total, place: &Place) -> Layer {
        let (grid, number) = (self.grid, self.layers.len());
        let factor = Vec2::ONE - total.parallax;
        let [r, g, b, a] = total.tint.map(|channel| (channel * 255.0).round() as u8);
        let cells = grid.cells.size.map(|count| count as u32);
        let mut layer = Layer {
            // Layers have had ids since Tiled 1.2.
            id: if own.id == 0 { format!("@{number}") } else { own.id.to_string() },
            visible: total.visible,
            opacity: total.opacity,
            tint: Color { r, g, b, a },
            lattice: grid.lattice(total.offset),
            tile_box: TileBox::Standing(grid.tile_box()),
            parallax: Parallax {
                factor,
                offset: Vec2::ZERO - factor * self.parallax_origin,
                ..Parallax::NONE
            },
            ..Layer::new(LayerDefId(number as u32), total.offset, grid.cell_size, cells)
        };
        self.add_fields(&mut layer, &total.chain, place);

        let mut def = LayerOutline {
            name: own.name.clone(),
            uid: own.id.cast_signed(),
            cell_size: grid.cell_size,
            parallax_factor: factor,
            ..LayerOutline::default()
        };
        match &*own.kind {
            "tilelayer" => def.content = Content::Tiles,
            "objectgroup" => {
                def.content = Content::Objects;
                self.add_objects(own, &mut layer, &mut def, place);
            }
            "imagelayer" => {
                def.content = Content::Image;
                layer.picture = self.picture(own, total.offset, place);
            }
            other => {
                let message = format!("its type {other:?} is unknown");
                self.problems.push(Diagnostic::error(Code::InvalidData, place, message));
            }
        }
        self.layers.push(def);
        layer
    }

    fn add_fields(&mut self, layer: &mut Layer, chain: &[&document::Layer], place: &Place) {
        let owners = chain
            .iter()
            .map(|own| Owner::new(&own.properties, self.file).of_class(&own.class, Usage::Layer));
        let groups: Vec<_> = chain[..chain.len() - 1].iter().map(|group| &*group.name).collect();
        let inside_out = || chain.iter().rev();
        let class = document::first_stated(inside_out().map(|own| &own.class));
        layer.fields = self.fields.fields_of(
            (class, Usage::Layer),
            &Vec::from_iter(owners),
            &|| place.clone(),
            self.problems,
        );
        let mode = document::first_stated(
            inside_out().map(|own| &own.mode).filter(|&mode| mode != "normal"),
        );
        for (name, text) in [("class", class), ("group", &groups.join("/")), ("mode", mode)] {
            if self.fields.has_room_for(text.len(), place, self.problems) {
                add_built_in_text(&mut layer.fields, name, text);
            }
        }
    }

    fn picture(&mut self, own: &document::Layer, offset: Vec2, place: &Place) -> Option<Picture> {
        let named =
            Named { path: &own.image, base64: &own.imagedata, transparent: &own.transparentcolor };
        if !own.image.is_empty() {
            self.inputs.add_picture(self.file.sibling(&own.image), self.library);
        }
        let image = self.library.image(self.file, named, place, self.problems);
        let (image, position) = (self.problems.ok(image)??, offset - self.grid.bounds.min());
        Some(Picture { repeat: [own.repeatx, own.repeaty], ..Picture::new(image, position) })
    }
}
