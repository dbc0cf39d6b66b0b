#include "scenes/voyage/inside.h"
#include "base/vector.h"
#include "render/drum/plan.h"

bool inside_create(inside *in, const scene_options *options, vast_error *error) {
    landscape *l = &in->landscape;
    vast_pos zero;
    TRY(forest_open(l, NULL, options->seed, error) &&
        check(vast_pos_add(&(vast_pos){0}, &(vast_dvec3){0, -DRUM_RADIUS_M, 0}, &zero), error));
    in->layout.struct_size = sizeof in->layout;
    TRY_VAST(vast_layout_resolve(l->layout, &in->layout, error));
    TRY(!options->picture || outdoors_create(&(outdoors_desc){options->quality, l->climate, zero, &in->layout, l->rules,
                                                              l->rule_count, l->species.count},
                                             &in->looks, error));
    TRY(landscape_load_species(l, in->looks, error));
    outdoors_reach reach = outdoors_reach_at(options->quality);
    vast_land_desc desc = {sizeof desc,
                           &counted_host,
                           zero,
                           l->layout,
                           l->species.items,
                           l->species.count,
                           l->rules,
                           l->rule_count,
                           .plant_radius_m = reach.plants_m + 200,
                           .split = reach.split,
                           .max_loads = 128};
    TRY_VAST(vast_land_create(&desc, &in->land, error));
    return streaming_create(in->land, l, in->looks, options->threads, &in->streaming, error);
}

void inside_destroy(inside *in) {
    streaming_destroy(in->streaming);
    vast_land_destroy(in->land);
    outdoors_destroy(in->looks);
    landscape_close(&in->landscape);
}

bool inside_draw(inside *in, const vast_origin *origin, const vast_body *eye, vast_fixed time, double elapsed_s,
                 const canvas *target, draw_stats *stats, vast_error *error) {
    outdoors_view view = {.origin = origin,
                          .pose = {eye->pos, dquat_narrow(eye->rotation)},
                          .elapsed_s = elapsed_s,
                          .time = time,
                          .hour = 15.4};
    return outdoors_draw(in->looks, in->land, &view, target, stats, error);
}
