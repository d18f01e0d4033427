//! Plays the game with no window.

use std::time::{Duration, Instant};

use bevy::time::TimeUpdateStrategy;
use bevy_levelpack::LevelNode;

use super::*;
use crate::player::Player;
use crate::things::Progress;
use crate::world::enums::Item;

struct Game(App);

impl Game {
    fn start() -> Self {
        let mut app = App::new();
        let step = Time::<Fixed>::default().timestep();
        app.add_plugins((MinimalPlugins, TransformPlugin, asset_plugin(), game))
            .init_resource::<ButtonInput<KeyCode>>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(step))
            .finish();
        let (mut game, started) = (Self(app), Instant::now());
        while game.player().is_none() {
            assert!(started.elapsed() < Duration::from_secs(60), "the player never spawned");
            game.0.update();
        }
        game
    }

    fn player(&mut self) -> Option<Vec2> {
        let mut players = self.0.world_mut().query_filtered::<&Transform, With<Player>>();
        players.single(self.0.world()).ok().map(|transform| transform.translation.xy())
    }

    fn rooms(&mut self) -> Vec<String> {
        let mut rooms = self.0.world_mut().query_filtered::<&Name, With<LevelNode>>();
        let mut names: Vec<_> = rooms.iter(self.0.world()).map(Name::to_string).collect();
        names.sort();
        names
    }

    fn keys(&mut self) -> Mut<'_, ButtonInput<KeyCode>> {
        self.0.world_mut().resource_mut()
    }

    fn hold(&mut self, key: KeyCode, frames: u32) {
        self.keys().press(key);
        for _ in 0..frames {
            self.0.update();
            self.keys().clear();
        }
        self.keys().reset_all();
    }

    fn walk_to(&mut self, x: f32) {
        for _ in 0..600 {
            let left = x - self.player().unwrap().x;
            if left.abs() < 4.0 {
                return;
            }
            self.hold(if left < 0.0 { KeyCode::ArrowLeft } else { KeyCode::ArrowRight }, 1);
        }
        panic!("stuck at {:?} on the way to {x}", self.player());
    }

    fn progress(&self) -> &Progress {
        self.0.world().resource()
    }
}

#[test]
fn the_player_reads_a_sign_takes_a_coin_and_goes_through_a_door_and_back() {
    let mut game = Game::start();
    game.walk_to(312.0);
    assert!(game.progress().sign.as_ref().unwrap().starts_with("East to the lake"));
    game.walk_to(360.0);
    assert_eq!(game.progress().coins, 1);

    game.walk_to(216.0);
    game.hold(KeyCode::ArrowUp, 20);
    assert!(game.player().unwrap().distance(vec2(1352.0, -896.0)) < 3.0, "{:?}", game.player());
    assert_eq!(game.rooms(), ["Meadow", "Vault"]);
    game.walk_to(1400.0);
    game.keys().press(KeyCode::Space);
    game.hold(KeyCode::ArrowRight, 60);
    game.hold(KeyCode::ArrowDown, 80);
    game.walk_to(1512.0);
    game.hold(KeyCode::ArrowUp, 1);
    assert_eq!(game.progress().items, [Item::Gem, Item::Gem, Item::Sword, Item::Key]);

    game.walk_to(1352.0);
    game.hold(KeyCode::ArrowUp, 20);
    assert_eq!(game.rooms(), ["Cave", "Meadow"]);
}
