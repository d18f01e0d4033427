// Prints all that the C library reads from some packs. transcript.rs prints the same through Rust.
// It needs AddressSanitizer, whose hook shows that reading allocates nothing.

#include "check.h"

#include <inttypes.h>

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));

static size_t allocations;
static void on_malloc(const volatile void *block, size_t size) { (void)block, (void)size, allocations++; }
static void on_free(const volatile void *block) { (void)block; }

#define READ(call)                      \
    do {                                \
        size_t before = allocations;    \
        OK(call);                       \
        CHECK(allocations == before);   \
    } while (0)

// Loops over a list, in a buffer of just its size, so that a write past the end is caught.
#define EACH(type, item, function, ...)                                                \
    for (size_t item##_count = 0, once = 1; once; once = 0)                            \
        for (type *item##_all = (listed(function(__VA_ARGS__, NULL, 0, &item##_count)), \
                                 buffer(item##_count * sizeof(type))),                 \
                  *item = (listed(function(__VA_ARGS__, item##_all, item##_count, &item##_count)), \
                           unchanged(), item##_all);                                   \
             item < item##_all + item##_count || (free(item##_all), 0); item++)

static size_t after_buffer;
static void listed(lp_status status) { OK(status); }
static void unchanged(void) { CHECK(allocations == after_buffer); }
static void *buffer(size_t size) {
    void *block = malloc(size);
    after_buffer = allocations;
    return block;
}

// A line has a label, a text, and the bits of each number as a double.
static void say(const char *label, lp_text text, const double *numbers, size_t count) {
    printf("%s ", label);
    fwrite(text.bytes, 1, text.length, stdout);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        printf(" %" PRIx64, bits);
    }
    printf("\n");
}

#define SAY(label, text, ...) \
    say(label, text, (double[]){__VA_ARGS__}, LENGTH(((double[]){__VA_ARGS__})))
#define XY(point) (point).x, (point).y
#define RECT(rect) XY(rect), (rect).width, (rect).height
#define RGBA(color) (color).r, (color).g, (color).b, (color).a
#define FLIPS(own) (own).flip_x, (own).flip_y, (own).transpose
static const lp_text NO_TEXT = {"", 0};

static uint32_t hash(const void *bytes, size_t length) {
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++) sum = sum * 31 + ((const uint8_t *)bytes)[i];
    return sum;
}

static void fields(const lp_fields *all) {
    EACH(lp_field, field, lp_fields_list, all) {
        SAY("field", field->name, field->kind);
        switch (field->kind) {
        case LP_VALUE_NULL: break;
        case LP_VALUE_BOOL: SAY("bool", NO_TEXT, field->boolean); break;
        case LP_VALUE_INT: SAY("number", NO_TEXT, field->integer); break;
        case LP_VALUE_FLOAT: SAY("number", NO_TEXT, field->number); break;
        case LP_VALUE_STRING:
        case LP_VALUE_FILE:
        case LP_VALUE_ENUM: SAY("text", field->text, 0); break;
        case LP_VALUE_COLOR: SAY("color", NO_TEXT, RGBA(field->color)); break;
        case LP_VALUE_POINT: SAY("point", NO_TEXT, XY(field->cell), XY(field->position)); break;
        case LP_VALUE_TILE: SAY("tile", NO_TEXT, field->tile.tileset, RECT(field->tile.rect)); break;
        case LP_VALUE_ENTITY:
            SAY("target", field->text, field->entity, field->level, XY(field->position));
            break;
        case LP_VALUE_ARRAY:
        case LP_VALUE_STRUCT: fields(&field->items); break;
        }
    }
}

enum { QUADS = 1 << 14 };
static lp_vertex vertices[4 * QUADS];
static uint16_t indices16[6 * QUADS];
static uint32_t indices32[6 * QUADS];
static lp_draw draws[QUADS];
static lp_mesh mesh = {vertices, indices16, indices32, QUADS, 0, draws, QUADS, 0};

static void flush(const char *label) {
    for (lp_draw *draw = draws; draw < draws + mesh.draw_count; draw++) {
        uint32_t sum = hash(vertices + 4 * draw->first_quad, 4 * draw->quad_count * sizeof *vertices);
        SAY(label, NO_TEXT, draw->texture, draw->quad_count, sum, draw->placement, draw->entity, draw->foot);
    }
    for (size_t i = 0; i < 6 * mesh.quad_count; i++) CHECK(indices16[i] == indices32[i]);
    SAY("indices", NO_TEXT, hash(indices16, 6 * mesh.quad_count * sizeof *indices16));
    mesh.quad_count = mesh.draw_count = 0;
}

static void shape(const lp_shape *own) {
    lp_shape_info info;
    READ(lp_shape_describe(own, &info));
    SAY("shape", info.name, own->source, own->kind, own->index, RECT(info.bounds), info.entity, XY(info.cell));
    EACH(lp_vec2, point, lp_shape_points, own) SAY("corner", NO_TEXT, XY(*point));
}

static void points(const char *label, const lp_points *all) {
    EACH(lp_vec2, point, lp_points_list, all) SAY(label, NO_TEXT, XY(*point));
}

static void collision(const lp_level *level) {
    EACH(lp_group, group, lp_level_groups, level) {
        uint32_t index = (uint32_t)(group - group_all);
        SAY("group", group->name, group->kind, group->value, group->layer, group->friction, group->mask);
        EACH(lp_rect, rect, lp_group_rects, level, index) SAY("rect", NO_TEXT, RECT(*rect));
        EACH(lp_edge, edge, lp_group_edges, level, index) SAY("edge", NO_TEXT, XY(edge->start), XY(edge->end));
        EACH(lp_points, polygon, lp_group_polygons, level, index) points("polygon", polygon);
        EACH(lp_points, outline, lp_group_outlines, level, index) points("outline", outline);
        EACH(lp_chain, chain, lp_group_chains, level, index) {
            SAY("ghosts", NO_TEXT, XY(chain->before), XY(chain->after));
            points("chain", &chain->points);
        }
    }
}

static void layer(const lp_placement *placed, const lp_layer *own, const lp_camera *camera) {
    const lp_level *level = placed->level;
    SAY("layer", own->name, own->index, own->kind, own->is_visible, own->opacity, own->columns, own->rows);
    fields(&own->fields);
    uint32_t sum = 0;
    if (own->has_grid) EACH(uint32_t, value, lp_layer_values, level, own->index) sum = sum * 31 + *value;
    EACH(lp_tile, tile, lp_layer_tiles, level, own->index) sum = sum * 31 + tile->id;
    SAY("cells", NO_TEXT, sum);
    lp_cell cell;
    READ(lp_layer_cell_at(level, own->index, camera->center, &cell));
    EACH(lp_tile, tile, lp_layer_tiles_at, level, own->index, cell) {
        SAY("tile", NO_TEXT, tile->tileset, tile->id, XY(tile->position), FLIPS(tile->orientation));
    }
    if (own->is_y_sorted) {
        READ(lp_layers_draw_by_feet(placed, (uint32_t[]){own->index, own->index}, 2, camera, &mesh));
        flush("run");
    }
}

static bool is_not_first(const lp_shape *own, void *count) {
    ++*(int *)count;
    return own->index != 0;
}

// The level, a mirrored copy to its right, and a lift across both.
static void staged(const lp_level *level, lp_rect rect) {
    lp_placement placements[] = {{.level = level}, {level, {rect.width, 0}, 0, true, false}};
    lp_obstacle lift = {{0, rect.height / 2, 2 * rect.width, 8}, LP_ONE_WAY, {0, 0}};
    lp_stage stage = {placements, 2, &lift, 1, LP_DEPTH_OF_FIRST, 0};
    lp_camera camera = {{rect.width, rect.height / 2}, {320, 180}, 30, LP_PART_COLOR, 1.5, false};
    READ(lp_stage_draw(&stage, &camera, &mesh));
    flush("draw");
    EACH(lp_placed_layer, own, lp_stage_layers, &stage) SAY("placed", NO_TEXT, own->placement, own->layer);
    EACH(lp_placed_entity, own, lp_stage_entities, &stage, NULL) SAY("at", NO_TEXT, own->placement, RECT(own->rect));

    for (int step = 0; step < 8; step++) {
        lp_rect box = {rect.width * step / 4, rect.height * (step % 4) / 4, 10, 14};
        lp_vec2 motion = {step % 2 ? 90 : -90, 200}, corner = {box.x, box.y};
        int asked = 0;
        lp_filter second = {1 << LP_SOLID | 1 << LP_AREA, is_not_first, &asked};
        lp_stage bare = {.placements = placements, .placement_count = 2};
        lp_hit hits[3];
        READ(lp_stage_cast_box(&bare, box, motion, NULL, &hits[2]));
        READ(lp_stage_cast_box(&stage, box, motion, NULL, &hits[0]));
        READ(lp_stage_cast_ray(&stage, corner, motion, &second, &hits[1]));
        for (lp_hit *hit = hits; hit < hits + LENGTH(hits); hit++) {
            if (!hit->is_hit) continue;
            SAY("hit", NO_TEXT, hit->fraction, XY(hit->travel), XY(hit->normal));
            shape(&hit->shape);
        }
        EACH(lp_shape, own, lp_stage_shapes_touching, &stage, box, NULL) shape(own);
        EACH(lp_shape, own, lp_stage_shapes_at, &stage, corner, &second) shape(own);

        lp_mover mover;
        lp_contacts met;
        READ(lp_mover_init(&mover, box));
        for (int frame = 0; frame < 3; frame++) {
            mover.wants_to_drop = frame == 2;
            READ(lp_mover_step(&mover, &stage, motion, NULL, &met));
            SAY("mover", NO_TEXT, XY(mover.body), mover.is_on_floor, XY(met.wall.normal), met.ceiling.is_met);
        }
        READ(lp_stage_slide(&stage, &box, motion, NULL, NULL));
        SAY("slid", NO_TEXT, XY(box));
    }
}

static void level(const lp_pack *pack, lp_id id) {
    lp_level *level;
    lp_level_info info;
    OK(lp_level_open_id(pack, id, &level));
    READ(lp_level_describe(level, &info));
    SAY("level", info.name, info.id, info.world, RECT(info.rect), info.depth, RGBA(info.color));
    fields(&info.fields);
    lp_placement placed = {.level = level};
    lp_camera camera = {.center = {info.rect.width / 2, info.rect.height / 2}, .size = {320, 180}};
    EACH(uint32_t, texture, lp_level_textures, level) SAY("uses", NO_TEXT, *texture);
    EACH(lp_layer, own, lp_level_layers, level) layer(&placed, own, &camera);
    EACH(lp_entity, own, lp_level_entities, level, NULL) {
        SAY("entity", own->name, own->id, own->layer, XY(own->position), RECT(own->rect), own->form);
        SAY("label", own->label, own->rotation, hash(own->points, own->point_count * sizeof(lp_vec2)));
        fields(&own->fields);
        READ(lp_entity_draw(&placed, own->id, (lp_vec2){3, 4}, &camera, &mesh));
        flush("picture");
    }
    collision(level);
    staged(level, info.rect);
    lp_level_close(level);
}

static void sprites(const lp_pack *pack) {
    EACH(lp_sheet, sheet, lp_pack_sheets, pack) {
        char sheet_name[64], clip_name[64];
        snprintf(sheet_name, sizeof sheet_name, "%.*s", (int)sheet->name.length, sheet->name.bytes);
        EACH(lp_clip, clip, lp_sheet_clips, pack, sheet_name) {
            snprintf(clip_name, sizeof clip_name, "%.*s", (int)clip->name.length, clip->name.bytes);
            lp_sprite sprite = {sheet_name, clip_name, 0.45, 0, {7, 9}, true, &(lp_color){1, 2, 3, 4}};
            lp_frame frame;
            READ(lp_sprite_frame(pack, &sprite, &frame));
            SAY("clip", clip->name, clip->seconds, frame.number, frame.is_over);
            EACH(lp_slice, slice, lp_sprite_slices, pack, &sprite) SAY("slice", slice->name, RECT(slice->rect));
            READ(lp_sprite_draw(pack, &sprite, &mesh));
            flush("sprite");
        }
    }
}

static void texture(const lp_pack *pack, uint32_t number) {
    lp_texture *texture;
    lp_texture_info info;
    OK(lp_texture_open(pack, number, &texture));
    READ(lp_texture_describe(texture, &info));
    size_t size = (size_t)info.width * info.height * 4;
    uint8_t *pixels = malloc(size);
    READ(lp_texture_decode(texture, pixels, size));
    SAY("texture", NO_TEXT, info.width, info.height, info.is_smooth, hash(pixels + size / 2, info.width * 2));
    free(pixels);
    lp_texture_close(texture);
}

int main(int count, char **paths) {
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    for (int i = 1; i < count; i++) {
        lp_pack *pack;
        lp_index *index;
        lp_pack_info info;
        size_t before = allocations;
        OK(lp_pack_map(paths[i], &pack));
        CHECK(allocations > before);
        OK(lp_index_open(pack, &index));
        EACH(lp_world, world, lp_index_worlds, index) SAY("world", world->name, world->id, world->layout);
        EACH(lp_entity_summary, own, lp_index_entities, index, NULL) {
            SAY("summary", own->name, own->id, own->level, XY(own->position));
        }
        EACH(lp_level_info, own, lp_index_levels, index) {
            EACH(lp_neighbour, next, lp_index_neighbours, index, own->id) {
                SAY("neighbour", own->name, next->level, next->direction);
            }
            EACH(lp_opening, gap, lp_index_openings, index, own->id) SAY("opening", NO_TEXT, gap->side, RECT(gap->rect));
            level(pack, own->id);
        }
        sprites(pack);
        READ(lp_pack_describe(pack, &info));
        if (info.texture_count > 0) texture(pack, 0);
        // Handles close in any order.
        lp_pack_close(pack);
        lp_index_close(index);
    }
    return 0;
}
