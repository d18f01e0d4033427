//! `levelpack render`: draws from the runtime's public API alone, so it shows what a game gets.

mod overlay;
mod raster;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use image::RgbaImage;
use levelpack::{Camera, Color, Layer, Level, Part, Rect, Stage, TextureData, TextureId, Vec2};

use crate::args::{Render, Shown};
use crate::{Failure, PackFile};
use raster::{Sampler, Target};

const MAX_PIXELS: u64 = 1 << 28;

pub(crate) fn render(file: &PackFile, options: &Render) -> Result<(), Failure> {
    let (mut levels, between) = pick_levels(file, options)?;
    if let Some(name) =
        options.layer.as_ref().filter(|name| levels.iter().all(|level| level.layer(name).is_none()))
    {
        return Err(Failure::in_file(file.path, format_args!("no layer is called {name:?}")));
    }
    // One level is drawn in its own pixels, and a world in the world's.
    let origin_of =
        |level: &Level| if options.world.is_some() { level.position() } else { Vec2::ZERO };
    let bounds =
        levels.iter().map(|level| Rect::at(origin_of(level), level.size())).reduce(Rect::union);
    let (camera, mut target) = set_up(bounds.unwrap_or_default(), options)?;
    if options.parts.contains(&Shown::Color) && options.layer.is_none() {
        target.clear(between);
    }

    let mut textures =
        Textures { file, assets: options.assets.as_deref(), loaded: BTreeMap::new() };
    levels.sort_by_key(Level::depth);
    for storey in levels.chunk_by(|a, b| a.depth() == b.depth()) {
        for (level, layer) in
            Stage::new(storey).layers().filter(|&(_, layer)| shows_layer(layer, options))
        {
            let (origin, view) = (origin_of(level), camera.relative_to(origin_of(level)));
            for draw in layer.draws(&view).filter(|draw| shows_part(draw.part(), options)) {
                let sampler = draw.texture().map(|id| textures.get(id)).transpose()?;
                let draw = draw.moved(origin);
                draw.quads().for_each(|quad| target.quad(draw.vertices(quad), sampler));
            }
            if options.parts.contains(&Shown::Shapes) {
                overlay::markers(&mut target, layer, &view, origin);
            }
        }
    }
    for level in levels.iter().filter(|_| options.collision) {
        overlay::collision(&mut target, level, origin_of(level), options.world.is_some());
    }
    let mut png = std::io::Cursor::new(Vec::new());
    let encoded = target.image.write_to(&mut png, image::ImageFormat::Png);
    encoded.map_err(|error| Failure::in_file(&options.output, error))?;
    levelpack_compiler::tool::write_png(&options.output, png.get_ref(), options.force)
        .map_err(Failure::from)
}

/// The levels to draw, and the colour between them.
fn pick_levels(file: &PackFile, options: &Render) -> Result<(Vec<Level<'static>>, Color), Failure> {
    let Some(name) = &options.world else {
        let level = match (&options.level, file.pack.levels().len()) {
            (Some(name), _) => file.level(name)?,
            (None, 0 | 1) => file.with_edits(file.pack.first_level())?,
            (None, levels) => {
                return Err(Failure::Usage(format!(
                    "the pack has {levels} levels; pass --level NAME or --world"
                )));
            }
        };
        return Ok((vec![level], Color::default()));
    };
    let index = file.check(file.pack.index())?;
    let world = name.as_ref().map_or(index.worlds().next(), |name| index.world(name));
    let world = world.ok_or_else(|| Failure::in_file(file.path, "there is no such world"))?;
    let all = world.levels().map(|level| level.depth());
    let usual = all.clone().find(|&depth| depth == 0).or(all.clone().next());
    if let Some(absent) = options.depth.iter().find(|&&wanted| all.clone().all(|own| own != wanted))
    {
        let known = BTreeSet::from_iter(all);
        return Err(Failure::in_file(
            file.path,
            format_args!("no level has depth {absent}; there are {known:?}"),
        ));
    }
    let depths = if options.depth.is_empty() { usual.as_slice() } else { &options.depth };
    let levels = world.levels().filter(|level| depths.contains(&level.depth()));
    let levels = levels.map(|level| file.level_by_id(level.id()));
    Ok((levels.collect::<Result<_, _>>()?, world.color()))
}

fn set_up(bounds: Rect, options: &Render) -> Result<(Camera, Target), Failure> {
    let fitted =
        [bounds.width, bounds.height].map(|side| ((side * options.zoom).ceil() as u32).max(1));
    let [width, height] = options.view.unwrap_or(fitted);
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let message = format!(
            "a picture of {width} by {height} is too large; pass --zoom, or --camera and --view"
        );
        return Err(Failure::Message(message));
    }
    let size = Vec2::new(width as f32, height as f32) * (1.0 / options.zoom);
    let center = options.camera.unwrap_or(bounds.min() + size * 0.5);
    let sin_cos = options.rotate.to_radians().sin_cos();
    let camera = Camera::new(center, size).rotated(sin_cos).at_time(options.time);
    let camera = if options.camera.is_some() { camera } else { camera.without_parallax() };
    Ok((camera, Target::new(RgbaImage::new(width, height), center, options.zoom, sin_cos)))
}

fn shows_layer(layer: Layer, options: &Render) -> bool {
    match &options.layer {
        Some(name) => layer.name() == name && layer.definition().is_some(),
        None => layer.is_visible() || options.parts.contains(&Shown::Hidden),
    }
}

fn shows_part(part: Part, options: &Render) -> bool {
    options.parts.contains(&match part {
        Part::Color => Shown::Color,
        Part::Image => Shown::Image,
        Part::Grid => Shown::Grids,
        Part::Entities => Shown::Entities,
        _ => Shown::Tiles,
    })
}

struct Textures<'a> {
    file: &'a PackFile<'a>,
    assets: Option<&'a Path>,
    loaded: BTreeMap<TextureId, Sampler>,
}

impl Textures<'_> {
    fn get(&mut self, id: TextureId) -> Result<&Sampler, Failure> {
        let vacant = match self.loaded.entry(id) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let texture = self.file.check(self.file.pack.texture(id))?;
        let ([width, height], pixels) = match texture.data() {
            TextureData::File(path) => {
                let path =
                    self.assets.or(self.file.path.parent()).unwrap_or(Path::new("")).join(path);
                levelpack_compiler::tool::read_image(&path).map_err(|error| {
                    Failure::Message(format!(
                        "{}; --assets names the project's folder",
                        error.summary()
                    ))
                })?
            }
            _ => (texture.size(), self.file.decode(&texture)?),
        };
        let image = RgbaImage::from_raw(width, height, pixels).expect("the size has been checked");
        Ok(vacant.insert(Sampler { image, filter: texture.filter() }))
    }
}
