//! The rooms that are open, and where each one is.

use std::error::Error;

use levelpack::{
    Direction, Id, Index, Level, Mirror, Opening, Pack, Placed, Placement, Pose, Vec2,
};

use crate::world::levels;

/// What the mirror hall is made of. Each piece is joined to an open door of the earlier ones.
const PIECES: [Id; 4] = [levels::LAKE, levels::TOWER, levels::LAKE, levels::TOWER];

/// A level has the same id wherever it is placed, so the game also says which copy it means.
/// Copy 0 is the world's own, and the others are the pieces of the mirror hall.
pub type CopyNumber = u8;

pub struct Room {
    pub copy: CopyNumber,
    pub placement: Placement<'static>,
}

impl Placed for Room {
    fn level(&self) -> &Level<'_> {
        &self.placement.level
    }

    fn pose(&self) -> Pose {
        self.placement.pose()
    }
}

impl Room {
    pub fn key(&self) -> (CopyNumber, Id) {
        (self.copy, self.level().id())
    }
}

/// A room of the world, and those that touch it on its storey.
pub fn around(pack: &Pack<'static>, index: &Index, room: Id) -> Result<Vec<Room>, Box<dyn Error>> {
    let neighbours = index.level_by_id(room).into_iter().flat_map(|room| room.neighbours());
    let beside =
        neighbours.filter(|(side, _)| !matches!(side, Direction::Above | Direction::Below));
    let open = |id| {
        let level = pack.level_by_id(id)?;
        let corner = level.position();
        Ok(Room { copy: 0, placement: Placement::new(pack, level, corner) })
    };
    [room].into_iter().chain(beside.map(|(_, level)| level.id())).map(open).collect()
}

/// Puts the pieces side by side, mirroring each if that makes a door fit.
pub fn mirror_hall(pack: &Pack<'static>, index: &Index) -> Result<Vec<Room>, Box<dyn Error>> {
    let (mut rooms, mut free_doors) = (Vec::new(), Vec::<Opening>::new());
    for (id, copy) in PIECES.into_iter().zip(1..) {
        let doors = |piece: &Placement| {
            let openings = index.level_by_id(id).into_iter().flat_map(|level| level.openings());
            let at_sides =
                openings.filter(|door| matches!(door.side, Direction::East | Direction::West));
            Vec::from_iter(at_sides.map(|door| piece.pose().opening(door)))
        };
        let joined = |piece: Placement<'static>| {
            let meets = |own| free_doors.iter().find_map(|door| door.offset_to_meet(own));
            Some(Placement { corner: doors(&piece).into_iter().find_map(meets)?, ..piece })
        };
        let mut placement = Placement::new(pack, pack.level_by_id(id)?, Vec2::ZERO);
        if !rooms.is_empty() {
            let mirrored = Placement { mirror: Mirror::X, ..placement.clone() };
            placement =
                joined(placement).or_else(|| joined(mirrored)).ok_or("no door fits a piece")?;
        }
        for door in doors(&placement) {
            match free_doors.iter().position(|other| other.rect == door.rect) {
                Some(used) => _ = free_doors.remove(used),
                None => free_doors.push(door),
            }
        }
        rooms.push(Room { copy, placement });
    }
    Ok(rooms)
}
