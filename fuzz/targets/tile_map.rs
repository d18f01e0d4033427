#![no_main]

levelpack_fuzz::front_end!(|input| ["map.json", "levelpack.toml"]);
