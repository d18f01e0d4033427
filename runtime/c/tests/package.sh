#!/usr/bin/env bash
# Installs the package, and builds and runs programs against it outside the checkout. Written for Linux.
set -euo pipefail
root=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
fail() { echo "error: $1" >&2 && exit 1; }

cmake -S "$root/runtime/c" -B package -DLEVELPACK_PROFILE=dev -DLEVELPACK_TARGET_DIR="$root/target" --log-level=WARNING
cmake --build package
cmake --install package --prefix first >/dev/null
mv first prefix

mkdir 'my game'
cp -r "$root/examples/world" 'my game/world'
mkdir 'my game/sdl'
cp "$root"/examples/sdl/{*.[ch],CMakeLists.txt} 'my game/sdl'
cp -r "$root/examples/top-down/maps" 'my game/sdl/maps'
echo 'levelpack_compile(game maps OPTIONS --compress)' >>'my game/sdl/CMakeLists.txt'
level='my game/world/world/Meadow.ldtkl'

for generator in Ninja 'Unix Makefiles'; do
    rm -rf build
    cmake -S 'my game/sdl' -B build -G "$generator" -DCMAKE_PREFIX_PATH="$work/prefix" \
        -DCMAKE_C_FLAGS='-Wall -Wextra -Wpedantic -Werror' --log-level=WARNING
    cmake --build build
    ls build/maps/*.lpk build/maps.h
    [[ $(cmake --build build) != *Compiling* ]] || fail "$generator compiles levels that have not changed"
    # Saves the level with a new title.
    python3 - "$level" "$generator" <<'PYTHON'
import json, sys
level = json.load(open(sys.argv[1]))
next(own for own in level["fieldInstances"] if own["__identifier"] == "title")["__value"] = sys.argv[2]
json.dump(level, open(sys.argv[1], "w"))
PYTHON
    [[ $(cmake --build build) != *Building* ]] || fail "$generator compiles C after a level is saved"
    [[ $(prefix/bin/levelpack dump build/world.lpk) == *"$generator"* ]] || fail "$generator missed a saved level"
done

# SDL quits on the signal, so a game that has run until then has status 0.
SDL_VIDEODRIVER=dummy timeout --kill-after=20 --preserve-status 2 build/game build/world.lpk

export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig
echo '#include <levelpack.h>
int main() { lp_pack *pack; return lp_pack_map("build/world.lpk", &pack) || lp_pack_verify(pack); }' >main.cpp
c++ -std=c++17 main.cpp $(pkg-config --cflags --libs levelpack) -o shared
LD_LIBRARY_PATH=prefix/lib ./shared

LUA_PATH='prefix/share/levelpack/lua/?.lua' LUA_CPATH='prefix/lib/?.so' \
    luajit "$root/runtime/c/tests/module.lua" build/world.lpk

# LÖVE prints an error and keeps running.
mkdir love
cp "$root"/examples/love/*.lua prefix/share/levelpack/lua/* prefix/lib/liblevelpack_c.so build/world.lpk love
printed=$(xvfb-run -a timeout --kill-after=20 --preserve-status 4 love love)
[ -z "$printed" ] || fail "$printed"

rm prefix/lib/liblevelpack_c.so
c++ -std=c++17 main.cpp $(pkg-config --static --cflags --libs levelpack) -o static
./static
