//! Draws the rooms, the player and the map.

use levelpack::{Camera, Error, Layer, Level, Part, Stage};
use macroquad::prelude::*;
use painter::{BAR, Painter};

use crate::game::{Game, VIEW, wander};
use crate::world::{Entity, entities};

pub fn draw(painter: &mut Painter, game: &Game) -> Result<(), Error> {
    let camera = painter::look_at(game.camera, VIEW).at_time(game.seconds);
    for (room, layer) in Stage::new(&game.rooms).layers().filter(|(_, layer)| layer.is_visible()) {
        draw_layer(painter, game, room, layer, &camera.relative_to(room.position()))?;
    }

    let coins = game.index.entities_of(entities::Coin::NAME);
    let taken = coins.clone().filter(|coin| game.taken.contains(&coin.id)).count();
    painter::caption(&format!("{taken}/{} coins   {}", coins.count(), game.caption));
    if game.shows_map {
        draw_map(game);
    }
    Ok(())
}

fn draw_layer(
    painter: &mut Painter,
    game: &Game,
    room: &Level,
    layer: Layer,
    camera: &Camera,
) -> Result<(), Error> {
    let broken =
        game.broken.iter().filter(|(level, _)| *level == room.id() && layer.grid().is_some());
    let gone: Vec<u32> = broken.flat_map(|&(_, cell)| layer.quads_at(cell)).collect();
    // Entities move and vanish, so they are drawn one by one.
    for draw in layer.draws(camera).filter(|draw| draw.part() != Part::Entities) {
        for part in draw.retain(|quad| !gone.contains(&quad)) {
            painter.submit(&game.pack, part.moved(room.position()))?;
        }
    }
    for entity in layer.entities().filter(|entity| !game.taken.contains(&entity.id())) {
        if !matches!(Entity::from(entity), Entity::Player(_)) {
            let shift = room.position() + wander(entity, game.seconds);
            entity
                .draws(camera)
                .try_for_each(|draw| painter.submit(&game.pack, draw.moved(shift)))?;
        }
    }
    if room.id() == game.rooms[0].id() && layer.name() == crate::world::layers::ENTITIES {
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
    let coins =
        game.index.entities_of(entities::Coin::NAME).filter(|coin| !game.taken.contains(&coin.id));
    for (point, radius, color) in
        coins.map(|coin| (coin.world_position(), 2.5, GOLD)).chain([(game.player.feet(), 5.0, RED)])
    {
        draw_circle(on_screen(point).x, on_screen(point).y, radius, color);
    }
}
