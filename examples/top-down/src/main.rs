//! A walk in a glade. Arrows move. Run `levelpack watch examples/top-down/maps/glade.tmx` beside it,
//! and it follows Tiled and Aseprite.

mod draw;
mod game;
mod hen;
mod hero;

use levelpack::reload::Reloader;
use macroquad::prelude::{get_frame_time, next_frame};
use painter::{Painter, window};

levelpack::include_levels!(glade);

#[macroquad::main(window)]
async fn main() -> Result<(), levelpack::Error> {
    let mut game = game::Game::new(glade::open()?)?;
    let mut painter = Painter::default();
    let mut reloader = Reloader::new(glade::WATCHED).checked_by(glade::check);
    loop {
        match reloader.poll(&mut game.pack) {
            Ok(Some(changes)) => {
                painter.forget(&changes.textures);
                game.level = game.pack.level_by_id(glade::levels::GLADE)?;
            }
            Ok(None) => {}
            // The game goes on with the pack that it has.
            Err(error) => eprintln!("{error}"),
        }
        game.update(get_frame_time().min(0.05));
        draw::draw(&mut painter, &game)?;
        next_frame().await;
    }
}
