//! Atlases, clips and text.

use std::time::Duration;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::time::TimeUpdateStrategy;
use bevy_levelpack::prelude::*;
use image::GenericImageView;

use crate::support::{Game, Project, example, log, top_down};

/// The visible pixels that an entity's sprite shows.
fn shown(game: &Game, entity: Entity) -> Vec<Option<[u8; 4]>> {
    let sprite = game.get::<Sprite>(entity);
    let (atlas, image) = (sprite.texture_atlas.as_ref().unwrap(), game.asset(&sprite.image));
    let data = image.data.clone().unwrap();
    let image = image::RgbaImage::from_raw(image.width(), image.height(), data).unwrap();
    visible(&image, game.asset(&atlas.layout).textures[atlas.index])
}

fn visible(image: &image::RgbaImage, rect: URect) -> Vec<Option<[u8; 4]>> {
    let part = image.view(rect.min.x, rect.min.y, rect.width(), rect.height());
    part.pixels().map(|(_, _, pixel)| (pixel[3] > 0).then_some(pixel.0)).collect()
}

fn index(game: &mut Game, entity: Entity) -> &mut usize {
    &mut game.get_mut::<Sprite>(entity).into_inner().texture_atlas.as_mut().unwrap().index
}

#[test]
fn each_index_of_an_atlas_shows_that_frame_of_the_editors_image() {
    let art =
        image::load_from_memory(&Project::default().read("art/sprites.png")).unwrap().into_rgba8();
    let plain = Game::meadow(example());
    let mut game = Game::new();
    game.register_entity_bundle::<EditorSprite>("Coin")
        .register_entity_bundle::<EditorSprite>("Door");
    let mut game = game.start_meadow(example());
    for (name, height, count) in [("Coin", 16, 16), ("Door", 32, 8)] {
        let entity = game.at(&format!("Meadow/Entities/{name}"));
        let own = game.get::<EntityNode>(entity).get().tile().unwrap().rect;
        assert_eq!(*index(&mut game, entity), usize::from(own.y / 16 * 8 + own.x / 16));
        for frame in 0..count {
            *index(&mut game, entity) = frame as usize;
            let corner = uvec2(frame % 8 * 16, frame / 8 * 16);
            let expected = visible(&art, URect { min: corner, max: corner + uvec2(16, height) });
            assert!(shown(&game, entity) == expected, "frame {frame} of {name}");
        }
    }
    // Only the doors, which are two tiles tall, need an image of their own.
    assert_eq!(game.asset_count::<Image>(), plain.asset_count::<Image>() + 1);
    assert_eq!(game.asset_count::<TextureAtlasLayout>(), 2);
}

#[test]
fn a_sprite_in_the_bundle_gets_the_picture_and_keeps_its_own_parts_through_a_reload() {
    let mut game = Game::new();
    game.register_entity("Coin", |coin, _| {
        coin.insert((EditorSprite, Sprite { color: Color::BLACK, flip_y: true, ..default() }));
    });
    let mut game = game.start_meadow(example());
    let coin = game.at("Meadow/Entities/Coin");
    assert!(shown(&game, coin).iter().any(Option::is_some));
    *index(&mut game, coin) = 4;
    let before = (game.get::<Sprite>(coin).image.clone(), shown(&game, coin));
    game.reload(Project::default().settings("filter = 'smooth'").pack());
    let sprite = game.get::<Sprite>(coin);
    assert_eq!((sprite.color, sprite.flip_y), (Color::BLACK, true));
    assert!(sprite.image != before.0 && shown(&game, coin) == before.1);
}

fn wait(game: &mut Game, milliseconds: u64) {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)));
    game.update();
}

#[test]
fn a_clip_shows_its_frames_around_their_pivot() {
    let once = "clips.once = { frames = [3, 2], durations = 50, repeat = 1 }";
    let mut game = Game::new().start(top_down(once), Levels::world);
    let hen = game.world_mut().spawn(SpriteClip::new("hen", "walk")).id();
    let pack = top_down(once);
    let check = |game: &Game, number| {
        let (sprite, anchor) = (game.get::<Sprite>(hen), game.get::<Anchor>(hen));
        let frame = pack.pack().definitions().sprite_sheet("hen").unwrap().frame(number).unwrap();
        let (texture, quad) = frame.flip_x(sprite.flip_x).quad().unwrap();
        let (size, source) = (sprite.rect.unwrap().size(), quad.source);
        assert_eq!(sprite.rect.unwrap().min, vec2(source.x.into(), source.y.into()));
        let drawn = Rect::from_center_size(-anchor.as_vec() * size, size);
        assert!(
            drawn.min.distance(quad.rect.to_bevy().min)
                + drawn.max.distance(quad.rect.to_bevy().max)
                < 1e-3
        );
        let page = pack.pack().texture(texture).unwrap();
        assert!(game.asset(&sprite.image).data.as_deref() == page.pixels().as_deref());
    };
    for (milliseconds, frame) in [(10, 0), (170, 0), (20, 1), (180, 0)] {
        wait(&mut game, milliseconds);
        check(&game, frame);
    }
    game.get_mut::<Sprite>(hen).flip_x = true;
    game.get_mut::<SpriteClip>(hen).play("once");
    for (milliseconds, frame, is_over) in [(10, 3, false), (50, 2, false), (200, 2, true)] {
        game.get_mut::<SpriteClip>(hen).play("once");
        wait(&mut game, milliseconds);
        check(&game, frame);
        assert_eq!(game.get::<SpriteClip>(hen).is_over(), is_over);
    }
    game.reload(top_down(&once.replace("[3, 2]", "[3, 1]")));
    check(&game, 1);

    game.get_mut::<SpriteClip>(hen).play("pek");
    game.world_mut().spawn(SpriteClip::new("hen", "pek"));
    game.run_frames(2);
    assert_eq!(log::count("no clip \"pek\"; the nearest is \"peck\""), 1);
}

#[cfg(feature = "text")]
#[test]
fn a_text_object_is_written_in_its_box_and_follows_a_reload() {
    use crate::support::{pack, tiled};

    let with = |text: &str| {
        let object = format!(
            r##"<objectgroup name="Notes"><object id="1" x="10" y="20" width="100" height="40">
            <text wrap="1" halign="right" valign="center" pixelsize="12" color="#ff0000">{text}</text>
            </object></objectgroup>"##
        );
        pack(&[("a.tmx", &tiled("", &object))])
    };
    let mut game = Game::new().start(with("Keep out"), Levels::world);
    let [text] = game.all::<Text2d>()[..] else { panic!("not one text") };
    assert_eq!(game.get::<Text2d>(text).0, "Keep out");
    assert_eq!(
        (game.position(text), *game.get::<Anchor>(text)),
        (vec2(110.0, -40.0), Anchor::CENTER_RIGHT)
    );
    assert_eq!(game.get::<bevy::text::TextBounds>(text).width, Some(100.0));
    assert_eq!(game.get::<TextColor>(text).0, Color::srgb_u8(255, 0, 0));
    game.reload(with("Welcome"));
    let [text] = game.all::<Text2d>()[..] else { panic!("not one text") };
    assert_eq!(game.get::<Text2d>(text).0, "Welcome");
}
