#include "support/valley.h"

static vast_result ridges(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const vast_layout *layout = user;
    double spacing = layout->spacing_m * (1 << key->level),
           period = layout->ring_radius_m ? 2 * M_PI * layout->ring_radius_m : 1500;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            double turn = 2 * M_PI * (double)(key->x * VAST_TILE_QUADS + i) * spacing / period,
                   z = (double)(key->z * VAST_TILE_QUADS + j) * spacing;
            *out++ = (float)(22 * sin(9 * turn) + 18 * cos(z / 31) + sin(83 * turn + z / 3));
        }
    return VAST_OK;
}

vast_result valley_create(valley *v, valley_desc desc) {
    static vast_species species[1000];
    static vast_scatter_rule rules[COUNT(species)];
    for (uint32_t i = 0; i < desc.species; i++) {
        species[i] = (vast_species){sizeof *species, {0, 1, 0}, 1, {40, 90.f + (float)(i % 7), 300}, .fade_m = 6};
        rules[i] = (vast_scatter_rule){sizeof *rules, .key = i + 1, .species = i, .per_hectare = 150. / desc.species};
    }
    *v = (valley){.layout = {sizeof v->layout, 128, 2, 17, -40, .levels = desc.levels ? desc.levels : 1,
                             .ring_radius_m = desc.ring_radius_m}};
    assert_ok(vast_layout_resolve(&v->layout, &v->layout, NULL));
    vast_land_desc land = {
        sizeof land, desc.host,    parse_pos("26000ly,1e20,-3au"), &v->layout,      species, desc.species,
        rules,       desc.species, .plant_radius_m = 160,          .horizon_m = 360};
    vast_result result = vast_land_create(&land, &v->land, NULL);
    vast_land_source source = {sizeof source, &v->layout, .heights = ridges};
    return result == VAST_OK ? vast_loader_create(v->land, &source, &v->loader, NULL) : result;
}

void valley_destroy(valley *v) {
    vast_loader_destroy(v->loader);
    vast_land_destroy(v->land);
}

vast_pos valley_place(const valley *v, double x, double z, double above_m) {
    const vast_surface *surface = vast_land_surface(v->land);
    vast_pos flat = moved((vast_pos){0}, x, 0, z), pos;
    vast_ground ground;
    assert_ok(vast_surface_place(surface, &flat, &pos, NULL));
    assert_ok(vast_loader_ground(v->loader, &pos, &ground, NULL));
    flat = moved(flat, 0, ground.height_m + above_m, 0);
    assert_ok(vast_surface_place(surface, &flat, &pos, NULL));
    return pos;
}

void outlook_aim(outlook *o, const valley *v, vast_pos eye, double heading) {
    vast_dvec3 stray = random_vector(100);
    vast_dquat axes = random_rotation(), up;
    vast_pos flat;
    o->eye = eye;
    o->origin = (vast_origin){
        .pos = moved(eye, stray.x, stray.y, stray.z), .rotation = axes, .units_per_m = pow(10, random_between(-1, 2))};
    assert_ok(vast_surface_flatten(vast_land_surface(v->land), &eye, &flat, &up));
    vast_dquat turn = vast_dquat_multiply(up, vast_dquat_about((vast_dvec3){0, 1, 0}, heading));
    lens_aim(&o->lens, &o->origin, vast_origin_to_view(&o->origin, &eye),
             vast_dquat_multiply(vast_dquat_inverse(axes), turn), 0.5 * o->origin.units_per_m,
             400 * o->origin.units_per_m);
    o->camera = (vast_land_camera){sizeof o->camera, &o->origin, o->lens.view_projection,
                                   .depth_range = VAST_DEPTH_MINUS_ONE_TO_ONE};
}
