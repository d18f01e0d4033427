//! Collision, from the settings to the queries.

mod corpus;
mod mover;
mod physics;
mod placements;
mod queries;
mod rules;
mod seams;

/// A role for each value of the test projects.
const ALL_ROLES: &str = r#"
    [collision.Layer]
    one_way = ["platform"]
    areas = ["water", "lava"]
    separate = ["crate"]
    slopes = { up = "bottom_right", down = "bottom_left", roof_left = "top_left", 8 = "top_right" }
"#;

fn points(pairs: &[[i32; 2]]) -> Vec<levelpack::Vec2> {
    pairs.iter().map(|pair| pair.map(|at| at as f32).into()).collect()
}
