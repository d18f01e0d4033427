//! Draws the rooms, the player and the map.

use levelpack::{Camera, Error, Layer, Part, Placed, Stage};
use macroquad::prelude::*;
use painter::{BAR, Painter};

use crate::game::{Game, VIEW, wander};
use crate::progress::key;
use crate::rooms::Room;
use crate::world::{Entity, entities};

pub fn draw(painter: &mut Painter, game: &Game) -> Result<(), Error> {
    let camera = painter::look_at(game.camera, VIEW).at_time(game.seconds);
    for (room, layer) in Stage::new(&game.rooms).layers().filter(|(_, layer)| layer.is_visible()) {
        draw_layer(painter, game, room, layer, &room.pose().camera(&camera))?;
    }

    painter::caption(&format!("Coins: {}   {}", game.progress.coins.len(), game.caption));
    if game.shows_map && game.rooms[0].copy == 0 {
        draw_map(game);
    }
    Ok(())
}

fn draw_layer(
    painter: &mut Painter,
    game: &Game,
    room: &Room,
    layer: Layer,
    camera: &Camera,
) -> Result<(), Error> {
    let mut submit = |draw| painter.submit(&game.pack, room.pose().draw(draw));
    // Entities move and vanish, so they are drawn one by one.
    layer.draws(camera).filter(|draw| draw.part() != Part::Entities).try_for_each(&mut submit)?;
    for entity in layer.entities() {
        let is_taken = game.progress.coins.contains(&key((room.copy, entity.id())));
        if !is_taken && !matches!(Entity::from(entity), Entity::Player(_)) {
            let shift = wander(entity, game.seconds);
            entity.draws(camera).try_for_each(|draw| submit(draw.moved(shift)))?;
        }
    }
    if room.key() == game.rooms[0].key() && layer.name() == crate::world::layers::ENTITIES {
        for lift in game.lifts.iter().map(|lift| lift.rect) {
            draw_rectangle(lift.x, lift.y, lift.width, lift.height, DARKBROWN);
            draw_rectangle(lift.x, lift.y, lift.width, 1.0, BEIGE);
        }
        draw_player(painter, game)?;
    }
    Ok(())
}

/// The player is in no one level, so its picture comes from its definition.
fn draw_player(painter: &mut Painter, game: &Game) -> Result<(), Error> {
    let definitions = game.pack.definitions();
    let tile = definitions.entity(entities::Player::NAME).and_then(|player| player.tile());
    let Some(piece) = tile.and_then(|tile| definitions.sprite(tile)?.whole()) else {
        return Ok(());
    };
    let (source, feet) = (levelpack::Rect::from(piece.source), game.player.feet());
    let params = DrawTextureParams {
        source: Some(Rect::new(source.x, source.y, source.width, source.height)),
        flip_x: game.player.facing < 0.0,
        ..DrawTextureParams::default()
    };
    let texture = painter.texture(&game.pack, piece.texture)?;
    draw_texture_ex(&texture, feet.x - source.width / 2.0, feet.y - source.height, WHITE, params);
    Ok(())
}

/// The index has all that a map needs, with no level open.
fn draw_map(game: &Game) {
    let whole = game
        .index
        .levels()
        .map(|level| level.rect())
        .reduce(levelpack::Rect::union)
        .unwrap_or_default();
    let scale = 0.8 * (screen_width() / whole.width).min(screen_height() / whole.height);
    let on_screen = |point: levelpack::Vec2| {
        Vec2::from_array(((point - whole.center()) * scale).into())
            + vec2(screen_width(), screen_height()) / 2.0
    };
    draw_rectangle(0.0, BAR, screen_width(), screen_height(), Color::new(0.0, 0.0, 0.0, 0.8));
    for level in game.index.levels() {
        let (corner, size) = (on_screen(level.rect().min()), level.rect().size() * scale);
        draw_rectangle(corner.x + 1.0, corner.y + 1.0, size.x - 2.0, size.y - 2.0, DARKBLUE);
        draw_text(level.name(), corner.x + 6.0, corner.y + 18.0, 20.0, WHITE);
    }
    let coins = game
        .index
        .entities_of(entities::Coin::NAME)
        .filter(|coin| !game.progress.coins.contains(&key((0, coin.id))));
    for (point, radius, color) in
        coins.map(|coin| (coin.world_position(), 2.5, GOLD)).chain([(game.player.feet(), 5.0, RED)])
    {
        draw_circle(on_screen(point).x, on_screen(point).y, radius, color);
    }
}
