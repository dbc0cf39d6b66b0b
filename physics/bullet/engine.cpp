#include <vast/bullet.h>

vast_result vast_bullet_physics_create(const vast_physics_desc *, const vast_bullet_desc *, vast_physics **,
                                       vast_error *) {
    return VAST_ERR_ARGUMENT;
}
