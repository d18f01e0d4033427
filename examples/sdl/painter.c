// Gives the library's textures and triangles to SDL's renderer.

#include "painter.h"

#include "game.h"

static SDL_Texture *upload(SDL_Renderer *renderer, const lp_pack *pack, uint32_t number) {
    lp_texture *texture;
    lp_texture_info info;
    check(lp_texture_open(pack, number, &texture));
    check(lp_texture_describe(texture, &info));
    size_t size = (size_t)info.width * info.height * 4;
    uint8_t *pixels = SDL_malloc(size);
    check(lp_texture_decode(texture, pixels, size));
    lp_texture_close(texture);

    int width = (int)info.width, height = (int)info.height;
    SDL_Texture *made = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height);
    SDL_UpdateTexture(made, NULL, pixels, width * 4);
    SDL_SetTextureBlendMode(made, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(made, info.is_smooth ? SDL_ScaleModeLinear : SDL_ScaleModeNearest);
    SDL_free(pixels);
    return made;
}

static void drop_textures(Painter *painter) {
    for (uint32_t i = 0; i < painter->texture_count; i++) SDL_DestroyTexture(painter->textures[i]);
    SDL_free(painter->textures);
}

void painter_use(Painter *painter, const lp_pack *pack) {
    lp_pack_info info;
    check(lp_pack_describe(pack, &info));
    drop_textures(painter);
    painter->texture_count = info.texture_count;
    painter->textures = SDL_calloc(info.texture_count, sizeof *painter->textures);
    for (uint32_t i = 0; i < info.texture_count; i++) painter->textures[i] = upload(painter->renderer, pack, i);
}

static void grow(lp_mesh *mesh) {
    mesh->quad_capacity += mesh->quad_count;
    mesh->draw_capacity += mesh->draw_count;
    mesh->vertices = SDL_realloc(mesh->vertices, 4 * mesh->quad_capacity * sizeof *mesh->vertices);
    mesh->indices32 = SDL_realloc(mesh->indices32, 6 * mesh->quad_capacity * sizeof *mesh->indices32);
    mesh->draws = SDL_realloc(mesh->draws, mesh->draw_capacity * sizeof *mesh->draws);
}

static void submit(const Painter *painter, const lp_camera *camera) {
    const lp_mesh *mesh = &painter->mesh;
    int width, height, stride = sizeof *mesh->vertices;
    SDL_GetRendererOutputSize(painter->renderer, &width, &height);
    float zoom = (float)width / camera->size.x;
    for (size_t i = 0; i < 4 * mesh->quad_count; i++) {
        lp_vec2 *point = &mesh->vertices[i].position;
        point->x = (point->x - camera->center.x) * zoom + (float)width / 2;
        point->y = (point->y - camera->center.y) * zoom + (float)height / 2;
    }
    for (size_t i = 0; i < mesh->draw_count; i++) {
        const lp_draw *draw = &mesh->draws[i];
        const lp_vertex *first = mesh->vertices + 4 * draw->first_quad;
        SDL_Texture *texture = draw->texture == LP_NONE ? NULL : painter->textures[draw->texture];
        // Every quad has the same pattern of indices, so those at the start serve each draw.
        SDL_RenderGeometryRaw(painter->renderer, texture, &first->position.x, stride,
                              (const SDL_Color *)&first->color, stride, &first->uv.x, stride,
                              4 * (int)draw->quad_count, mesh->indices32, 6 * (int)draw->quad_count, 4);
    }
}

bool painter_flush(Painter *painter, const lp_camera *camera) {
    lp_mesh *mesh = &painter->mesh;
    bool fits = mesh->quad_count <= mesh->quad_capacity && mesh->draw_count <= mesh->draw_capacity;
    if (fits) {
        submit(painter, camera);
    } else {
        grow(mesh);
    }
    mesh->quad_count = mesh->draw_count = 0;
    return fits;
}

void painter_close(Painter *painter) {
    drop_textures(painter);
    SDL_free(painter->mesh.vertices);
    SDL_free(painter->mesh.indices32);
    SDL_free(painter->mesh.draws);
}
