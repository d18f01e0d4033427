#ifndef GAME_H
#define GAME_H

#include <levelpack.h>

enum { VIEW_WIDTH = 320, VIEW_HEIGHT = 180, MOST_ROOMS = 32, MOST_ENTITIES = 512 };

typedef struct Controls {
    int walk;
    bool jump, drop, use, hit;
} Controls;

typedef struct Game {
    lp_pack *pack;
    // The world is small, so all of its rooms stay open. The stage keeps to the player's storey.
    lp_level *rooms[MOST_ROOMS];
    lp_placement placements[MOST_ROOMS];
    lp_stage stage;
    // Those of the player's storey.
    lp_placed_entity entities[MOST_ENTITIES];
    size_t entity_count;
    lp_placed_entity start;

    lp_mover player;
    float fall, facing;
    lp_camera camera;
    lp_id taken[MOST_ENTITIES];
    size_t taken_count;
    int64_t coins;
    lp_text caption;
} Game;

// Ends the program with the library's message, unless the call worked.
void check(lp_status status);

// Takes over a pack: the first, or one that was built again.
void game_use(Game *game, lp_pack *pack);
void game_restart(Game *game);
void game_update(Game *game, Controls controls, float seconds);
bool game_shows(const Game *game, const lp_entity *entity);
void game_close(Game *game);

#endif
