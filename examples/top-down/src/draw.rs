//! Draws the ground, and then all that stands on it, from the farthest foot to the nearest.

use levelpack::{ByFeet, Error, Run, Vec2};
use painter::Painter;

use crate::game::Game;
use crate::glade::entities::Hen;
use crate::glade::layers;
use crate::hen;

const VIEW: Vec2 = Vec2::new(320.0, 180.0);

pub fn draw(painter: &mut Painter, game: &Game) -> Result<(), Error> {
    let Game { pack, level, hero, .. } = game;
    let center = hero.feet.max(VIEW * 0.5).min(level.size() - VIEW * 0.5);
    let camera = painter::look_at(center, VIEW).at_time(game.seconds);
    let names = [layers::GROUND, layers::TREES, layers::THINGS];
    let [Some(ground), Some(trees), Some(things)] = names.map(|name| level.layer(name)) else {
        painter::caption(&format!("The map needs the layers {names:?}."));
        return Ok(());
    };

    let hens = Hen::all(level).filter_map(|bird| hen::pose(bird, level, game.seconds));
    let mut actors: Vec<_> = hens.chain([(hero.feet, hero.frame(level))]).collect();
    actors.sort_by(|(a, _), (b, _)| a.y.total_cmp(&b.y));

    let is_there = |run: &Run| run.entity.is_none_or(|entity| !game.picked.contains(&entity.id()));
    let mut runs = ByFeet::new([ground, trees, things], &camera);
    for (feet, frame) in actors {
        runs.behind(feet.y).filter(is_there).try_for_each(|run| painter.submit(pack, run.draw))?;
        painter.submit(pack, frame.draw())?;
    }
    runs.filter(is_there).try_for_each(|run| painter.submit(pack, run.draw))?;
    painter::caption(&game.caption());
    Ok(())
}
