//! Draws a map that is used as an image, as the editor does for a tileset of "metatiles".

use std::collections::hash_map::Entry;

use levelpack::{Affine, Color, Orientation, Rect, Vec2};
use rustc_hash::FxHashMap;

use super::library::Library;
use super::world::Member;
use super::{document, link, lower};
use crate::diagnostic::{Code, Diagnostic, Place, Problems};
use crate::files::SourcePath;
use crate::images::Bitmap;
use crate::images::blend::{over, scale};
use crate::limits::{self, Limit};
use crate::model::{Art, Definitions, ImageSource, Layer, Level, Picture, TileNumber};

const PAINTED_PIXELS: Limit = Limit::new(
    1 << 30,
    "pixels to paint for a map that is used as an image",
    "export the map as an image, and use that",
);

impl Library<'_> {
    pub(super) fn draw_map(
        &self,
        path: &SourcePath,
        bytes: &[u8],
        named_at: &Place,
        problems: &mut Problems,
    ) -> Result<Bitmap, Diagnostic> {
        let (library, member) = (self.for_image(path, named_at)?, Member::loose(path.clone()));
        let place = Place::file(path);
        let open = lower::open(document::parse(bytes, &place)?, &member, &library)?;
        let map = lower::map(open, None, &member, &library, problems);
        let (map, level) = map.filter(|_| !problems.has_errors()).ok_or_else(|| {
            Diagnostic::error(
                Code::UnreadableFile,
                named_at,
                format_args!("map {path} cannot be drawn as an image"),
            )
            .help("mend that map first")
        })?;
        let (definitions, placements) = link::link(&[&map], &self.types)?;
        let level = placements[0].apply(level);
        let mut painter = Painter {
            library: &library,
            definitions: &definitions,
            images: FxHashMap::default(),
            canvas: Bitmap::default(),
            corner: Vec2::ZERO,
            painted: 0,
            place,
            problems,
        };
        painter.level(&level)?;
        Ok(painter.canvas)
    }
}

struct Painter<'a> {
    library: &'a Library<'a>,
    definitions: &'a Definitions,
    /// `None` for one that has been reported.
    images: FxHashMap<&'a ImageSource, Option<Bitmap>>,
    canvas: Bitmap,
    /// Where the canvas starts, in level pixels.
    corner: Vec2,
    painted: u64,
    place: Place,
    problems: &'a mut Problems,
}

/// Where and how a picture is drawn.
struct Stamp {
    rect: Rect,
    orientation: Orientation,
    transform: Option<Affine>,
    tint: [u8; 4],
}

impl<'a> Painter<'a> {
    fn level(&mut self, level: &'a Level) -> Result<(), Diagnostic> {
        let bounds = self.bounds(level);
        let size = [bounds.width, bounds.height].map(|side| (side as u32).max(1));
        limits::IMAGE_SIDE.check(size[0].max(size[1]).into(), &self.place)?;
        self.library.spend_on_drawing(size, &self.place)?;
        (self.canvas, self.corner) = (Bitmap::blank(size), bounds.min());
        self.canvas.pixels.fill(level.head.color.into());
        level.layers.iter().filter(|layer| layer.visible).try_for_each(|own| self.layer(own))
    }

    /// The map, grown to hold its tile layers at their offsets and its image layers.
    fn bounds(&mut self, level: &'a Level) -> Rect {
        let map = Rect::at(Vec2::ZERO, level.head.rect.size());
        let mut bounds = map;
        for layer in &level.layers {
            if self.definitions.layer(layer.definition).kind == levelpack::LayerKind::Tiles {
                bounds = bounds.union(map.moved(layer.offset));
            } else if let Some(rect) = layer.picture.as_ref().and_then(|own| self.rect_of(own)) {
                bounds = bounds.union(rect);
            }
        }
        let (min, max) = (bounds.min(), bounds.max());
        Rect::around([
            Vec2::new(min.x.floor(), min.y.floor()),
            Vec2::new(max.x.ceil(), max.y.ceil()),
        ])
    }

    fn rect_of(&mut self, picture: &'a Picture) -> Option<Rect> {
        let size = self.load(&picture.image)?;
        Some(Rect::at(picture.position, size))
    }

    fn layer(&mut self, layer: &'a Layer) -> Result<(), Diagnostic> {
        let tint = |opacity: f32| {
            let alpha = f32::from(layer.tint.a) * layer.opacity * opacity;
            Color { a: (alpha + 0.5) as u8, ..layer.tint }.into()
        };
        for tile in layer.tiles.iter() {
            let style = &layer.styles[usize::from(tile.style)];
            let (rect, transform) =
                (style.rect.moved(tile.position), style.transform(tile.position));
            self.tile(
                tile.number,
                Stamp { rect, orientation: style.orientation, transform, tint: tint(1.0) },
            )?;
        }
        for entity in layer.entities.iter().filter(|entity| entity.visible) {
            if let Some(Art::Tile(number)) = entity.art {
                let (rect, orientation) = (entity.art_rect(), entity.art_orientation);
                let (transform, tint) = (entity.transform(), tint(entity.opacity));
                self.tile(number, Stamp { rect, orientation, transform, tint })?;
            }
        }
        layer.picture.as_ref().map_or(Ok(()), |picture| self.picture(picture, tint(1.0)))
    }

