//! `levelpack inspect`: a summary for people.

use std::collections::BTreeMap;
use std::io::Write;

use levelpack::format::sections;
use levelpack::{Filter, Rect, Segment, TextureData};
use levelpack_compiler::Printable;

use crate::{Failure, PackFile, count};

pub(crate) fn inspect(file: &PackFile, out: &mut impl Write) -> Result<(), Failure> {
    let (pack, index) = (&file.pack, file.check(file.pack.index())?);
    let (levels, bytes) =
        (count(pack.levels().len(), "level"), count(pack.as_bytes().len(), "byte"));
    let version = pack.directory().header.version;
    writeln!(out, "{}: format {version}, {levels}, {bytes}", Printable(file.path.display()))?;

    let width =
        index.levels().map(|level| level.name().chars().count()).max().unwrap_or(0).clamp(5, 40);
    for world in index.worlds() {
        writeln!(out, "\nworld {} ({:?})", Printable(world.name()), world.layout())?;
        writeln!(
            out,
            "  {:width$} {:>15} {:>11} {:>6} {:>8} {:>8} {:>6}",
            "level", "position", "size", "layers", "tiles", "entities", "shapes"
        )?;
        for summary in world.levels() {
            let level = file.check(pack.level_by_id(summary.id()))?;
            let Rect { x, y, width: across, height } = level.rect();
            let (name, position, size) =
                (Printable(level.name()), format!("{x},{y}"), format!("{across}x{height}"));
            let (layers, entities) = (level.layers().len(), level.entities().len());
            let tiles: usize = level.layers().map(|layer| layer.tiles().count()).sum();
            let shapes: usize = level
                .collision()
                .groups()
                .map(|group| group.rects().count() + group.polygons().count())
                .sum();
            writeln!(
                out,
                "  {name:width$} {position:>15} {size:>11} {layers:>6} {tiles:>8} {entities:>8} {shapes:>6}"
            )?;
        }
    }

    writeln!(out, "\n{}", count(pack.textures().len(), "texture"))?;
    for id in pack.textures() {
        let texture = file.check(pack.texture(id))?;
        let ([width, height], is_smooth) = (texture.size(), texture.filter() == Filter::Smooth);
        let place = if let TextureData::File(path) = texture.data() { path } else { "embedded" };
        let filter = if is_smooth { "smooth" } else { "nearest" };
        writeln!(out, "  {}: {width}x{height}, {filter}, {}", id.0, Printable(place))?;
    }
    print_sizes(file, out)
}

fn print_sizes(file: &PackFile, out: &mut impl Write) -> Result<(), Failure> {
    let directory = file.pack.directory();
    let (mut stored, mut by_section) = (BTreeMap::<_, u64>::new(), BTreeMap::<_, u64>::new());
    for segment in directory.segments() {
        let kind = match segment {
            Segment::Definitions => "definitions",
            Segment::Index => "index",
            Segment::Level(_) => "levels",
            _ => "textures",
        };
        *stored.entry(kind).or_default() +=
            u64::from(file.check(directory.entry(segment))?.stored_len);
        file.check(file.pack.with_segment(segment, |bytes| {
            for section in sections(bytes).unwrap_or_default() {
                *by_section.entry((kind, describe(&section.tag))).or_default() +=
                    u64::from(section.len);
            }
        }))?;
    }
    let is_compressed = file.check(directory.entry(Segment::Definitions))?.inflated_len > 0;
    writeln!(out, "\nbytes{}", if is_compressed { " (sections before compression)" } else { "" })?;
    let rest = directory.header.pack_len.saturating_sub(stored.values().sum());
    writeln!(out, "  {:<20} {rest:>12}", "directory")?;
    for (kind, bytes) in stored {
        writeln!(out, "  {kind:<20} {bytes:>12}")?;
        for ((_, section), bytes) in by_section.iter().filter(|((owner, _), _)| *owner == kind) {
            writeln!(out, "    {section:<18} {bytes:>12}")?;
        }
    }
    Ok(())
}

fn describe(tag: &[u8; 4]) -> &'static str {
    match tag {
        b"TEXT" => "text",
        b"FLDS" => "fields",
        b"DEFS" | b"CLSS" => "types",
        b"SHET" => "sprites",
        b"TSET" => "tilesets",
        b"INDX" | b"OPEN" => "summaries",
        b"LEVL" => "layers and grids",
        b"ENTS" | b"INST" => "entities",
        b"ATLS" => "tile pictures",
        b"LIKE" => "sample of a level",
        b"TILE" => "tiles",
        b"DRAW" | b"SPRT" | b"FEET" => "quads",
        b"COLL" | b"SHAP" | b"OWNS" => "collision",
        b"CRUL" | b"CCTX" => "collision for edits",
        b"RULE" | b"SEED" | b"MASK" | b"TERR" => "auto-tiling rules",
        b"BUCK" => "spatial index",
        b"PAGE" | b"PIXL" => "pixels",
        _ => "unknown",
    }
}
