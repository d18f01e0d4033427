#![no_main]

levelpack_fuzz::front_end!(|input| [
    if input.starts_with(b"<") { "map.tmx" } else { "map.json" },
    "set.tsx",
    "object.tx",
    "levelpack.toml",
    "room.tmx"
]);
