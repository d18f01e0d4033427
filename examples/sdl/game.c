// The rules. There is no geometry here but the pack's.

#include "game.h"

#include <stdio.h>
#include <stdlib.h>

#include "world.h"

static const float SPEED = 110, GRAVITY = 800, JUMP = 310;

void check(lp_status status) {
    if (status != LP_OK) {
        fprintf(stderr, "error: %s\n", lp_error_message());
        exit(1);
    }
}

static void enter_storey(Game *game, int32_t depth) {
    game->stage.depths = LP_DEPTH_GIVEN;
    game->stage.depth = depth;
    check(lp_stage_entities(&game->stage, NULL, game->entities, MOST_ENTITIES, &game->entity_count));
}

void game_close(Game *game) {
    for (size_t i = 0; i < game->stage.placement_count; i++) lp_level_close(game->rooms[i]);
    lp_pack_close(game->pack);
}

void game_use(Game *game, lp_pack *pack) {
    game_close(game);
    game->pack = pack;
    game->caption = (lp_text){"", 0};

    lp_index *index;
    lp_level_info rooms[MOST_ROOMS];
    size_t count;
    check(lp_index_open(pack, &index));
    check(lp_index_levels(index, rooms, MOST_ROOMS, &count));
    for (size_t i = 0; i < count; i++) {
        check(lp_level_open_id(pack, rooms[i].id, &game->rooms[i]));
        check(lp_level_placement(game->rooms[i], &game->placements[i]));
    }
    lp_index_close(index);

    game->stage.placements = game->placements;
    game->stage.placement_count = count;
    game->stage.depths = LP_DEPTH_ALL;
    check(lp_stage_entities(&game->stage, WORLD_ENTITY_PLAYER, &game->start, 1, &count));
    enter_storey(game, game->stage.depth);
}

static void put_player(Game *game, const lp_placement *room, lp_vec2 feet) {
    check(lp_placement_to_stage(room, feet, &feet));
    check(lp_mover_init(&game->player, (lp_rect){feet.x - 5, feet.y - 14, 10, 14}));
    game->fall = 0;
    game->camera.center = feet;
    enter_storey(game, room->depth);
}

void game_restart(Game *game) {
    put_player(game, &game->placements[game->start.placement], game->start.entity.position);
    game->facing = 1;
}

bool game_shows(const Game *game, const lp_entity *entity) {
    for (size_t i = 0; i < game->taken_count; i++) {
        if (game->taken[i] == entity->id) return false;
    }
    return entity->id != game->start.entity.id;
}

static lp_vec2 middle(lp_rect rect) { return (lp_vec2){rect.x + rect.width / 2, rect.y + rect.height / 2}; }

static bool overlap(lp_rect a, lp_rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

static float clamp(float value, float least, float most) {
    return value < least ? least : value > most ? most : value;
}

static bool is_in(const Game *game, uint32_t wanted) {
    uint32_t value;
    check(lp_stage_value(&game->stage, WORLD_LAYER_COLLISIONS, middle(game->player.body), &value));
    return value == wanted;
}

static void move(Game *game, Controls controls, float seconds) {
    bool swims = is_in(game, WORLD_VALUE_COLLISIONS_WATER);
    if (controls.walk != 0) game->facing = (float)controls.walk;
    if (controls.jump && (game->player.is_on_floor || swims)) game->fall = -JUMP;
    game->player.wants_to_drop = controls.drop;
    game->fall = clamp(game->fall + GRAVITY * seconds, -JUMP, swims ? 40 : 400);

    lp_contacts met;
    lp_vec2 motion = {(float)controls.walk * SPEED * seconds, game->fall * seconds};
    check(lp_mover_step(&game->player, &game->stage, motion, NULL, &met));
    if (met.floor.is_met || met.ceiling.is_met) game->fall = 0;
}

// Crates are `separate` in levelpack.toml, so each of their shapes knows its cell.
static void break_crate(Game *game) {
    lp_hit hit;
    lp_shape_info shape;
    check(lp_stage_cast_ray(&game->stage, middle(game->player.body), (lp_vec2){20 * game->facing, 0}, NULL, &hit));
    if (!hit.is_hit) return;
    check(lp_shape_describe(&hit.shape, &shape));
    if (shape.value != WORLD_VALUE_COLLISIONS_CRATE) return;
    lp_edit empty = {.cell = shape.cell, .kind = LP_EDIT_VALUE, .value = 0};
    check(lp_level_edit(game->rooms[hit.shape.index], shape.layer, &empty, 1));
}

static void use_door(Game *game, const lp_entity *door) {
    bool is_locked = false;
    lp_field target;
    lp_fields_bool(&door->fields, WORLD_FIELD_DOOR_LOCKED, &is_locked);
    check(lp_fields_find(&door->fields, WORLD_FIELD_DOOR_TARGET, &target));
    for (size_t i = 0; i < game->stage.placement_count && !is_locked; i++) {
        lp_level_info room;
        check(lp_level_describe(game->rooms[i], &room));
        if (room.id == target.level) put_player(game, &game->placements[i], target.position);
    }
}

static void meet_entities(Game *game, Controls controls) {
    for (size_t i = 0; i < game->entity_count; i++) {
        const lp_entity *entity = &game->entities[i].entity;
        if (!overlap(game->entities[i].rect, game->player.body) || !game_shows(game, entity)) continue;
        if (lp_text_is(entity->name, WORLD_ENTITY_COIN) && game->taken_count < MOST_ENTITIES) {
            int64_t worth = 1;
            lp_fields_int(&entity->fields, WORLD_FIELD_COIN_VALUE, &worth);
            game->coins += worth;
            game->taken[game->taken_count++] = entity->id;
        } else if (lp_text_is(entity->name, WORLD_ENTITY_SIGN)) {
            lp_fields_text(&entity->fields, WORLD_FIELD_SIGN_TEXT, &game->caption);
        } else if (lp_text_is(entity->name, WORLD_ENTITY_DOOR) && controls.use) {
            use_door(game, entity);
            return;
        }
    }
}

// Keeps the view inside the player's room.
static void follow(Game *game, float seconds) {
    lp_vec2 wanted = middle(game->player.body), *center = &game->camera.center;
    size_t place;
    if (lp_stage_placement_at(&game->stage, wanted, &place) == LP_OK) {
        lp_level_info room;
        check(lp_level_describe(game->rooms[place], &room));
        lp_fields_text(&room.fields, WORLD_FIELD_LEVEL_TITLE, &game->caption);
        wanted.x = clamp(wanted.x, room.rect.x + VIEW_WIDTH / 2, room.rect.x + room.rect.width - VIEW_WIDTH / 2);
        wanted.y = clamp(wanted.y, room.rect.y + VIEW_HEIGHT / 2, room.rect.y + room.rect.height - VIEW_HEIGHT / 2);
    }
    center->x += (wanted.x - center->x) * seconds * 10;
    center->y += (wanted.y - center->y) * seconds * 10;
    game->camera.seconds += seconds;
}

void game_update(Game *game, Controls controls, float seconds) {
    move(game, controls, seconds);
    if (controls.hit) break_crate(game);
    follow(game, seconds);
    meet_entities(game, controls);
    if (is_in(game, WORLD_VALUE_COLLISIONS_SPIKES) || game->player.body.y > 2000) game_restart(game);
}
