// Calls every function well, and then with each bad argument in turn. It takes the example world's
// pack and the top-down example's.

#include "check.h"

#include <math.h>

// Makes a call, and then makes it again with a null in place of each argument that is wrapped in P.
// The n-th P is null in round n. A round that reaches no such P ends the loop.
static int round_number, seen;
static bool is_null_now(void) { return ++seen == round_number; }
#define P(pointer) (is_null_now() ? NULL : (pointer))
#define TRY(call)                                                  \
    for (round_number = 1;; round_number++) {                      \
        seen = 0;                                                  \
        lp_status got = (call);                                    \
        if (seen < round_number) {                                 \
            CHECK(got == LP_OK && seen > 0 && #call);              \
            break;                                                 \
        }                                                          \
        CHECK(got == LP_BAD_ARGUMENT && #call);                    \
        CHECK(strstr(lp_error_message(), "is null"));              \
    }

// Does the same for a list, which must have at least `least` items, and tries short buffers too.
#define LIST(type, least, function, ...)                                               \
    do {                                                                               \
        size_t length, again = 0;                                                      \
        TRY(function(__VA_ARGS__, NULL, 0, P(&length)));                               \
        CHECK(length + 1 > (least));                                                   \
        CHECK(function(__VA_ARGS__, NULL, 1, &again) == LP_BAD_ARGUMENT);              \
        if (length == 0) break;                                                        \
        type *items = malloc(length * sizeof *items);                                  \
        CHECK(function(__VA_ARGS__, items + 1, length - 1, &again) == LP_SHORT_BUFFER); \
        CHECK(again == length);                                                        \
        OK(function(__VA_ARGS__, items, length, &again));                              \
        free(items);                                                                   \
    } while (0)
#define FAILS(status, call) CHECK((call) == (status))

static lp_pack *world, *glade;
static lp_level *meadow;
static lp_layer walls;
static lp_entity coin;
static size_t count;
static const lp_vec2 middle = {160, 90}, down = {0, 500};
static const lp_cell origin = {0, 0};

static void opening(const char *path) {
    lp_pack *pack = NULL;
    FAILS(LP_IO, lp_pack_map("absent.lpk", &pack));
    CHECK(strstr(lp_error_message(), "absent.lpk"));
    FAILS(LP_IO, lp_pack_read("absent.lpk", &pack));
    FAILS(LP_BAD_ARGUMENT, lp_pack_map("\xff", &pack));
    CHECK(!pack);
    TRY(lp_pack_read(P(path), P(&pack)));
    lp_pack_close(pack);

    static uint8_t storage[1 << 20];
    uint8_t *bytes = storage + (16 - (uintptr_t)storage % 16);
    FILE *file = fopen(path, "rb");
    size_t length = fread(bytes, 1, sizeof storage - 32, file);
    fclose(file);
    TRY(lp_pack_borrow(P(bytes), length, P(&pack)));
    TRY(lp_pack_verify(P(pack)));
    lp_pack_close(pack);
    FAILS(LP_DAMAGED, lp_pack_borrow(bytes, length - 16, &pack));
    FAILS(LP_DAMAGED, lp_pack_copy(NULL, 0, &pack));
    FAILS(LP_BAD_ARGUMENT, lp_pack_copy(bytes, SIZE_MAX, &pack));
    memmove(bytes + 1, bytes, length);
    FAILS(LP_BAD_ARGUMENT, lp_pack_borrow(bytes + 1, length, &pack));
    bytes[length - 100] ^= 1;
    TRY(lp_pack_copy(P(bytes + 1), length, P(&pack)));
    FAILS(LP_DAMAGED, lp_pack_verify(pack));
    lp_pack_close(pack);

    char name[2000] = {0};
    for (size_t i = 0; i + 2 < sizeof name; i += 2) memcpy(name + i, "\xc3\xa9", 2);
    FAILS(LP_IO, lp_pack_map(name, &pack));
    CHECK(strlen(lp_error_message()) == 510);

    lp_pack_close(NULL);
    lp_level_close(NULL);
    lp_index_close(NULL);
    lp_texture_close(NULL);
    lp_changes_close(NULL);
    lp_reloader_close(NULL);
    CHECK(lp_abi_version() == LP_ABI_VERSION);
}

static void levels(void) {
    lp_level *level;
    lp_level_info info;
    lp_id id;
    TRY(lp_level_describe(P(meadow), P(&info)));
    CHECK(lp_text_is(info.name, "Meadow") && !lp_text_is(info.name, "Mead"));
    CHECK(!lp_text_is(info.name, NULL) && !lp_text_is((lp_text){NULL, 3}, "abc"));
    TRY(lp_id_of(P("anything"), P(&id)));
    FAILS(LP_NOT_FOUND, lp_level_open(world, "Moon", &level));
    CHECK(strstr(lp_error_message(), "Moon"));
    FAILS(LP_NOT_FOUND, lp_level_open_id(world, id, &level));
    TRY(lp_level_open_id(P(world), info.id, P(&level)));
    lp_level_close(level);
    LIST(uint32_t, 1, lp_level_textures, P(meadow));

    lp_index *index;
    lp_entity_summary summary;
    TRY(lp_index_open(P(world), P(&index)));
    LIST(lp_world, 1, lp_index_worlds, P(index));
    LIST(lp_level_info, 5, lp_index_levels, P(index));
    LIST(lp_level_info, 2, lp_index_levels_touching, P(index), info.world, info.rect);
    LIST(lp_neighbour, 1, lp_index_neighbours, P(index), info.id);
    LIST(lp_opening, 1, lp_index_openings, P(index), info.id);
    LIST(lp_entity_summary, 2, lp_index_entities, P(index), "Coin");
    TRY(lp_index_entity(P(index), coin.id, P(&summary)));
    TRY(lp_index_level(P(index), summary.level, P(&info)));
    CHECK(lp_text_is(info.name, "Meadow"));
    FAILS(LP_NOT_FOUND, lp_index_level(index, id, &info));
    FAILS(LP_NOT_FOUND, lp_index_entity(index, id, &summary));
    FAILS(LP_NOT_FOUND, lp_index_neighbours(index, id, NULL, 0, &count));
    FAILS(LP_NOT_FOUND, lp_index_openings(index, id, NULL, 0, &count));
    FAILS(LP_NOT_FOUND, lp_index_levels_touching(index, id, info.rect, NULL, 0, &count));
    lp_index_close(index);
}

static lp_entity first(const lp_level *level, const char *type) {
    lp_entity entity;
    lp_status status = lp_level_entities(level, type, &entity, 1, &count);
    CHECK((status == LP_OK || status == LP_SHORT_BUFFER) && count > 0);
    return entity;
}

static void entities(void) {
    lp_entity entity;
    LIST(lp_entity, 2, lp_level_entities, P(meadow), "Coin");
    LIST(lp_text, 0, lp_entity_tags, P(meadow), coin.id);
    LIST(lp_shape, 0, lp_entity_shapes, P(meadow), coin.id);
    TRY(lp_level_entity(P(meadow), coin.id, P(&entity)));
    CHECK(lp_text_is(entity.name, "Coin"));
    FAILS(LP_NOT_FOUND, lp_level_entity(meadow, 0, &entity));
    FAILS(LP_NOT_FOUND, lp_entity_tags(meadow, 0, NULL, 0, &count));
    FAILS(LP_NOT_FOUND, lp_entity_shapes(meadow, 0, NULL, 0, &count));

    lp_entity slime = first(meadow, "Slime"), sign = first(meadow, "Sign"), door = first(meadow, "Door");
    int64_t integer = -7;
    double number = 0;
    bool locked;
    lp_text text;
    lp_field field;
    FAILS(LP_NOT_FOUND, lp_fields_int(&coin.fields, "weight", &integer));
    FAILS(LP_NOT_FOUND, lp_fields_int(&(lp_fields){0}, "value", &integer));
    FAILS(LP_WRONG_TYPE, lp_fields_int(&sign.fields, "text", &integer));
    CHECK(integer == -7);
    TRY(lp_fields_int(P(&coin.fields), P("value"), P(&integer)));
    TRY(lp_fields_number(P(&coin.fields), P("value"), P(&number)));
    CHECK(integer > 0 && number == integer);
    TRY(lp_fields_bool(P(&door.fields), P("locked"), P(&locked)));
    TRY(lp_fields_text(P(&sign.fields), P("text"), P(&text)));
    TRY(lp_fields_find(P(&slime.fields), P("patrol"), P(&field)));
    CHECK(field.kind == LP_VALUE_ARRAY && text.length > 0);
    LIST(lp_field, 1, lp_fields_list, P(&field.items));
    FAILS(LP_NOT_FOUND, lp_fields_find(&field.items, "", &field));
}

static void cells(void) {
    lp_layer layer;
    lp_cell cell, ground = {0, (int32_t)walls.rows - 1};
    lp_rect rect;
    uint32_t value;
    LIST(lp_layer, 3, lp_level_layers, P(meadow));
    TRY(lp_layer_describe(P(meadow), LP_BACKGROUND, P(&layer)));
    CHECK(layer.kind == LP_LAYER_BACKGROUND && layer.index == LP_BACKGROUND);
    TRY(lp_layer_cell_at(P(meadow), walls.index, middle, P(&cell)));
    TRY(lp_layer_cell_rect(P(meadow), walls.index, cell, P(&rect)));
    CHECK(rect.x == 160 && rect.y == 80 && rect.width == 16);
    TRY(lp_layer_value(P(meadow), walls.index, ground, P(&value)));
    CHECK(value != 0);
    OK(lp_layer_value(meadow, walls.index, (lp_cell){INT32_MIN, INT32_MAX}, &value));
    CHECK(value == 0);
    LIST(uint32_t, walls.columns * walls.rows, lp_layer_values, P(meadow), walls.index);
    LIST(lp_grid_value, 8, lp_layer_legend, P(meadow), walls.index);
    LIST(lp_tile, 50, lp_layer_tiles, P(meadow), walls.index);
    LIST(lp_tile, 1, lp_layer_tiles_at, P(meadow), walls.index, ground);
    FAILS(LP_NOT_FOUND, lp_level_layer(meadow, "Roof", &layer));
    FAILS(LP_NOT_FOUND, lp_layer_value(meadow, coin.layer, origin, &value));
    FAILS(LP_BAD_INDEX, lp_layer_describe(meadow, LP_NONE, &layer));
    FAILS(LP_BAD_INDEX, lp_layer_cell_at(meadow, 99, middle, &cell));
    FAILS(LP_BAD_INDEX, lp_layer_cell_rect(meadow, 99, origin, &rect));
    FAILS(LP_BAD_INDEX, lp_layer_value(meadow, 99, origin, &value));
    FAILS(LP_BAD_INDEX, lp_layer_values(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_layer_legend(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_layer_tiles(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_layer_tiles_at(meadow, 99, origin, NULL, 0, &count));
}

static void pictures(void) {
    lp_tile_info tile;
    lp_piece early, late;
    LIST(lp_tileset, 2, lp_pack_tilesets, P(world));
    // The settings animate the water, whose first frame is tile 24.
    TRY(lp_tile_describe(P(world), walls.tileset, 24, P(&tile)));
    OK(lp_tile_pieces(world, walls.tileset, 24, 0.2, &late, 1, &count));
    OK(lp_tile_pieces(world, walls.tileset, 25, 0, &early, 1, &count));
    CHECK(tile.is_animated && memcmp(&early.source, &late.source, sizeof late.source) == 0);
    LIST(lp_text, 0, lp_tile_tags, P(world), walls.tileset, 0);
    LIST(lp_piece, 1, lp_tile_pieces, P(world), walls.tileset, 24, NAN);
    LIST(lp_piece, 1, lp_tile_rect_pieces, P(world), coin.tile);
    LIST(lp_enum_value, 2, lp_enum_values, P(world), P("Item"));
    FAILS(LP_BAD_INDEX, lp_tile_describe(world, 99, 0, &tile));
    FAILS(LP_BAD_INDEX, lp_tile_tags(world, walls.tileset, LP_NONE, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_tile_pieces(world, LP_NONE, 0, 0, NULL, 0, &count));
    FAILS(LP_NOT_FOUND, lp_tile_rect_pieces(world, (lp_tile_rect){.tileset = LP_NONE}, NULL, 0, &count));
    FAILS(LP_NOT_FOUND, lp_enum_values(world, "Mood", NULL, 0, &count));

    lp_pack_info pack;
    lp_texture *texture;
    lp_texture_info info;
    TRY(lp_pack_describe(P(world), P(&pack)));
    FAILS(LP_BAD_INDEX, lp_texture_open(world, pack.texture_count, &texture));
    TRY(lp_texture_open(P(world), 0, P(&texture)));
    TRY(lp_texture_describe(P(texture), P(&info)));
    size_t size = (size_t)info.width * info.height * 4;
    uint8_t *pixels = malloc(size);
    FAILS(LP_SHORT_BUFFER, lp_texture_decode(texture, pixels + 1, size - 1));
    TRY(lp_texture_decode(P(texture), P(pixels), size));
    free(pixels);
    lp_texture_close(texture);
}

static void drawing(void) {
    lp_placement placed = {.level = meadow};
    lp_stage stage = {.placements = &placed, .placement_count = 1};
    lp_camera camera = {.center = middle, .size = {320, 180}};
    lp_mesh needed = {0};
    FAILS(LP_SHORT_BUFFER, lp_stage_draw(&stage, &camera, &needed));
    size_t quads = needed.quad_count, calls = needed.draw_count;
    lp_vertex *vertices = malloc(4 * quads * sizeof *vertices);
    uint32_t *indices = malloc(6 * quads * sizeof *indices);
    lp_draw *draws = malloc(calls * sizeof *draws);
#define MESH() &(lp_mesh){vertices, NULL, indices, quads, 0, draws, calls, 0}
    TRY(lp_stage_draw(P(&stage), P(&camera), P(MESH())));
    TRY(lp_layer_draw(P(&placed), walls.index, P(&camera), P(MESH())));
    TRY(lp_layers_draw_by_feet(P(&placed), P(&walls.index), 1, P(&camera), P(MESH())));
    TRY(lp_entity_draw(P(&placed), coin.id, middle, P(&camera), P(MESH())));
    TRY(lp_layer_draw(&(lp_placement){.level = P(meadow)}, 0, &camera, MESH()));
    TRY(lp_stage_draw(&stage, &camera, &(lp_mesh){P(vertices), NULL, NULL, quads, 0, P(draws), calls, 0}));
    lp_mesh few_quads = {vertices + 4, NULL, indices + 6, quads - 1, 0, draws, calls, 0};
    lp_mesh few_draws = {vertices, NULL, indices, quads, 0, draws + 1, calls - 1, 0};
    lp_mesh past_end = {vertices, NULL, indices, quads, SIZE_MAX - 1, draws, calls, SIZE_MAX};
    lp_mesh narrow = {vertices, (uint16_t *)indices, NULL, 16385, 0, draws, calls, 0};
    FAILS(LP_SHORT_BUFFER, lp_stage_draw(&stage, &camera, &few_quads));
    FAILS(LP_SHORT_BUFFER, lp_stage_draw(&stage, &camera, &few_draws));
    FAILS(LP_SHORT_BUFFER, lp_stage_draw(&stage, &camera, &past_end));
    FAILS(LP_BAD_ARGUMENT, lp_stage_draw(&stage, &camera, &narrow));
    FAILS(LP_BAD_INDEX, lp_layer_draw(&placed, 99, &camera, MESH()));
    FAILS(LP_BAD_INDEX, lp_layers_draw_by_feet(&placed, (uint32_t[]){0, 99}, 2, &camera, MESH()));
    FAILS(LP_BAD_ARGUMENT, lp_layers_draw_by_feet(&placed, NULL, 0, &camera, MESH()));
    FAILS(LP_BAD_ARGUMENT, lp_layers_draw_by_feet(&placed, (uint32_t[9]){0}, 9, &camera, MESH()));
    FAILS(LP_NOT_FOUND, lp_entity_draw(&placed, 0, middle, &camera, MESH()));
    lp_camera lost = {{NAN, INFINITY}, {-1, NAN}, NAN, 0, NAN, false};
    CHECK(lp_stage_draw(&stage, &lost, MESH()) != LP_INTERNAL);

    lp_sprite hen = {.sheet = "hen", .frame = 3};
    lp_frame frame;
    LIST(lp_sheet, 2, lp_pack_sheets, P(glade));
    LIST(lp_clip, 2, lp_sheet_clips, P(glade), P("hen"));
    LIST(lp_slice, 0, lp_sprite_slices, P(glade), P(&hen));
    TRY(lp_sprite_frame(P(glade), P(&hen), P(&frame)));
    CHECK(frame.number == 3);
    TRY(lp_sprite_draw(P(glade), P(&hen), P(MESH())));
    FAILS(LP_BAD_ARGUMENT, lp_sprite_frame(glade, &(lp_sprite){0}, &frame));
    FAILS(LP_BAD_INDEX, lp_sprite_frame(glade, &(lp_sprite){.sheet = "hen", .frame = 99}, &frame));
    FAILS(LP_NOT_FOUND, lp_sprite_draw(glade, &(lp_sprite){.sheet = "hen", .clip = "fly"}, MESH()));
    FAILS(LP_NOT_FOUND, lp_sheet_clips(glade, "fox", NULL, 0, &count));
    free(vertices), free(indices), free(draws);
}

static void colliding(void) {
    lp_placement placed;
    lp_vec2 point;
    size_t place;
    uint32_t value;
    TRY(lp_level_placement(P(meadow), P(&placed)));
    lp_placement flipped = {meadow, {1000, 0}, 0, true, false};
    TRY(lp_placement_to_stage(P(&flipped), middle, P(&point)));
    CHECK(point.x == 1000 + walls.columns * 16 - middle.x);
    TRY(lp_placement_to_level(P(&flipped), point, P(&point)));
    CHECK(point.x == middle.x);

    placed.corner = (lp_vec2){0, 0};
    lp_stage stage = {.placements = &placed, .placement_count = 1};
    lp_vec2 buried = {8, walls.rows * 16 - 8};
    lp_rect box = {40, 0, 10, 14};
    lp_hit hit;
    lp_mover mover;
    TRY(lp_stage_placement_at(P(&stage), middle, P(&place)));
    FAILS(LP_NOT_FOUND, lp_stage_placement_at(&stage, (lp_vec2){-1, -1}, &place));
    TRY(lp_stage_value(P(&stage), P("Collisions"), buried, P(&value)));
    CHECK(place == 0 && value != 0);
    LIST(lp_placed_layer, 3, lp_stage_layers, P(&stage));
    LIST(lp_placed_entity, 2, lp_stage_entities, P(&stage), "Coin");
    LIST(lp_shape, 1, lp_stage_shapes_at, P(&stage), buried, NULL);
    LIST(lp_shape, 2, lp_stage_shapes_touching, P(&stage), (lp_rect){0, 0, 999, 999}, NULL);
    TRY(lp_stage_cast_box(P(&stage), box, down, NULL, P(&hit)));
    TRY(lp_mover_init(P(&mover), box));
    TRY(lp_mover_step(P(&mover), P(&stage), down, NULL, NULL));
    TRY(lp_stage_slide(P(&stage), P(&box), down, NULL, &hit));
    CHECK(mover.is_on_floor && hit.is_hit && box.y == mover.body.y);

    lp_shape_info info;
    TRY(lp_shape_describe(P(&hit.shape), P(&info)));
    LIST(lp_vec2, 2, lp_shape_points, P(&hit.shape));
    TRY(lp_stage_cast_ray(P(&stage), (lp_vec2){-50, 0}, down, NULL, P(&hit)));
    CHECK(!hit.is_hit && hit.fraction == 1 && hit.travel.y == down.y);
    FAILS(LP_BAD_ARGUMENT, lp_shape_describe(&hit.shape, &info));
    FAILS(LP_BAD_ARGUMENT, lp_shape_points(&(lp_shape){.source = 77}, NULL, 0, &count));
    OK(lp_stage_cast_box(&stage, (lp_rect){NAN, 0, -5, INFINITY}, (lp_vec2){NAN, 1}, NULL, &hit));
    OK(lp_stage_cast_ray(&(lp_stage){0}, middle, down, NULL, &hit));

    lp_obstacle door = {box, LP_SOLID, {0, 0}}, odd = {box, 9, {0, 0}};
    lp_stage odd_kind = {&placed, 1, &odd, 1, 0, 0}, odd_depth = {&placed, 1, NULL, 0, 9, 0};
    TRY(lp_stage_cast_ray(&(lp_stage){P(&placed), 1, P(&door), 1, 0, 0}, middle, down, NULL, &hit));
    TRY(lp_stage_cast_ray(&(lp_stage){&(lp_placement){.level = P(meadow)}, 1, NULL, 0, 0, 0}, middle, down, NULL, &hit));
    FAILS(LP_BAD_ARGUMENT, lp_stage_cast_ray(&odd_kind, middle, down, NULL, &hit));
    FAILS(LP_BAD_ARGUMENT, lp_stage_cast_ray(&odd_depth, middle, down, NULL, &hit));
    FAILS(LP_NOT_FOUND, lp_stage_placement_at(&(lp_stage){&placed, 1, NULL, 0, LP_DEPTH_GIVEN, 5}, middle, &place));

    lp_points outlines[64];
    LIST(lp_group, 2, lp_level_groups, P(meadow));
    LIST(lp_shape, 1, lp_group_shapes, P(meadow), 0);
    LIST(lp_rect, 1, lp_group_rects, P(meadow), 0);
    LIST(lp_points, 0, lp_group_polygons, P(meadow), 0);
    LIST(lp_edge, 0, lp_group_edges, P(meadow), 1);
    LIST(lp_points, 1, lp_group_outlines, P(meadow), 0);
    LIST(lp_chain, 1, lp_group_chains, P(meadow), 0);
    OK(lp_group_outlines(meadow, 0, outlines, LENGTH(outlines), &count));
    LIST(lp_vec2, 4, lp_points_list, P(&outlines[0]));
    OK(lp_points_list(&(lp_points){0}, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_shapes(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_rects(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_polygons(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_edges(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_outlines(meadow, 99, NULL, 0, &count));
    FAILS(LP_BAD_INDEX, lp_group_chains(meadow, LP_NONE, NULL, 0, &count));
}

// Where a ray that falls down the third column stops.
static float floor_of(const lp_level *level) {
    lp_stage stage = {.placements = &(lp_placement){.level = level}, .placement_count = 1};
    lp_hit hit;
    OK(lp_stage_cast_ray(&stage, (lp_vec2){40, 0}, down, NULL, &hit));
    return hit.travel.y;
}

static void editing(void) {
    lp_level *level, *blank;
    lp_changes *changes;
    float saved = floor_of(meadow);
    lp_edit dirt = {.cell = {2, 1}, .kind = LP_EDIT_VALUE, .value = 1};
    TRY(lp_level_clone(P(meadow), P(&level)));
    FAILS(LP_BAD_INDEX, lp_level_edit(level, 99, &dirt, 1));
    FAILS(LP_BAD_INDEX, lp_level_fill(level, LP_BACKGROUND, &dirt, origin));
    FAILS(LP_BAD_EDIT, lp_level_edit(level, coin.layer, &dirt, 1));
    FAILS(LP_BAD_EDIT, lp_level_edit(level, walls.index, (lp_edit[]){dirt, {.cell = {-1, 0}}}, 2));
    FAILS(LP_BAD_ARGUMENT, lp_level_edit(level, walls.index, (lp_edit[]){dirt, {.kind = 99}}, 2));
    lp_edit stray = {.kind = LP_EDIT_TILE, .has_tileset = true, .tileset = 99};
    FAILS(LP_BAD_INDEX, lp_level_fill(level, walls.index, &stray, origin));
    CHECK(floor_of(level) == saved);
    TRY(lp_level_edit(P(level), walls.index, P(&dirt), 1));
    CHECK(floor_of(level) == 16 && floor_of(meadow) == saved);

    lp_tile tile;
    lp_edit painted = {{5, 0}, LP_EDIT_TILE, 3, true, walls.tileset, {.flip_y = true}, 0};
    OK(lp_level_edit(level, walls.index, &painted, 1));
    OK(lp_layer_tiles_at(level, walls.index, painted.cell, &tile, 1, &count));
    CHECK(tile.id == 3 && tile.orientation.flip_y && !tile.orientation.flip_x);

    TRY(lp_level_take_changes(P(level), P(&changes)));
    LIST(lp_changed_cell, 2, lp_changes_cells, P(changes));
    LIST(lp_changed_group, 1, lp_changes_groups, P(changes));
    lp_changes_close(changes);
    TRY(lp_level_meet(P(level), P(meadow)));
    FAILS(LP_BAD_ARGUMENT, lp_level_meet(level, level));

    uint8_t bytes[256];
    size_t length, left_out = 9;
    LIST(uint8_t, 8, lp_level_save_edits, P(level));
    OK(lp_level_save_edits(level, bytes, sizeof bytes, &length));
    TRY(lp_level_undo_all(P(level)));
    CHECK(floor_of(level) == saved);
    FAILS(LP_DAMAGED, lp_level_load_edits(level, bytes, length - 1, NULL));
    TRY(lp_level_load_edits(P(level), P(bytes), length, &left_out));
    CHECK(floor_of(level) == 16 && left_out == 0);

    FAILS(LP_BAD_EDIT, lp_level_blank(level, "Mine", (lp_vec2){NAN, -1}, &blank));
    TRY(lp_level_blank(P(level), P("Mine"), middle, P(&blank)));
    lp_level_close(level);
    FAILS(LP_BAD_EDIT, lp_level_load_edits(blank, bytes, length, NULL));
    dirt.cell = (lp_cell){0, 3};
    TRY(lp_level_fill(P(blank), walls.index, P(&dirt), (lp_cell){INT32_MAX, INT32_MAX}));
    CHECK(floor_of(blank) == 48);
    lp_level_close(blank);
}

static void reloading(const char *other) {
    lp_reloader *reloader;
    lp_pack *newer = world;
    remove("live.lpk");
    TRY(lp_reloader_open(P("live.lpk"), P(&reloader)));
    TRY(lp_reloader_poll(P(reloader), P(world), P(&newer)));
    CHECK(!newer);
    fclose(fopen("live.lpk", "wb"));
    FAILS(LP_DAMAGED, lp_reloader_poll(reloader, world, &newer));
    OK(lp_reloader_poll(reloader, world, &newer));
    CHECK(!newer && remove("live.lpk") == 0 && rename(other, "live.lpk") == 0);
    OK(lp_reloader_poll(reloader, world, &newer));
    CHECK(newer);
    LIST(lp_reloaded, 6, lp_reloader_levels, P(reloader));
    LIST(lp_reloaded, 6, lp_reloader_entities, P(reloader));
    LIST(uint32_t, 1, lp_reloader_textures, P(reloader));
    lp_pack_close(newer);
    lp_reloader_close(reloader);
    CHECK(rename("live.lpk", other) == 0);
}

int main(int argument_count, char **paths) {
    CHECK(argument_count == 3);
    opening(paths[1]);
    TRY(lp_pack_map(P(paths[1]), P(&world)));
    OK(lp_pack_read(paths[2], &glade));
    TRY(lp_level_open(P(world), "Meadow", P(&meadow)));
    TRY(lp_level_layer(P(meadow), P("Collisions"), P(&walls)));
    coin = first(meadow, "Coin");
    levels();
    entities();
    cells();
    pictures();
    drawing();
    colliding();
    editing();
    reloading(paths[2]);
    lp_pack_close(world);
    lp_pack_close(glade);
    lp_level_close(meadow);
    return 0;
}
