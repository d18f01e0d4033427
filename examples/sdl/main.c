// The window, the keys and the loop. The one argument is the pack.

#include <stdio.h>

#include "game.h"
#include "painter.h"

// A mesh that is too short is no error here: painter_flush grows it.
static void added(lp_status status) {
    if (status != LP_SHORT_BUFFER) check(status);
}

static void add_frame(const Game *game, lp_mesh *mesh) {
    added(lp_stage_draw(&game->stage, &game->camera, mesh));
    // The camera hides entities, because some have been taken and the player has moved.
    for (size_t i = 0; i < game->entity_count; i++) {
        const lp_placed_entity *own = &game->entities[i];
        if (game_shows(game, &own->entity)) {
            added(lp_entity_draw(&game->placements[own->placement], own->entity.id, (lp_vec2){0, 0}, &game->camera, mesh));
        }
    }
    const lp_placed_entity *start = &game->start;
    lp_rect body = game->player.body;
    lp_vec2 moved = {body.x + body.width / 2 - start->position.x, body.y + body.height - start->position.y};
    added(lp_entity_draw(&game->placements[start->placement], start->entity.id, moved, &game->camera, mesh));
}

// Returns false once the player quits.
static bool read_controls(Controls *controls) {
    *controls = (Controls){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        controls->jump |= key == SDLK_SPACE;
        controls->drop |= key == SDLK_DOWN;
        controls->use |= key == SDLK_UP;
        controls->hit |= key == SDLK_x;
    }
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    controls->walk = held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT];
    return true;
}

static void show_title(SDL_Window *window, const Game *game) {
    char title[256];
    SDL_snprintf(title, sizeof title, "%d coins   %.*s", (int)game->coins, (int)game->caption.length, game->caption.bytes);
    for (char *end; (end = SDL_strchr(title, '\n'));) *end = ' ';
    if (SDL_strcmp(title, SDL_GetWindowTitle(window)) != 0) SDL_SetWindowTitle(window, title);
}

int main(int count, char **arguments) {
    const char *path = count > 1 ? arguments[1] : "world.lpk";
    static Game game = {.camera = {.size = {VIEW_WIDTH, VIEW_HEIGHT}, .hidden_parts = LP_PART_ENTITIES}};
    Painter painter = {0};
    SDL_Window *window;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(3 * VIEW_WIDTH, 3 * VIEW_HEIGHT, 0, &window, &painter.renderer)) {
        fprintf(stderr, "error: %s\n", SDL_GetError());
        return 1;
    }
    SDL_SetRenderDrawBlendMode(painter.renderer, SDL_BLENDMODE_BLEND);

    lp_pack *pack;
    lp_reloader *reloader;
    check(lp_pack_map(path, &pack));
    check(lp_reloader_open(path, &reloader));
    game_use(&game, pack);
    painter_use(&painter, pack);
    game_restart(&game);

    Controls controls;
    for (Uint64 last = SDL_GetTicks64(); read_controls(&controls);) {
        if (lp_reloader_poll(reloader, game.pack, &pack) != LP_OK) {
            fprintf(stderr, "warning: %s\n", lp_error_message());
        } else if (pack) {
            game_use(&game, pack);
            painter_use(&painter, pack);
        }
        Uint64 now = SDL_GetTicks64();
        game_update(&game, controls, SDL_min((float)(now - last) / 1000, 1.0f / 30));
        last = now;

        SDL_RenderClear(painter.renderer);
        do add_frame(&game, &painter.mesh);
        while (!painter_flush(&painter, &game.camera));
        SDL_RenderPresent(painter.renderer);
        show_title(window, &game);
        SDL_Delay(1);
    }

    lp_reloader_close(reloader);
    game_close(&game);
    painter_close(&painter);
    SDL_Quit();
    return 0;
}
