#ifndef PAINTER_H
#define PAINTER_H

#include <SDL.h>
#include <levelpack.h>

typedef struct Painter {
    SDL_Renderer *renderer;
    SDL_Texture **textures;
    uint32_t texture_count;
    lp_mesh mesh;
} Painter;

// Uploads a pack's textures, in place of those that it had.
void painter_use(Painter *painter, const lp_pack *pack);
// Draws the mesh and empties it. If the mesh was too short, it grows that instead and returns false.
bool painter_flush(Painter *painter, const lp_camera *camera);
void painter_close(Painter *painter);

#endif
