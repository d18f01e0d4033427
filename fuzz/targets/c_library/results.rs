//! Takes from each result what later calls can be given.

use std::ffi::CString;
use std::slice;

use levelpack::{Cell, Mover, Rect, Vec2};
use levelpack_c::*;

use crate::program::Program;

/// One byte of the input chooses among them.
const MOST_CHOICES: usize = 256;

pub trait Given: 'static {
    unsafe fn take(self, program: &mut Program);
}

/// Memory that a result points to, with a copy of what it held.
pub struct Lent(*const u8, Vec<u8>);

impl Lent {
    unsafe fn new<T>(start: *const T, count: usize) -> Self {
        Self(start.cast(), slice::from_raw_parts(start.cast(), count * size_of::<T>()).to_vec())
    }

    pub unsafe fn check(&self) {
        assert_eq!(slice::from_raw_parts(self.0, self.1.len()), self.1);
    }
}

fn add_choice<T: PartialEq>(choices: &mut Vec<T>, new: T) {
    if choices.len() < MOST_CHOICES && !choices.contains(&new) {
        choices.push(new);
    }
}

impl Given for lp_id {
    unsafe fn take(self, program: &mut Program) {
        add_choice(&mut program.ids, self);
    }
}

impl Given for lp_text {
    unsafe fn take(self, program: &mut Program) {
        let lent = Lent::new(self.bytes, self.length);
        if let Ok(name) = CString::new(str::from_utf8(&lent.1).unwrap()) {
            assert!(lp_text_is(self, name.as_ptr()));
            add_choice(&mut program.names, name);
        }
        if self.length > 0 {
            program.keep(lent);
        }
    }
}

impl Given for lp_entity {
    unsafe fn take(self, program: &mut Program) {
        program.keep(Lent::new(self.points, self.point_count));
        self.id.take(program);
        self.name.take(program);
        self.label.take(program);
        self.tile.take(program);
        self.fields.take(program);
    }
}

macro_rules! handles {
    ($($handle:ty => $close:ident,)*) => {$(
        impl Given for *mut $handle {
            unsafe fn take(self, program: &mut Program) {
                if self.is_null() { $close(self) } else { program.hold(self, $close) }
            }
        }
    )*};
}

handles! {
    lp_pack => lp_pack_close,
    lp_level => lp_level_close,
    lp_index => lp_index_close,
    lp_texture => lp_texture_close,
    lp_changes => lp_changes_close,
    lp_reloader => lp_reloader_close,
}

macro_rules! kept_whole {
    ($($result:ty),*) => {$(
        impl Given for $result {
            unsafe fn take(self, program: &mut Program) {
                program.keep(self);
            }
        }
    )*};
}

kept_whole!(lp_fields, lp_shape, lp_points, lp_tile_rect);

macro_rules! by_members {
    ($($result:ty $({ $($member:ident),* })?,)*) => {$(
        impl Given for $result {
            unsafe fn take(self, _program: &mut Program) {
                $($(self.$member.take(_program);)*)?
            }
        }
    )*};
}

by_members! {
    bool, u32, i64, f64, usize, Cell, Mover, Rect, Vec2,
    lp_changed_cell, lp_changed_group, lp_edge, lp_frame, lp_opening, lp_pack_info, lp_piece,
    lp_placed_layer, lp_placement, lp_tile,
    lp_chain { points },
    lp_clip { name },
    lp_contact { shape },
    lp_contacts { floor, wall, ceiling },
    lp_entity_summary { id, level, name },
    lp_enum_value { name, icon },
    lp_field { name, type_name, text, tile, entity, level, items },
    lp_grid_value { name },
    lp_group { name },
    lp_hit { shape },
    lp_layer { name, fields },
    lp_level_info { id, world, name, fields },
    lp_neighbour { level },
    lp_placed_entity { entity },
    lp_reloaded { id, level },
    lp_shape_info { name, level, entity },
    lp_sheet { name },
    lp_slice { name },
    lp_texture_info { file },
    lp_tile_info { custom_data, fields },
    lp_tileset { name, fields },
    lp_world { id, name, fields },
}
