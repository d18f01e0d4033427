//! Writes small LDtk projects. Levels and layers are numbered in the order that they are added.

use levelpack::Pack;
use serde_json::{Value, json};

use super::{Sandbox, coordinates_image};

pub const VALUES: [&str; 9] =
    ["wall", "platform", "water", "crate", "up", "down", "roof_left", "roof_right", "lava"];

pub struct Ldtk {
    pub json: Value,
}

/// Sets the keys of `extra` in `base`.
pub fn merged(mut base: Value, extra: Value) -> Value {
    base.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    base
}

pub fn push(list: &mut Value, item: Value) -> &mut Value {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.last_mut().unwrap()
}

pub fn field(name: &str, kind: &str, value: Value) -> Value {
    json!({"__identifier": name, "__type": kind, "__value": value})
}

pub fn field_def(name: &str, kind: &str, nullable: bool) -> Value {
    json!({"identifier": name, "__type": kind, "canBeNull": nullable})
}

impl Ldtk {
    /// Has one tileset: `Tiles`, uid 1, four by four tiles of 16 pixels in tiles.png.
    pub fn new() -> Self {
        let tileset = json!({
            "identifier": "Tiles", "uid": 1, "relPath": "tiles.png", "pxWid": 64, "pxHei": 64,
            "tileGridSize": 16, "spacing": 0, "padding": 0, "enumTags": [], "customData": [],
        });
        let json = json!({
            "jsonVersion": "1.5.3", "iid": "project", "dummyWorldIid": "world", "worldLayout": "Free",
            "defaultGridSize": 16, "bgColor": "#101010", "worlds": [], "levels": [],
            "defs": {"layers": [], "entities": [], "tilesets": [tileset], "enums": [], "levelFields": []},
        });
        Self { json }
    }

    /// One level, `Room`, with one layer, `Layer`.
    pub fn single(kind: &str, size: [i64; 2]) -> Self {
        Self::new().layer("Layer", kind, json!({})).level("Room", [0, 0], size)
    }

    /// One level of the IntGrid layer `Layer`, from rows of digits and dots.
    pub fn from_grid(rows: &[&str]) -> Self {
        Self::single("IntGrid", [rows[0].len() as i64 * 16, rows.len() as i64 * 16])
            .grid(0, 0, rows)
    }

    /// Adds a layer below the others. Every kind but IntGrid and Entities uses the tileset.
    pub fn layer(mut self, name: &str, kind: &str, extra: Value) -> Self {
        let values = VALUES.iter().zip(1..).map(|(name, value)| json!({"value": value, "identifier": name, "color": format!("#{value}0{value}0FF")}));
        let layers = &mut self.json["defs"]["layers"];
        let def = json!({
            "identifier": name, "uid": 10 + layers.as_array().unwrap().len(), "__type": kind, "gridSize": 16,
            "tilesetDefUid": matches!(kind, "Tiles" | "AutoLayer").then_some(1), "intGridValues": values.collect::<Vec<_>>(),
            "pxOffsetX": 0, "pxOffsetY": 0, "displayOpacity": 1,
        });
        push(layers, merged(def, extra));
        self
    }

    /// Adds a level, with an empty instance of each layer so far.
    pub fn level(mut self, name: &str, [x, y]: [i64; 2], [width, height]: [i64; 2]) -> Self {
        let layers = self.json["defs"]["layers"].as_array().unwrap().iter().map(|def| {
            let grid = def["gridSize"].as_u64().unwrap();
            let [columns, rows] = [width, height].map(|side| (side as u64).div_ceil(grid));
            let cells = if def["__type"] == "IntGrid" { columns * rows } else { 0 };
            json!({
                "__identifier": def["identifier"], "__type": def["__type"], "layerDefUid": def["uid"], "iid": "layer",
                "__cWid": columns, "__cHei": rows, "__gridSize": grid, "__opacity": def["displayOpacity"], "visible": true,
                "__pxTotalOffsetX": def["pxOffsetX"], "__pxTotalOffsetY": def["pxOffsetY"], "pxOffsetX": 0, "pxOffsetY": 0,
                "__tilesetDefUid": def["tilesetDefUid"], "intGridCsv": vec![0; cells as usize],
                "autoLayerTiles": [], "gridTiles": [], "entityInstances": [],
            })
        });
        let level = json!({
            "identifier": name, "iid": format!("{name}-id"), "uid": 100 + self.json["levels"].as_array().unwrap().len(),
            "worldX": x, "worldY": y, "worldDepth": 0, "pxWid": width, "pxHei": height, "__bgColor": "#000000",
            "fieldInstances": [], "layerInstances": layers.collect::<Vec<_>>(),
        });
        push(&mut self.json["levels"], level);
        self
    }

