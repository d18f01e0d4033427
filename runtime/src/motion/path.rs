//! The casts that make up one step of a mover.

use crate::{CollisionKind, Contact, Contacts, Found, Hit, Mover, Obstacle, Rect, Vec2};

/// A body touches a surface if it is within this many pixels of it, on either side. The distance is
/// larger than the skin of a cast.
const NEAR: f32 = 0.125;
/// The surfaces that one move meets, at most.
const MOST_HITS: usize = 8;
/// A walk goes in strides of half the body's width, so that it follows the ground. A walk that
/// would need more strides than this takes longer ones.
const MOST_STRIDES: f32 = 64.0;

/// What stops a cast.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    All,
    /// All but one-way platforms.
    Solid,
    /// All but the obstacles that move.
    Still,
}

type Met<'a> = Hit<'a, Found<'a>>;
type Cast<'c, 'a> = &'c mut dyn FnMut(Rect, Vec2, Among) -> Option<Met<'a>>;

pub(super) struct Path<'c, 'a> {
    mover: Mover,
    contacts: Contacts<'a>,
    cast: Cast<'c, 'a>,
    among: Among,
}

#[derive(Clone, Copy, PartialEq)]
enum Surface {
    Floor,
    Wall,
    Ceiling,
}

impl<'c, 'a> Path<'c, 'a> {
    pub(super) fn new(mover: Mover, cast: Cast<'c, 'a>) -> Self {
        Self { mover, contacts: Contacts::default(), cast, among: Among::All }
    }

    /// Lets the obstacles that have moved carry and push the body. Returns whether it is on a floor.
    pub(super) fn follow(&mut self, obstacles: &[Obstacle], mut is_on_floor: bool) -> bool {
        let has_moved =
            |own: &Obstacle| own.motion != Vec2::ZERO && own.motion.dot(Vec2::ONE).is_finite();
        let moving = obstacles.iter().enumerate().filter(|(_, own)| has_moved(own));
        let before = moving
            .map(|(index, own)| (index, Obstacle { rect: own.rect.moved(-own.motion), ..*own }));
        let start = self.mover.body;
        let is_ridden = |(index, own): &(usize, Obstacle)| {
            own.hit(*index, start, down(NEAR)).is_some_and(|hit| hit.normal.y < 0.0)
        };
        let ridden = before.clone().find(is_ridden).filter(|_| is_on_floor);
        self.among = Among::Still;
        if let Some((_, ridden)) = ridden {
            self.fly(ridden.motion);
        }
        // One push may put the body in the way of an obstacle that has had its turn.
        for (index, obstacle) in before.clone().chain(before) {
            let relative = |body: Rect| body.min() - start.min() - obstacle.motion;
            let Some(hit) = obstacle.hit(index, start, relative(self.mover.body)) else { continue };
            let depth = |body: Rect| (hit.travel - relative(body)).dot(hit.normal);
            let push = hit.normal * depth(self.mover.body);
            if !is_on_floor || ridden.is_some() || push.y != 0.0 {
                self.fly(push);
            } else if let Some(ahead) = self.walk(push.x) {
                self.fly(Vec2::new(ahead, 0.0));
            }
            if depth(self.mover.body) < NEAR {
                is_on_floor |= self.note(hit) == Surface::Floor;
            } else if obstacle.kind == CollisionKind::Solid {
                self.contacts.is_crushed = true;
            }
        }
        is_on_floor
    }

    /// Sinks the body just below the one-way top that it stands on, so that the top no longer stops
    /// it. Returns false if a solid was in the way.
    pub(super) fn drop_through(&mut self) -> bool {
        self.among = Among::Solid;
        self.go(down(2.0 * NEAR)).is_none()
    }

    /// Moves the body by the motion that the game asked for.
    pub(super) fn advance(&mut self, motion: Vec2, is_on_floor: bool) {
        self.among = Among::All;
        if motion.y < 0.0 {
            self.fly(motion);
            self.contacts.floor = None;
            return;
        }
        let ahead = if is_on_floor { Some(motion.x) } else { self.fall(motion) };
        if let Some(ahead) = ahead.and_then(|ahead| self.walk(ahead)) {
            self.fly(Vec2::new(ahead, if is_on_floor { motion.y } else { 0.0 }));
        }
        self.contacts.floor = None;
        self.snap(NEAR);
    }

    pub(super) fn finish(mut self, obstacles: &[Obstacle]) -> (Rect, Contacts<'a>) {
        let body = self.mover.body;
        let solids = obstacles.iter().filter(|own| own.kind == CollisionKind::Solid);
        let mut overlaps = solids.filter_map(|own| own.rect.intersection(body));
        self.contacts.is_crushed |=
            overlaps.any(|overlap| overlap.width.min(overlap.height) > NEAR);
        (body, self.contacts)
    }

    /// Moves through the air until the body lands. Then it returns the distance that is left to walk.
    fn fall(&mut self, mut motion: Vec2) -> Option<f32> {
        for _ in 0..MOST_HITS {
            let hit = self.go(motion)?;
            let surface = self.note(hit);
            motion = deflected(motion * (1.0 - hit.fraction), hit.normal, surface);
            if surface == Surface::Floor {
                return Some(motion.x);
            }
        }
        None
    }

