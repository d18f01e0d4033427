// Chooses the frames of animated tiles. `triangles.rs` writes the attributes that this reads.

#import bevy_sprite::{
    mesh2d_functions::{get_world_from_local, mesh2d_position_world_to_clip},
    mesh2d_vertex_output::VertexOutput,
    mesh2d_view_bindings::globals,
}

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(2) uv: vec2<f32>,
#ifdef VERTEX_TANGENTS
    // What each frame adds to the texture coordinates.
    @location(1) stride: vec3<f32>,
    // When the first frame starts, how long each lasts, how many there are, and when all start over.
    @location(3) timing: vec4<f32>,
#endif
#ifdef VERTEX_COLORS
    @location(4) color: vec4<f32>,
#endif
};

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    var out: VertexOutput;
    out.world_position = get_world_from_local(vertex.instance) * vec4(vertex.position.xy, 0.0, 1.0);
    out.position = mesh2d_position_world_to_clip(out.world_position);
    out.world_normal = vec3(0.0, 0.0, 1.0);
    out.uv = vertex.uv;
#ifdef VERTEX_COLORS
    out.color = vertex.color;
#endif

#ifdef VERTEX_TANGENTS
    let timing = vec4<u32>(vertex.timing);
    // The nudge keeps a time such as 0.57, which is stored a hair low, in its millisecond.
    let moment = u32(globals.time * 1000.0 + 0.05) % timing.w;
    let frame = (moment - timing.x) / timing.y;
    if moment < timing.x || frame >= timing.z {
        // All four corners go to one point, so the quad covers no pixel.
        out.position = vec4(0.0, 0.0, 0.0, 1.0);
    }
    out.uv += vertex.stride.xy * f32(frame);
#endif
    return out;
}
