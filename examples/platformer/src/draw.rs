//! Hands the pack's batches to macroquad.

use std::collections::HashMap;

use levelpack::{
    Camera, Draw, Error, Filter, Layer, Level, MeshBuffer, Pack, Part, Stage, TextureId,
};
use macroquad::prelude::*;

use crate::game::{Game, VIEW, wander};
use crate::world::{Entity, entities};

/// macroquad takes at most 5,000 indices in one call.
const QUADS: usize = 800;

#[derive(Default)]
pub struct Painter {
    textures: HashMap<TextureId, Texture2D>,
}

impl Painter {
    pub fn forget(&mut self, changed: &[TextureId]) {
        self.textures.retain(|id, _| !changed.contains(id));
    }

    pub fn draw(&mut self, game: &Game) -> Result<(), Error> {
        let zoom = (screen_height() / VIEW.y).max(screen_width() / VIEW.x);
        let size = vec2(screen_width(), screen_height()) / zoom;
        set_camera(&Camera2D {
            target: vec2(game.camera.x, game.camera.y),
            zoom: 2.0 / size,
            ..Camera2D::default()
        });
        clear_background(BLACK);
        let camera = Camera::new(game.camera, size.to_array().into()).at_time(game.seconds);
        for (room, layer) in
            Stage::new(&game.rooms).layers().filter(|(_, layer)| layer.is_visible())
        {
            self.draw_layer(game, room, layer, &camera.relative_to(room.position()))?;
        }

        set_default_camera();
        let coins = game.index.entities_of(entities::Coin::NAME);
        let taken = coins.clone().filter(|coin| game.taken.contains(&coin.id)).count();
        draw_rectangle(0.0, 0.0, screen_width(), 36.0, Color::new(0.0, 0.0, 0.0, 0.6));
        draw_text(
            format!("{taken}/{} coins   {}", coins.count(), game.caption),
            12.0,
            25.0,
            24.0,
            WHITE,
        );
        if game.shows_map {
            draw_map(game);
        }
        Ok(())
    }

    fn draw_layer(
        &mut self,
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
                self.submit(&game.pack, part.moved(room.position()))?;
            }
        }
        for entity in layer.entities().filter(|entity| !game.taken.contains(&entity.id())) {
            if !matches!(Entity::from(entity), Entity::Player(_)) {
                let shift = room.position() + wander(entity, game.seconds);
                entity
                    .draws(camera)
                    .try_for_each(|draw| self.submit(&game.pack, draw.moved(shift)))?;
            }
        }
        if room.id() == game.rooms[0].id() && layer.name() == crate::world::layers::ENTITIES {
            self.draw_player(game)?;
        }
        Ok(())
    }

    /// The player is in no one level, so its picture comes from its definition.
    fn draw_player(&mut self, game: &Game) -> Result<(), Error> {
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
        let texture = self.texture(&game.pack, piece.texture)?;
        draw_texture_ex(
            &texture,
            feet.x - source.width / 2.0,
            feet.y - source.height,
            WHITE,
            params,
        );
        Ok(())
    }

    fn submit(&mut self, pack: &Pack, mut draw: Draw) -> Result<(), Error> {
        let texture = draw.texture().map(|id| self.texture(pack, id)).transpose()?;
        let quads = draw.quads().take(QUADS).count();
        let (mut vertices, mut indices) =
            (vec![levelpack::Vertex::default(); 4 * quads], vec![0; 6 * quads]);
        let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
        while mesh.append(&mut draw) > 0 {
            let convert = |&levelpack::Vertex { position, uv, color }| {
                Vertex::new(position.x, position.y, 0.0, uv.x, uv.y, <[u8; 4]>::from(color).into())
            };
            let vertices = mesh.vertices().iter().map(convert).collect();
            draw_mesh(&Mesh {
                vertices,
                indices: mesh.indices().to_vec(),
                texture: texture.clone(),
            });
            mesh.clear();
        }
        Ok(())
    }

    fn texture(&mut self, pack: &Pack, id: TextureId) -> Result<Texture2D, Error> {
        if let Some(uploaded) = self.textures.get(&id) {
            return Ok(uploaded.clone());
        }
        let texture = pack.texture(id)?;
        let ([width, height], pixels) =
            (texture.size(), texture.pixels().ok_or(Error::NoSuchTexture)?);
        let uploaded = Texture2D::from_rgba8(width as u16, height as u16, &pixels);
        uploaded.set_filter(if texture.filter() == Filter::Smooth {
            FilterMode::Linear
        } else {
            FilterMode::Nearest
        });
        Ok(self.textures.entry(id).or_insert(uploaded).clone())
    }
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
    draw_rectangle(0.0, 36.0, screen_width(), screen_height(), Color::new(0.0, 0.0, 0.0, 0.8));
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
