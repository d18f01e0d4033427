//! Maps a pack and prints from it, with no window.
//!
//!     cargo run -- build examples/world
//!     cargo run --example list_levels -- examples/world/world.lpk

use levelpack::Pack;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a pack")?;
    let pack = Pack::map(path)?;
    let index = pack.index()?;
    for summary in index.levels() {
        let level = pack.level_by_id(summary.id())?;
        let tiles: usize = level.layers().map(|layer| layer.tiles().count()).sum();
        println!("{}: {tiles} tiles and {} entities", level.name(), level.entities().len());
        for (side, neighbour) in summary.neighbours() {
            println!("  {side:?}: {}", neighbour.name());
        }
    }
    Ok(())
}
