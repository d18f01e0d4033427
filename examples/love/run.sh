#!/bin/sh
# Builds the library and the pack, puts them in one folder with the game, and plays it.
set -eu
cd "$(dirname "$0")/../.."
profile=${LEVELPACK_PROFILE:-release}
built=${CARGO_TARGET_DIR:-target}/$(echo "$profile" | sed 's/^dev$/debug/')
game=target/love

cargo build --locked --profile "$profile" -p levelpack-cli -p levelpack-c
"$built/levelpack" build examples/world/world.ldtk -o "$game/world.lpk"
cp examples/love/*.lua runtime/c/lua/*.lua runtime/c/include/levelpack.h "$game"
for library in liblevelpack_c.so liblevelpack_c.dylib levelpack_c.dll; do
    [ ! -e "$built/$library" ] || cp -f "$built/$library" "$game"
done
exec love "$game"
