#include "terrain/eye.h"

vast_result vast_terrain_eye_create(const vast_terrain *terrain, vast_terrain_eye **out, vast_error *error) {
    vast_terrain_eye *eye = vasti_allocate(&terrain->host, 1, sizeof *eye, error);
    if (!eye)
        return VAST_ERR_MEMORY;
    eye->host = terrain->host;
    eye->terrain = terrain;
    *out = eye;
    return VAST_OK;
}

void vast_terrain_eye_destroy(vast_terrain_eye *eye) {
    if (!eye)
        return;
    vast_host host = eye->host;
    vasti_choice_release(&eye->choice, &host);
    VASTI_RELEASE_ARRAY(&host, eye->draws);
    VASTI_RELEASE_ARRAY(&host, eye->grids);
    vasti_occluders_release(&eye->occluders, &host);
    vasti_release(&host, eye, 1, sizeof *eye);
}
