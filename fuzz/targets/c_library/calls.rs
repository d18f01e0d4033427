//! Every function of the library, with the makers of its arguments.

use std::{fs, ptr};

use levelpack_c::*;

use crate::program::Program;

type Call = unsafe fn(&mut Program);

/// `function(maker, ...) -> output`, where each maker and the output are methods of [`Program`].
macro_rules! call {
    ($function:ident($($maker:ident),*)) => {
        |own| { let status = $function($(own.$maker()),*); own.status(status); }
    };
    ($function:ident($($maker:ident),*) -> list) => {
        |own| own.list(|own, items, room, count| $function($(own.$maker(),)* items, room, count))
    };
    ($function:ident($($maker:ident),*) -> $output:ident) => {
        |own| own.$output(|own, output| $function($(own.$maker(),)* output))
    };
}

macro_rules! calls {
    ([$($special:expr),*] $($function:ident $makers:tt $(-> $output:ident)?;)*) => {
        // SAFETY: as for the whole program.
        unsafe { &[$($special,)* $(call!($function $makers $(-> $output)?)),*] }
    };
}

pub const ALL: &[Call] = calls! {
    [
        open_a_level, copy_pack, borrow_pack, replace_file, close, decode_texture, draw_by_feet,
        edit_cells, save_edits, load_edits, init_mover
    ]
    lp_id_of(name) -> one;

    lp_pack_map(path) -> one;
    lp_pack_read(path) -> one;
    lp_pack_describe(handle) -> one;
    lp_pack_verify(handle);

    lp_level_open(handle, optional_name) -> one;
    lp_level_open_id(handle, id) -> one;
    lp_level_clone(handle) -> one;
    lp_level_describe(handle) -> one;
    lp_level_textures(handle) -> list;

    lp_level_entities(handle, optional_name) -> list;
    lp_level_entity(handle, id) -> one;
    lp_entity_tags(handle, id) -> list;

    lp_fields_list(kept) -> list;
    lp_fields_find(kept, name) -> one;
    lp_fields_int(kept, name) -> one;
    lp_fields_number(kept, name) -> one;
    lp_fields_bool(kept, name) -> one;
    lp_fields_text(kept, name) -> one;

    lp_level_layers(handle) -> list;
    lp_level_layer(handle, name) -> one;
    lp_layer_describe(handle, number) -> one;
    lp_layer_cell_at(handle, number, point) -> one;
    lp_layer_cell_rect(handle, number, cell) -> one;
    lp_layer_value(handle, number, cell) -> one;
    lp_layer_values(handle, number) -> list;
    lp_layer_legend(handle, number) -> list;
    lp_layer_tiles(handle, number) -> list;
    lp_layer_tiles_at(handle, number, cell) -> list;

    lp_pack_tilesets(handle) -> list;
    lp_tile_describe(handle, number, number) -> one;
    lp_tile_tags(handle, number, number) -> list;
    lp_tile_pieces(handle, number, number, seconds) -> list;
    lp_tile_rect_pieces(handle, tile_rect) -> list;
    lp_enum_values(handle, name) -> list;

    lp_index_open(handle) -> one;
    lp_index_worlds(handle) -> list;
    lp_index_levels(handle) -> list;
    lp_index_level(handle, id) -> one;
    lp_index_levels_touching(handle, id, rect) -> list;
    lp_index_neighbours(handle, id) -> list;
    lp_index_openings(handle, id) -> list;
    lp_index_entities(handle, optional_name) -> list;
    lp_index_entity(handle, id) -> one;

    lp_texture_open(handle, number) -> one;
    lp_texture_describe(handle) -> one;

    lp_level_placement(handle) -> one;
    lp_placement_to_stage(placement, point) -> one;
    lp_placement_to_level(placement, point) -> one;
    lp_stage_placement_at(stage, point) -> one;
    lp_stage_value(stage, name, point) -> one;
    lp_stage_layers(stage) -> list;
    lp_stage_entities(stage, optional_name) -> list;

    lp_stage_draw(stage, camera) -> mesh;
    lp_layer_draw(placement, number, camera) -> mesh;
    lp_entity_draw(placement, id, point, camera) -> mesh;

    lp_pack_sheets(handle) -> list;
    lp_sheet_clips(handle, name) -> list;
    lp_sprite_frame(handle, sprite) -> one;
    lp_sprite_slices(handle, sprite) -> list;
    lp_sprite_draw(handle, sprite) -> mesh;

    lp_shape_describe(kept) -> one;
    lp_shape_points(kept) -> list;
    lp_points_list(kept) -> list;
    lp_level_groups(handle) -> list;
    lp_group_shapes(handle, number) -> list;
    lp_group_rects(handle, number) -> list;
    lp_group_polygons(handle, number) -> list;
    lp_group_edges(handle, number) -> list;
    lp_group_outlines(handle, number) -> list;
    lp_group_chains(handle, number) -> list;
    lp_entity_shapes(handle, id) -> list;

    lp_stage_shapes_at(stage, point, filter) -> list;
    lp_stage_shapes_touching(stage, rect, filter) -> list;
    lp_stage_cast_ray(stage, point, point, filter) -> one;
    lp_stage_cast_box(stage, rect, point, filter) -> one;
    lp_stage_slide(stage, body, point, filter) -> one;
    lp_mover_step(mover, stage, point, filter) -> one;

    lp_level_fill(edited, number, edit, cell);
    lp_level_undo_all(edited);
    lp_level_blank(handle, name, point) -> one;
    lp_level_meet(edited, handle);
    lp_level_take_changes(edited) -> one;
    lp_changes_cells(handle) -> list;
    lp_changes_groups(handle) -> list;

    lp_reloader_open(path) -> one;
    lp_reloader_poll(handle, handle) -> one;
    lp_reloader_levels(handle) -> list;
    lp_reloader_entities(handle) -> list;
    lp_reloader_textures(handle) -> list;
};

