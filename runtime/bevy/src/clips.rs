//! Plays the clips of `[sprites]` on a `Sprite`.

use std::borrow::Cow;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use levelpack::{Clip, ClipName, Frame, SpriteSheet};

use crate::draw::Pages;
use crate::space::unflipped_rect;
use crate::spawn::Spawned;
use crate::warnings::{Warnings, missing};
use crate::{EntityNode, LevelPack, ToBevy};

/// Plays a clip from levelpack.toml's `[sprites]` on the entity's `Sprite`, with the frames' pivot at
/// the entity's origin. The sprite keeps its colour, and `flip_x` mirrors it about that pivot.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_levelpack::SpriteClip;
/// fn spawn(mut commands: Commands) {
///     commands.spawn(SpriteClip::new("hero", "idle"));
/// }
///
/// fn walk(mut hero: Single<&mut SpriteClip>, keys: Res<ButtonInput<KeyCode>>) {
///     hero.play(if keys.pressed(KeyCode::ArrowRight) { "walk" } else { "idle" });
/// }
/// ```
///
/// Generated constants convert to it: `SpriteClip::from(world::sprites::hero::WALK)`.
#[derive(Component, Clone)]
#[require(Sprite)]
pub struct SpriteClip {
    sheet: Cow<'static, str>,
    clip: Cow<'static, str>,
    /// How long the clip has played.
    pub seconds: f64,
    /// How fast it plays. 1 is the speed that it was made at, and 0 pauses it.
    pub speed: f32,
    /// The pack that has the sprite. With `None`, that is the pack that the entity came from, or else
    /// that of any [`Levels`](crate::Levels) that has the sprite.
    pub pack: Option<Handle<LevelPack>>,
    loaded: Option<(LevelPack, Arc<Pages>)>,
}

impl SpriteClip {
    /// `sheet` is the sprite's name in the settings.
    pub fn new(sheet: impl Into<Cow<'static, str>>, clip: impl Into<Cow<'static, str>>) -> Self {
        let (sheet, clip) = (sheet.into(), clip.into());
        Self { sheet, clip, seconds: 0.0, speed: 1.0, pack: None, loaded: None }
    }

    /// Starts another clip of the same sprite. If that clip is playing already, it goes on.
    pub fn play(&mut self, clip: &str) {
        if self.clip != clip {
            (self.clip, self.seconds) = (clip.to_owned().into(), 0.0);
        }
    }

    /// The names of the sprite and of the clip.
    pub fn name(&self) -> ClipName<'_> {
        ClipName { sheet: &self.sheet, clip: &self.clip }
    }

    /// The frame that shows now, with its slices. It is `None` until the pack has loaded.
    pub fn frame(&self) -> Option<Frame<'_>> {
        Some(self.clip()?.frame_at(self.seconds))
    }

    /// Whether the clip has stopped on its last frame.
    pub fn is_over(&self) -> bool {
        self.clip().is_some_and(|clip| clip.is_over(self.seconds))
    }

    fn clip(&self) -> Option<Clip<'_>> {
        self.loaded.as_ref()?.0.pack().definitions().clip(self.name())
    }

    fn sheet_in<'a>(&self, pack: &'a LevelPack) -> Option<SpriteSheet<'a>> {
        pack.pack().definitions().sprite_sheet(&self.sheet)
    }

    /// Says which name the pack lacks.
    fn report(&self, pack: &LevelPack, warnings: &mut Warnings) {
        let lack = match self.sheet_in(pack) {
            Some(sheet) => missing("clip", &self.clip, sheet.clips().map(Clip::name)),
            None => missing(
                "sprite",
                &self.sheet,
                pack.pack().definitions().sprite_sheets().map(SpriteSheet::name),
            ),
        };
        let ClipName { sheet, clip } = self.name();
        let lack = lack.as_deref().unwrap_or("check the case of the names");
        warnings.once(format_args!("cannot play {clip:?} of {sheet:?}: {lack}"));
    }
}

impl From<ClipName<'static>> for SpriteClip {
    fn from(name: ClipName<'static>) -> Self {
        Self::new(name.sheet, name.clip)
    }
}

type Player<'a> =
    (Entity, &'a mut SpriteClip, &'a mut Sprite, &'a mut Anchor, Option<&'a EntityNode>);

pub(crate) fn play(
    time: Res<Time>,
    packs: Res<Assets<LevelPack>>,
    roots: Query<&Spawned>,
    mut players: Query<Player>,
    mut warnings: Local<Warnings>,
    mut commands: Commands,
) {
    for (entity, mut player, sprite, anchor, node) in &mut players {
        let pack = match (&player.pack, node) {
            (Some(handle), _) => packs.get(handle),
            (_, Some(node)) => roots.get(node.open.root).ok().and_then(Spawned::pack),
            _ => roots
                .iter()
                .filter_map(Spawned::pack)
                .min_by_key(|it| player.sheet_in(it).is_none()),
        };
        let Some(pack) = pack else { continue };
        if player.loaded.as_ref().is_some_and(|(loaded, _)| loaded.is(pack)) {
            player.seconds += time.delta_secs_f64() * f64::from(player.speed);
            show(&player, sprite, anchor).unwrap_or_else(|| player.report(pack, &mut warnings));
        } else {
            let pack = pack.clone();
            commands.queue(move |world: &mut World| _ = load(world, entity, pack));
        }
    }
}

/// Takes the sprite's textures from a pack that is new to it, and shows its frame.
fn load(world: &mut World, entity: Entity, pack: LevelPack) -> Option<()> {
    let frames =
        world.get::<SpriteClip>(entity)?.sheet_in(&pack).into_iter().flat_map(SpriteSheet::frames);
    let textures: Vec<_> = frames.filter_map(|frame| Some(frame.quad()?.0)).collect();
    let pages =
        Pages::load(world, &pack, &textures).inspect_err(|error| error_once!("{error}")).ok()?;
    let mut entity = world.entity_mut(entity);
    let (mut player, sprite, anchor) =
        entity.get_components_mut::<(&mut SpriteClip, &mut Sprite, &mut Anchor)>().ok()?;
    player.loaded = Some((pack, Arc::new(pages)));
    show(&player, sprite, anchor)
}

/// `None` if the clip does not exist.
fn show(player: &SpriteClip, mut sprite: Mut<Sprite>, mut anchor: Mut<Anchor>) -> Option<()> {
    let (frame, (_, pages)) = (player.frame()?, player.loaded.as_ref()?);
    // A frame that is all margin has no quad, and shows as a sprite with no area.
    let (texture, quad) = frame.flip_x(sprite.flip_x).quad().unzip();
    let (quad, image) = (quad.unwrap_or_default(), pages.image(texture).unwrap_or_default());
    let (source, place) = (Some(unflipped_rect(quad.source.into())), quad.rect.to_bevy());
    if (&sprite.image, sprite.rect) != (&image, source) {
        (sprite.image, sprite.rect, sprite.texture_atlas, sprite.custom_size) =
            (image, source, None, None);
    }
    let mirror = vec2(1.0, if sprite.flip_y { -1.0 } else { 1.0 });
    anchor.set_if_neq(Anchor(-place.center() * mirror / place.size().max(Vec2::ONE)));
    Some(())
}
