#!/bin/sh
# Builds the game for browsers into target/web. Needs `rustup target add wasm32-unknown-unknown`.
set -eu
cd "$(dirname "$0")"
# The page's script supplies the functions that the linker finds undefined.
cargo rustc --release --target wasm32-unknown-unknown --target-dir target -- -C link-arg=--allow-undefined
miniquad=$(cargo metadata --format-version 1 | grep -o '"[^"]*/miniquad-[^"/]*/Cargo.toml"' | tr -d '"')
mkdir -p target/web
cp index.html "$(dirname "$miniquad")/js/gl.js" target/wasm32-unknown-unknown/release/platformer.wasm target/web
echo "serve $PWD/target/web, for example with: python3 -m http.server -d $PWD/target/web"