    /// Moves along whatever the body meets, with no stepping and no snapping.
    fn fly(&mut self, mut motion: Vec2) {
        for _ in 0..MOST_HITS {
            let Some(hit) = self.go(motion) else { return };
            motion = deflected(motion * (1.0 - hit.fraction), hit.normal, self.note(hit));
        }
    }

    /// Walks along the ground. If the ground ends first, this returns the distance that is left.
    fn walk(&mut self, distance: f32) -> Option<f32> {
        let Mover { body, snap_distance, steepest, .. } = self.mover;
        let strides = (distance.abs() / (body.width * 0.5).max(1.0)).min(MOST_STRIDES) as u32 + 1;
        let stride = distance / strides as f32;
        for left in (0..strides).rev() {
            let is_blocked = !self.stride(stride);
            if !self.snap(NEAR + snap_distance + steepest * stride.abs().min(body.width)) {
                return Some(if is_blocked { 0.0 } else { stride * left as f32 });
            } else if is_blocked {
                break;
            }
        }
        None
    }

    /// Returns whether the body went the whole way.
    fn stride(&mut self, distance: f32) -> bool {
        let mut motion = Vec2::new(distance, 0.0);
        for _ in 0..MOST_HITS {
            let Some(hit) = self.go(motion) else { return true };
            let (surface, left) = (self.surface(hit.normal), motion * (1.0 - hit.fraction));
            if surface == Surface::Floor {
                motion = deflected(left, hit.normal, surface);
            } else if let Some(ahead) = self.step_up(left.x) {
                motion = Vec2::new(ahead, 0.0);
            } else {
                // Whatever stops a walk is a wall to the walker, even a roof that slopes down.
                self.contacts.wall = Some(Contact { normal: hit.normal, found: hit.shape });
                break;
            }
        }
        false
    }

    /// Climbs onto a ledge ahead, if there is one, and returns the distance that is left.
    fn step_up(&mut self, distance: f32) -> Option<f32> {
        let start = self.mover.body;
        self.go(down(-self.mover.step_height.max(0.0)));
        // A body that moved less would only touch the ledge, and find nothing under it.
        let reach = distance.abs().max(NEAR).copysign(distance);
        self.go(Vec2::new(reach, 0.0));
        let ahead = (self.mover.body.x - start.x).abs();
        if ahead > NEAR / 2.0 && self.snap(start.y - self.mover.body.y + NEAR) {
            return Some((distance.abs() - ahead).max(0.0).copysign(distance));
        }
        self.mover.body = start;
        None
    }

    /// Puts the body on a floor that is this near below it, and returns whether there is one.
    fn snap(&mut self, reach: f32) -> bool {
        let hit = (self.cast)(self.mover.body, down(reach), self.among);
        let Some(hit) = hit.filter(|hit| self.surface(hit.normal) == Surface::Floor) else {
            return false;
        };
        self.stop_at(&hit, down(reach));
        self.note(hit);
        true
    }

    /// Moves in a straight line, as far as the first hit.
    fn go(&mut self, motion: Vec2) -> Option<Met<'a>> {
        let hit = (self.cast)(self.mover.body, motion, self.among);
        match &hit {
            Some(hit) => self.stop_at(hit, motion),
            None => self.mover.body = self.mover.body.moved(motion),
        }
        hit
    }

    fn stop_at(&mut self, hit: &Met<'a>, motion: Vec2) {
        let cast = |rect, motion| (self.cast)(rect, motion, self.among);
        self.mover.body = super::up_to(hit, self.mover.body, motion, cast);
    }

    fn surface(&self, normal: Vec2) -> Surface {
        match normal.x.abs() <= self.mover.steepest * normal.y.abs() {
            true if normal.y < 0.0 => Surface::Floor,
            true => Surface::Ceiling,
            false => Surface::Wall,
        }
    }

    fn note(&mut self, hit: Met<'a>) -> Surface {
        let surface = self.surface(hit.normal);
        *match surface {
            Surface::Floor => &mut self.contacts.floor,
            Surface::Wall => &mut self.contacts.wall,
            Surface::Ceiling => &mut self.contacts.ceiling,
        } = Some(Contact { normal: hit.normal, found: hit.shape });
        surface
    }
}

fn down(distance: f32) -> Vec2 {
    Vec2::new(0.0, distance)
}

/// Turns a motion along a surface. A wall keeps its vertical part, so that running at a steep slope
/// does not climb it. Floors and ceilings keep its horizontal part.
fn deflected(Vec2 { x, y }: Vec2, normal: Vec2, surface: Surface) -> Vec2 {
    match surface {
        Surface::Wall if normal.x != 0.0 => Vec2::new(-y * normal.y / normal.x, y),
        Surface::Floor | Surface::Ceiling if normal.y != 0.0 => {
            Vec2::new(x, -x * normal.x / normal.y)
        }
        _ => Vec2::ZERO,
    }
}
