//! The GridVania sample, and worlds of many times its size in each format.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};
use tempfile::TempDir;

const SHEET: &str = "atlas/SunnyLand_by_Ansimuz-extended.png";
/// The sheet is 23 by 21 tiles of 16 pixels.
const SHEET_TILES: u32 = 483;
const SAMPLE_LEVELS: usize = 21;

pub struct Inputs {
    pub corpus: PathBuf,
    scratch: TempDir,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

/// Whether each cell is rock, row by row: noise, smoothed into caves.
pub fn caves(width: usize, height: usize, seed: u64) -> Vec<bool> {
    let mut random = Rng::with_seed(seed);
    let noise: Vec<bool> = (0..width * height).map(|_| random.f32() < 0.48).collect();
    (0..4).fold(noise, |cells, _| {
        let is_rock = |x: usize, y: usize| x >= width || y >= height || cells[y * width + x];
        let around = |at: usize| {
            (0..9)
                .filter(|step| {
                    is_rock(
                        (at % width + step % 3).wrapping_sub(1),
                        (at / width + step / 3).wrapping_sub(1),
                    )
                })
                .count()
        };
        (0..cells.len()).map(|at| around(at) >= 5).collect()
    })
}

impl Inputs {
    pub fn new() -> Option<Self> {
        let corpus = repository().parent()?.join("shared/corpus");
        let scratch = TempDir::with_prefix_in("scoreboard-", env!("CARGO_TARGET_TMPDIR")).unwrap();
        corpus.is_dir().then_some(Self { corpus, scratch })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Makes a folder with the sheet in it, once, and returns the path of its `main` file.
    fn folder(&self, name: &str, main: &str, fill: impl FnOnce(&Path)) -> PathBuf {
        let folder = self.path(name);
        if !folder.exists() {
            write(
                folder.join(SHEET),
                fs::read(self.corpus.join("ldtk/samples").join(SHEET)).unwrap(),
            );
            fill(&folder);
        }
        folder.join(main)
    }

    /// The sample itself for 1. Otherwise that many copies side by side, each with a tenth of its
    /// tiles and a fiftieth of its cells changed. `Collisions` is solid.
    pub fn ldtk(&self, times: usize, external: bool) -> PathBuf {
        self.folder(&format!("ldtk-{times}-{external}"), "world.ldtk", |folder| {
            write(folder.join("levelpack.toml"), "[collision.Collisions]");
            let text =
                fs::read_to_string(self.corpus.join("ldtk/samples/WorldMap_GridVania_layout.ldtk"))
                    .unwrap();
            if times == 1 && !external {
                return write(folder.join("world.ldtk"), text);
            }
            let mut project: Value = serde_json::from_str(&text).unwrap();
            let levels = std::mem::replace(&mut project["levels"], "LEVELS".into());
            project["externalLevels"] = external.into();
            let frame = project.to_string();
            let (head, tail) = frame.split_once("\"LEVELS\"").unwrap();
            let mut out = BufWriter::new(File::create(folder.join("world.ldtk")).unwrap());
            write!(out, "{head}").unwrap();
            let copies = (0..times)
                .flat_map(|copy| levels.as_array().unwrap().iter().map(move |level| (copy, level)));
            for (number, (copy, level)) in copies.enumerate() {
                let mut level = level.clone();
                if copy > 0 {
                    vary(&mut level, copy, &mut Rng::with_seed(number as u64));
                }
                if external {
                    let path = format!("world/{}.ldtkl", level["identifier"].as_str().unwrap());
                    write(folder.join(&path), level.to_string());
                    (level["layerInstances"], level["externalRelPath"]) =
                        (Value::Null, path.into());
                }
                write!(out, "{}{level}", if number == 0 { '[' } else { ',' }).unwrap();
            }
            write!(out, "]{tail}").unwrap();
        })
    }

    /// A folder of maps that share a tileset. Each has `layers` tile layers and a few objects.
    pub fn tiled(&self, maps: usize, [width, height]: [usize; 2], layers: u64) -> PathBuf {
        self.folder(&format!("tiled-{maps}-{width}-{layers}"), "", |folder| {
            write(folder.join("levelpack.toml"), "[collision.Layer0]");
            let image = format!(r#"<image source="{SHEET}" width="368" height="336"/>"#);
            write(folder.join("sheet.tsx"), format!(r#"<tileset name="Sheet" tilewidth="16" tileheight="16" tilecount="{SHEET_TILES}" columns="23">{image}</tileset>"#));
            for map in 0..maps as u64 {
                let (mut random, size) = (Rng::with_seed(map), format!(r#"width="{width}" height="{height}""#));
                let mut text = format!(r#"<map version="1.10" orientation="orthogonal" renderorder="right-down" {size} tilewidth="16" tileheight="16" infinite="0"><tileset firstgid="1" source="sheet.tsx"/>"#);
                for layer in 0..layers {
                    let cells = caves(width, height, map * layers + layer);
                    let ids: Vec<_> = cells.iter().map(|&is_rock| if is_rock { random.u32(1..=SHEET_TILES) } else { 0 }.to_string()).collect();
                    let rows: Vec<_> = ids.chunks(width).map(|row| row.join(",")).collect();
                    text += &format!("\n<layer id=\"{}\" name=\"Layer{layer}\" {size}><data encoding=\"csv\">\n{}\n</data></layer>", layer + 1, rows.join(",\n"));
                }
                let object = |id: usize| format!(r#"<object id="{id}" type="Coin" x="{}" y="32" width="16" height="16"/>"#, id * 48);
                let objects: String = (1..5).map(object).collect();
                write(folder.join(format!("map{map}.tmx")), format!("{text}\n<objectgroup id=\"99\" name=\"Things\">{objects}</objectgroup></map>"));
            }
        })
    }

    /// About as many tiles as `times` samples, in rooms that touch.
    pub fn tiled_world(&self, times: usize) -> PathBuf {
        self.tiled(SAMPLE_LEVELS * times, [44, 28], 2)
    }

    pub fn studio(&self, times: usize) -> PathBuf {
        self.folder(&format!("studio-{times}"), "world.map.json", |folder| {
            let room = |number: usize| {
                let layer = |seed: usize| {
                    let filled = caves(44, 28, seed as u64).into_iter().enumerate().filter(|&(_, is_rock)| is_rock);
                    filled.map(|(at, _)| json!({"x": at % 44, "y": at / 44, "shape": 0, "material": "terrain"})).collect::<Vec<_>>()
                };
                let spawn = json!({"id": format!("spawn{number}"), "definition": "Spawn", "x": 3, "y": 3});
                json!({
                    "id": format!("room{number}"), "name": format!("Room {number}"), "x": number % 30 * 44, "y": number / 30 * 28,
                    "width": 44, "height": 28, "foreground": layer(2 * number), "background": layer(2 * number + 1), "objects": [spawn],
                })
            };
            let rooms: Vec<_> = (0..SAMPLE_LEVELS * times).map(room).collect();
            write(folder.join("world.map.json"), json!({"formatVersion": 2, "tileSize": 16, "layerGroups": [], "rooms": rooms}).to_string());
        })
    }

    /// One square map with ground everywhere, and an object on each rock.
    pub fn tile_map(&self, side: usize) -> PathBuf {
        self.folder(&format!("tile-map-{side}"), "map.json", |folder| {
            write(folder.join("levelpack.toml"), format!("[tile_map]\nitem_sheet = {SHEET:?}\nfirst_item = 1"));
            let (rocks, mut random) = (caves(side, side, 5), Rng::with_seed(5));
            let mut grid = |value: &dyn Fn(bool, u32) -> u32| rocks.iter().map(|&is_rock| value(is_rock, random.u32(1..=SHEET_TILES))).collect::<Vec<_>>();
            let grids = json!({
                "ground": grid(&|_, item| item), "objects": grid(&|is_rock, item| item * u32::from(is_rock)),
                "marks": grid(&|is_rock, _| is_rock.into()), "walkable": grid(&|is_rock, _| (!is_rock).into()),
            });
            let map = json!({"format": "tile-map", "version": 4, "name": "map", "tileSize": 16, "size": {"width": side, "height": side}, "grids": grids});
            write(folder.join("map.json"), map.to_string());
        })
    }
}

/// Makes part of a level into that of another copy of the world.
fn vary(value: &mut Value, copy: usize, random: &mut Rng) {
    let Value::Object(members) = value else {
        return value
            .as_array_mut()
            .into_iter()
            .flatten()
            .for_each(|element| vary(element, copy, random));
    };
    for (key, value) in members {
        match (&**key, &*value) {
            ("iid" | "entityIid" | "levelIid" | "layerIid", Value::String(id)) => {
                *value = format!("{copy:04x}{}", &id[4..]).into()
            }
            ("identifier", Value::String(name)) => *value = format!("{name}_{copy}").into(),
            ("worldX", Value::Number(x)) => {
                *value = (x.as_i64().unwrap() + copy as i64 % 10 * 8192).into()
            }
            ("worldY", Value::Number(y)) => {
                *value = (y.as_i64().unwrap() + copy as i64 / 10 * 8192).into()
            }
            ("t", _) if random.u8(..10) == 0 => *value = random.u32(..SHEET_TILES).into(),
            ("intGridCsv", _) => value
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .filter(|_| random.u8(..50) == 0)
                .for_each(|cell| *cell = u8::from(*cell == 0).into()),
            _ => vary(value, copy, random),
        }
    }
}