/// Every program starts so, since little else works before it.
pub unsafe fn open_a_level(own: &mut Program) {
    copy_pack(own);
    own.one(|own, level| lp_level_open(own.handle(), ptr::null(), level));
}

unsafe fn copy_pack(own: &mut Program) {
    let bytes = own.pack_bytes();
    let (length, start) = (bytes.len(), own.array(bytes));
    own.one(|_, pack| lp_pack_copy(start.cast(), length, pack));
}

unsafe fn borrow_pack(own: &mut Program) {
    let (bytes, offset) = (own.pack_bytes(), usize::from(own.seldom()));
    let mut aligned = vec![0_u128; (offset + bytes.len()).div_ceil(size_of::<u128>())];
    let start = aligned.as_mut_ptr().cast::<u8>().add(offset);
    start.copy_from(bytes.as_ptr(), bytes.len());
    own.borrowed.push(aligned);
    own.one(|_, pack| lp_pack_borrow(start.cast(), bytes.len(), pack));
}

/// The old file may be mapped, so it is removed and not overwritten.
fn replace_file(own: &mut Program) {
    let _ = fs::remove_file(own.file());
    fs::write(own.file(), own.pack_bytes()).unwrap();
}

fn close(own: &mut Program) {
    own.close_one();
}

unsafe fn decode_texture(own: &mut Program) {
    let capacity = own.choose(&[1 << 16, 0, 1, 1024, 4095]);
    let status = lp_texture_decode(own.handle(), own.room(capacity), capacity);
    own.status(status);
}

unsafe fn draw_by_feet(own: &mut Program) {
    let (layers, count) = own.several(9, Program::number);
    own.mesh(|own, mesh| {
        lp_layers_draw_by_feet(own.placement(), layers, count, own.camera(), mesh)
    });
}

unsafe fn edit_cells(own: &mut Program) {
    let (edits, count) = own.several(4, Program::new_edit);
    let status = lp_level_edit(own.edited(), own.number(), edits, count);
    own.status(status);
}

unsafe fn save_edits(own: &mut Program) {
    let (level, mut count) = (own.handle(), 0);
    if own.status(lp_level_save_edits(level, ptr::null_mut(), 0, &mut count)) {
        own.saved_edits = vec![0; count];
        let status = lp_level_save_edits(level, own.saved_edits.as_mut_ptr(), count, &mut count);
        assert!(own.status(status));
    }
}

unsafe fn load_edits(own: &mut Program) {
    let bytes = own.save();
    let (length, start) = (bytes.len(), own.array(bytes));
    own.one(|own, left_out| lp_level_load_edits(own.edited(), start, length, left_out));
}

unsafe fn init_mover(own: &mut Program) {
    own.one(|own, mover| lp_mover_init(mover, own.rect()));
}