    /// Sets the value at a JSON pointer, adding its last key if need be.
    pub fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.json.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        self
    }

    pub fn instance(&mut self, level: usize, layer: usize) -> &mut Value {
        &mut self.json["levels"][level]["layerInstances"][layer]
    }

    pub fn grid(mut self, level: usize, layer: usize, rows: &[&str]) -> Self {
        let values = rows.concat().chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
        self.instance(level, layer)["intGridCsv"] = values;
        self
    }

    pub fn tile(self, layer: usize, px: [i64; 2], id: i64) -> Self {
        self.tile_with(0, layer, px, id, json!({}))
    }

    pub fn tile_with(
        mut self,
        level: usize,
        layer: usize,
        px: [i64; 2],
        id: i64,
        extra: Value,
    ) -> Self {
        let instance = self.instance(level, layer);
        let list = if instance["__type"] == "Tiles" { "gridTiles" } else { "autoLayerTiles" };
        push(
            &mut instance[list],
            merged(
                json!({"px": px, "src": [id % 4 * 16, id / 4 * 16], "f": 0, "t": id, "a": 1}),
                extra,
            ),
        );
        self
    }

    pub fn entity_def(mut self, name: &str, extra: Value) -> Self {
        let defs = &mut self.json["defs"]["entities"];
        let def = json!({
            "identifier": name, "uid": 50 + defs.as_array().unwrap().len(), "width": 16, "height": 16, "color": "#FF0000",
            "pivotX": 0, "pivotY": 0, "tileOpacity": 1, "renderMode": "Rectangle", "tileRenderMode": "Stretch", "fieldDefs": [],
        });
        push(defs, merged(def, extra));
        self
    }

    /// Adds an entity to the first entity layer, and its type if that is new.
    pub fn entity(
        mut self,
        level: usize,
        name: &str,
        id: &str,
        px: [i64; 2],
        extra: Value,
    ) -> Self {
        if !self.json["defs"]["entities"]
            .as_array()
            .unwrap()
            .iter()
            .any(|def| def["identifier"] == name)
        {
            self = self.entity_def(name, json!({}));
        }
        let layer = self.json["defs"]["layers"]
            .as_array()
            .unwrap()
            .iter()
            .position(|def| def["__type"] == "Entities");
        let entity = json!({"__identifier": name, "iid": id, "px": px, "fieldInstances": []});
        push(&mut self.instance(level, layer.unwrap())["entityInstances"], merged(entity, extra));
        self
    }

    /// Writes world.ldtk, and tiles.png unless it is there.
    pub fn save(&self, sandbox: &Sandbox) {
        if !sandbox.path("tiles.png").exists() {
            sandbox.write_image("tiles.png", &coordinates_image(64, 64));
        }
        sandbox.write("world.ldtk", serde_json::to_string_pretty(&self.json).unwrap());
    }

    /// The same, with each level in `world/<name>.ldtkl`.
    pub fn save_external(&self, sandbox: &Sandbox) {
        let mut project = Self { json: self.json.clone() };
        for level in project.json["levels"].as_array_mut().unwrap() {
            let path = format!("world/{}.ldtkl", level["identifier"].as_str().unwrap());
            sandbox.write(&path, level.to_string());
            (level["layerInstances"], level["externalRelPath"]) = (Value::Null, path.into());
        }
        project.save(sandbox);
    }

    /// A new sandbox with the project and these settings in it.
    pub fn sandbox(&self, settings: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        self.save(&sandbox);
        sandbox.write("levelpack.toml", settings);
        sandbox
    }

    #[track_caller]
    pub fn pack(&self, settings: &str) -> Pack<'static> {
        self.sandbox(settings).pack("world.ldtk")
    }

    #[track_caller]
    pub fn first_level(&self, settings: &str) -> levelpack::Level<'static> {
        self.pack(settings).first_level().unwrap()
    }

    #[track_caller]
    pub fn render(&self, settings: &str, options: &str) -> image::RgbaImage {
        let sandbox = self.sandbox(settings);
        sandbox.build("world.ldtk", "").ok();
        sandbox.render(options)
    }

    pub fn build(&self, settings: &str) -> super::Output {
        self.sandbox(settings).build("world.ldtk", "")
    }
}

/// The pixel of `coordinates_image` at (x, y).
pub fn texel(x: u8, y: u8) -> image::Rgba<u8> {
    [x, y, 200, 255].into()
}
