#![no_main]

levelpack_fuzz::front_end!(|input| ["world.map.json", "catalog.json", "levelpack.toml"]);
