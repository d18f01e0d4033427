//! Hands a pack's draw calls to macroquad. Both example games draw through it.

use std::collections::HashMap;

use levelpack::{Camera, Draw, Error, Filter, MeshBuffer, Pack, TextureId};
use macroquad::prelude::*;

/// macroquad takes at most 5,000 indices in one call.
const QUADS: usize = 800;
/// The height of the bar that [`caption`] draws.
pub const BAR: f32 = 36.0;

pub fn window() -> Conf {
    Conf {
        window_title: "levelpack".into(),
        window_width: 960,
        window_height: 540,
        ..Conf::default()
    }
}

/// Starts a frame that fills the window with at most `view` pixels around `center`.
pub fn look_at(center: levelpack::Vec2, view: levelpack::Vec2) -> Camera {
    let zoom = (screen_height() / view.y).max(screen_width() / view.x);
    let size = vec2(screen_width(), screen_height()) / zoom;
    set_camera(&Camera2D {
        target: vec2(center.x, center.y),
        zoom: 2.0 / size,
        ..Camera2D::default()
    });
    clear_background(BLACK);
    Camera::new(center, size.to_array().into())
}

/// Writes a line across the top of the window. What is drawn after it is in the window's pixels.
pub fn caption(text: &str) {
    set_default_camera();
    draw_rectangle(0.0, 0.0, screen_width(), BAR, Color::new(0.0, 0.0, 0.0, 0.6));
    draw_text(text, 12.0, 25.0, 24.0, WHITE);
}

#[derive(Default)]
pub struct Painter {
    textures: HashMap<TextureId, Texture2D>,
}

impl Painter {
    /// Takes the textures that a reload has changed.
    pub fn forget(&mut self, changed: &[TextureId]) {
        self.textures.retain(|id, _| !changed.contains(id));
    }

    /// Draws in the space of the last [`look_at`].
    pub fn submit(&mut self, pack: &Pack, mut draw: Draw) -> Result<(), Error> {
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

    /// Uploads a texture the first time that it is asked for.
    pub fn texture(&mut self, pack: &Pack, id: TextureId) -> Result<Texture2D, Error> {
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
