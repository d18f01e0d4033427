//! The example world, with edits such as a designer would make.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bevy_levelpack::LevelPack;
use levelpack::{Id, Pack};
use levelpack_compiler::Compiler;
use serde_json::{Value, json};

pub const MEADOW_DOOR: Id = Id::of("79cb9e86-830c-41c2-8dcc-69292f45e678");
pub const VAULT_DOOR: Id = Id::of("d48dd9f3-5436-4c21-9c3e-cb54c5cefdd8");

static UNEDITED: LazyLock<Pack> = LazyLock::new(|| Project::default().compile());

pub fn example() -> LevelPack {
    LevelPack::new(UNEDITED.clone()).unwrap()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/world")
}

/// The files that differ from the example's.
#[derive(Clone, Default)]
pub struct Project(BTreeMap<String, Vec<u8>>);

impl Project {
    pub fn read(&self, file: &str) -> Vec<u8> {
        self.0.get(file).cloned().unwrap_or_else(|| fs::read(folder().join(file)).unwrap())
    }

    pub fn file(mut self, file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(file.to_owned(), bytes.into());
        self
    }

    pub fn replace(self, file: &str, old: &str, new: &str) -> Self {
        let text = String::from_utf8(self.read(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old:?}");
        self.file(file, text.replace(old, new))
    }

    /// Puts keys or tables at the top of levelpack.toml.
    pub fn settings(self, text: &str) -> Self {
        let all = [text.as_bytes(), b"\n", &self.read("levelpack.toml")].concat();
        self.file("levelpack.toml", all)
    }

    pub fn json(self, file: &str, edit: impl FnOnce(&mut Value)) -> Self {
        let mut json = serde_json::from_slice(&self.read(file)).unwrap();
        edit(&mut json);
        self.file(file, json.to_string())
    }

    /// Edits a layer of the Meadow.
    pub fn layer(self, name: &str, edit: impl FnOnce(&mut Value)) -> Self {
        self.json("world/Meadow.ldtkl", |level| edit(named(&mut level["layerInstances"], name)))
    }

    /// Edits the Meadow's first entity of a type.
    pub fn entity(self, name: &str, edit: impl FnOnce(&mut Value)) -> Self {
        self.layer("Entities", |layer| edit(named(&mut layer["entityInstances"], name)))
    }

    pub fn field(self, entity: &str, field: &str, value: Value) -> Self {
        self.entity(entity, |entity| named(&mut entity["fieldInstances"], field)["__value"] = value)
    }

    /// Gives a type of entity another field, with a value in the Meadow's first one.
    pub fn new_field(self, entity: &str, field: &str, kind: &str, value: Value) -> Self {
        let uid = 9000 + Id::of(field).to_bits() % 9000;
        let is_array = kind.starts_with("Array");
        let definition = json!({
            "identifier": field, "uid": uid, "__type": kind, "isArray": is_array, "canBeNull": true,
        });
        let instance =
            json!({"__identifier": field, "__type": kind, "__value": value, "defUid": uid});
        let push = |list: &mut Value, item| list.as_array_mut().unwrap().push(item);
        self.definition("entities", entity, |it| push(&mut it["fieldDefs"], definition))
            .entity(entity, |it| push(&mut it["fieldInstances"], instance))
    }

    pub fn definition(self, kind: &str, name: &str, edit: impl FnOnce(&mut Value)) -> Self {
        self.json("world.ldtk", |project| edit(named(&mut project["defs"][kind], name)))
    }

    pub fn compile(&self) -> Pack<'static> {
        let compiler = Compiler::new(folder().join("world.ldtk"));
        let edited = |compiler: Compiler, (file, bytes): (&String, &Vec<u8>)| {
            compiler.file(folder().join(file), bytes.clone())
        };
        self.0.iter().fold(compiler, edited).compile().unwrap().open().unwrap()
    }

    pub fn pack(&self) -> LevelPack {
        LevelPack::new(self.compile()).unwrap()
    }

    /// Writes the whole project into a folder.
    pub fn save(&self, to: &Path) {
        for subfolder in ["", "art", "world"] {
            fs::create_dir_all(to.join(subfolder)).unwrap();
            for entry in fs::read_dir(folder().join(subfolder)).unwrap().map(Result::unwrap) {
                if entry.path().is_file() {
                    fs::copy(entry.path(), to.join(subfolder).join(entry.file_name())).unwrap();
                }
            }
        }
        self.0.iter().for_each(|(file, bytes)| fs::write(to.join(file), bytes).unwrap());
    }
}

pub fn named<'a>(list: &'a mut Value, name: &str) -> &'a mut Value {
    let mut items = list.as_array_mut().unwrap().iter_mut();
    items.find(|item| item["__identifier"] == name || item["identifier"] == name).unwrap()
}
