//! A small platformer whose world can be dug and built in. README.md lists the keys.
//! Run `levelpack watch examples/world` beside it, and it follows the editor.

mod draw;
mod game;
mod player;
mod progress;
mod rooms;

use levelpack::reload::Reloader;
use macroquad::prelude::*;
use painter::{Painter, window};

levelpack::include_levels!(world);

#[macroquad::main(window)]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = game::Game::new(world::open()?)?;
    let mut painter = Painter::default();
    let mut reloader = Reloader::new(world::WATCHED).checked_by(world::check);
    loop {
        match reloader.poll(&mut game.pack) {
            Ok(Some(changes)) => {
                painter.forget(&changes.textures);
                game.reopen()?;
            }
            Ok(None) => {}
            // The game goes on with the pack that it has.
            Err(error) => eprintln!("{error}"),
        }
        game.update(get_frame_time().min(0.05))?;
        draw::draw(&mut painter, &game)?;
        next_frame().await;
    }
}