    fn tile(&mut self, number: TileNumber, stamp: Stamp) -> Result<(), Diagnostic> {
        let (tileset, id) = self.definitions.tile(number);
        match self.definitions.tileset(tileset).picture(id) {
            Some((image, part)) if self.load(image).is_some() => {
                self.paint(image, part.into(), &stamp)
            }
            _ => Ok(()),
        }
    }

    fn picture(&mut self, picture: &'a Picture, tint: [u8; 4]) -> Result<(), Diagnostic> {
        let Some(first) = self.rect_of(picture) else { return Ok(()) };
        let (from, size) = (self.corner - first.min(), first.size());
        let copies = |axis: usize, from: f32, side: f32| match picture.repeat[axis] {
            true => {
                (from / side).floor() as i32
                    ..=((from + self.canvas.size[axis] as f32) / side) as i32
            }
            false => 0..=0,
        };
        let (columns, rows) = (copies(0, from.x, size.x), copies(1, from.y, size.y));
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let rect = first.moved(Vec2::new(x as f32, y as f32) * size);
            let stamp = Stamp { rect, orientation: Orientation::default(), transform: None, tint };
            self.paint(&picture.image, Rect::at(Vec2::ZERO, size), &stamp)?;
        }
        Ok(())
    }

    /// Decodes an image the first time that it is asked for, and gives its size.
    fn load(&mut self, image: &'a ImageSource) -> Option<Vec2> {
        let bitmap = match self.images.entry(image) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                vacant.insert(self.problems.ok(decode(image, self.library, &self.place)))
            }
        };
        Some(bitmap.as_ref()?.size.map(|side| side as f32).into())
    }

    /// Each pixel whose centre is covered takes the nearest pixel of `part` of a loaded image.
    fn paint(&mut self, image: &ImageSource, part: Rect, stamp: &Stamp) -> Result<(), Diagnostic> {
        let Some(Some(image)) = self.images.get(image) else { return Ok(()) };
        let on_canvas = |point| stamp.transform.map_or(point, |own| own.apply(point)) - self.corner;
        let corners = stamp.rect.corners().map(on_canvas);
        let (reach, [width, height]) = (Rect::around(corners), self.canvas.size);
        let columns = reach.x as u32..width.min(reach.max().x.ceil() as u32);
        let rows = reach.y as u32..height.min(reach.max().y.ceil() as u32);
        self.painted += (columns.len() * rows.len()) as u64;
        PAINTED_PIXELS.check(self.painted, &self.place)?;

        let (across, down) = (corners[1] - corners[0], corners[3] - corners[0]);
        let cross = |a: Vec2, b: Vec2| a.x * b.y - a.y * b.x;
        let area = cross(across, down);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            // Just short of the centre, so that a picture at half a pixel lands as in the editor.
            let point = Vec2::new(x as f32, y as f32) - corners[0] + Vec2::ONE * 0.499;
            let within = Vec2::new(cross(point, down) / area, cross(across, point) / area);
            let source = part.min() + stamp.orientation.source_point(within) * part.size();
            let [u, v] = [source.x as u32, source.y as u32];
            if Rect::new(0.0, 0.0, 1.0, 1.0).contains(within)
                && u < image.size[0]
                && v < image.size[1]
            {
                let pixel = image.pixels[(v * image.size[0] + u) as usize];
                let under = &mut self.canvas.pixels[(y * width + x) as usize];
                *under = over(*under, std::array::from_fn(|at| scale(pixel[at], stamp.tint[at])));
            }
        }
        Ok(())
    }
}

fn decode(image: &ImageSource, library: &Library, place: &Place) -> Result<Bitmap, Diagnostic> {
    let (path, color_key) = match image {
        ImageSource::Made { size, pixels } => {
            return Ok(Bitmap { size: size.map(u32::from), pixels: pixels.as_chunks().0.to_vec() });
        }
        ImageSource::File { path, color_key } => (path, color_key),
    };
    let unusable = |why: crate::files::Unreadable| {
        let allowed = library.context.settings.allow_missing;
        why.unless_allowed(allowed, place, format_args!("image {path}"), "nothing is drawn for it")
    };
    let file = library.context.images.open(path).map_err(unusable)?;
    library.spend_on_drawing(file.size.map(u32::from), place)?;
    let mut bitmap = file.decode().map_err(unusable)?;
    if let Some(color) = *color_key {
        bitmap.clear_color(color);
    }
    Ok(bitmap)
}
