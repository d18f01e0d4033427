#![no_main]

levelpack_fuzz::front_end!(|input| [
    "world.ldtk",
    "level.ldtkl",
    "levelpack.toml",
    "image.aseprite"
]);
