//! The source of the `wasm-size` row: one frame of a game, built with and without the runtime.

#[cfg(feature = "game")]
fn frame(bytes: &[u8], name: &str, [x, y, time]: [f32; 3]) -> Option<f32> {
    use std::hint::black_box;

    use levelpack::{Camera, MeshBuffer, Pack, Rect, Shape, Stage, Vec2, Vertex};

    let pack = Pack::from_bytes(bytes).ok()?;
    let level = pack.level(name).ok()?;
    for &id in level.textures() {
        black_box(pack.texture(id).ok()?.decode_into(black_box(&mut [0; 1024])).ok());
    }
    let stage = Stage::new([&level]);
    let speed = level.entities_of("Player").next()?.fields().get_or("speed", 1.0);
    let body =
        stage.slide(Rect::new(x, y, 10.0, 14.0), Vec2::new(speed, time), Shape::blocks, |_| {});
    black_box(
        stage.touching(body, |shape| !shape.blocks()).next().map(|shape| shape.group().name()),
    );

    let (mut vertices, mut indices) = ([Vertex::default(); 1024], [0_u16; 1536]);
    let mut mesh = MeshBuffer::new(&mut vertices, &mut indices);
    let camera = Camera::new(body.center(), Vec2::new(320.0, 180.0)).at_time(time.into());
    for (_, mut draw) in stage.draws(&camera) {
        while mesh.append(&mut draw) > 0 {
            black_box((mesh.vertices(), mesh.indices(), draw.texture()));
            mesh.clear();
        }
    }
    Some(body.y)
}

#[cfg(not(feature = "game"))]
fn frame(bytes: &[u8], name: &str, [x, y, time]: [f32; 3]) -> Option<f32> {
    Some(f32::from(bytes[name.len()]) + x + y + time)
}

/// Like any game, it has an allocator and can panic, so neither counts as the runtime's.
#[unsafe(no_mangle)]
pub extern "C" fn run(len: usize, x: f32, y: f32, time: f32) -> f32 {
    let bytes = std::hint::black_box(vec![0; len]);
    frame(&bytes, std::hint::black_box("Meadow"), [x, y, time]).unwrap()
}
