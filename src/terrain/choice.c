// A restricted quadtree (Von Herzen and Barr, 1987), built from the top down.
//
// The usual way forces a coarse neighbour to split, which needs tiles that may not have loaded. Here a tile waits for
// its neighbours instead, so the surface is whole with any set of tiles.
//
// A tile's slack is how far the camera has come past the place where it splits. Its children start as its own surface,
// and morph to theirs over the first stretch of that. A tile waits until it and its neighbours have finished morphing,
// so its slack is also at most what their parents have beyond that stretch. Each term changes little when the camera
// moves little, and so the surface never jumps.
#include "terrain/choice.h"
#include "space/fixed.h"

#include <string.h>

enum { WHOLLY_MORPHED = UINT16_MAX };

// The stretch, in widths of the tile that splits. Those of all levels below a tile add up to twice its own, and must
// fit into `split_widths - 1` for the finest level to be whole at the camera. Some room is left for steep ground.
static double morph_widths(double split_widths) {
    return vasti_clamp(0.3 * (split_widths - 1), split_widths / 30, split_widths / 10);
}

static uint16_t morph_at(double slack_m, double morph_m) {
    return (uint16_t)((1 - vasti_min(slack_m / morph_m, 1)) * WHOLLY_MORPHED);
}

static bool has_all_children(const vasti_tile *tile) {
    const uint32_t *children = &tile->links[VASTI_LINK_CHILDREN];
    return children[0] && children[1] && children[2] && children[3];
}

static void add_member(vasti_family *family, int member, const vast_terrain *terrain, uint32_t index) {
    const vasti_tile *tile = &terrain->tiles.items[index];
    vast_vec3 centre = vasti_narrow(vasti_add(vasti_pos_diff(&tile->corner, &family->corner), tile->centre)),
              half = vasti_narrow(tile->half);
    family->centre[0][member] = centre.x, family->centre[1][member] = centre.y, family->centre[2][member] = centre.z;
    family->half[0][member] = half.x, family->half[1][member] = half.y, family->half[2][member] = half.z;
    family->tiles[member] = index;
    family->level = (int8_t)vasti_level(&tile->key);
    family->members |= (uint8_t)(1 << member);
    family->can_split |= (uint8_t)(has_all_children(tile) << member);
}

// Makes the family of a member's children, and returns its index.
static uint32_t add_family(vasti_choice *choice, const vast_terrain *terrain, const vasti_family *above, int member) {
    const vasti_tile *parent = &terrain->tiles.items[above->tiles[member]];
    vasti_family *family = &choice->families.items[choice->families.count];
    *family = (vasti_family){.corner = parent->corner, .parent = above->tiles[member]};
    bool is_top = parent->key.level + 1 == terrain->levels;
    for (int edge = 0; edge < 4; edge++) {
        uint32_t link = parent->links[VASTI_LINK_BESIDE + edge];
        bool is_outer = edge == vasti_outer_x_edge(member) || edge == vasti_outer_z_edge(member),
             is_open = is_top ? !link : is_outer && above->beside[edge] == above->parent;
        family->beside[edge] = is_open ? family->parent : link - 1;
    }
    for (int child = 0; child < 4; child++)
        add_member(family, child, terrain, parent->links[VASTI_LINK_CHILDREN + child] - 1);
    return (uint32_t)choice->families.count++;
}

// Gives each member's distance, and its slack if it waited for nothing. Where the split was raised, only the tiles
// that others wait for need the extra reach. They are reached by steps along X and Z, so it is measured that way.
static void measure(const vasti_family *family, const vasti_camera *camera, double asked_m, double raised_m,
                    vasti_visit *visit, double *slack_m) {
    vast_dvec3 corner = vasti_pos_diff(&family->corner, &camera->origin.pos), from = vasti_sub(camera->pos, corner);
    double x[4], y[4], z[4];
    visit->corner = vasti_narrow(corner);
    for (int i = 0; i < 4; i++) {
        x[i] = fabs(from.x - family->centre[0][i]) - family->half[0][i];
        y[i] = fabs(from.y - family->centre[1][i]) - family->half[1][i];
        z[i] = fabs(from.z - family->centre[2][i]) - family->half[2][i];
        // Twice each gap, or zero, with no branch.
        x[i] += fabs(x[i]), y[i] += fabs(y[i]), z[i] += fabs(z[i]);
        double distance_m = 0.5 * sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
        visit->distances_m[i] = (float)distance_m;
        slack_m[i] = asked_m - distance_m;
    }
    if (raised_m > asked_m)
        for (int i = 0; i < 4; i++)
            slack_m[i] = vasti_max(slack_m[i], raised_m - 0.5 * sqrt((x[i] + z[i]) * (x[i] + z[i]) + y[i] * y[i]));
}

// Sets a family's morphs, and gives the most slack that each member may have.
static void weigh(const vasti_choice *choice, const vasti_family *family, double morph_m, vasti_visit *visit,
                  double *most_slack_m) {
    double own_m = choice->slack_m.items[family->parent], edges_m[4];
    visit->morph = morph_at(own_m, morph_m);
    for (int edge = 0; edge < 4; edge++) {
        edges_m[edge] = vasti_min(own_m, choice->slack_m.items[family->beside[edge]]);
        visit->edge_morphs[edge] = morph_at(edges_m[edge], morph_m);
        visit->stitch |= (uint8_t)((edges_m[edge] <= 0) << edge);
    }
    for (int member = 0; member < 4; member++)
        most_slack_m[member] =
            vasti_min(edges_m[vasti_outer_x_edge(member)], edges_m[vasti_outer_z_edge(member)]) - morph_m;
}

static void choose(vasti_choice *choice, const vast_terrain *terrain, const vasti_camera *camera) {
    const double width_m = vasti_tile_width(terrain, 0), asked = terrain->split * camera->detail,
                 raised = vasti_split_widths(asked), morph_m = morph_widths(raised) * width_m;
    vasti_visit *visits = choice->visits.items;
    size_t count = 0;
    for (; count < choice->top_count; count++)
        visits[count] = (vasti_visit){.family = (uint32_t)count};
    // Breadth first, so a whole level has been reached before any of its tiles asks about its neighbours.
    for (size_t next = 0; next < count; next++) {
        vasti_family *family = &choice->families.items[visits[next].family];
        double scale = vasti_level_scale((uint32_t)family->level), own_slack_m[4], most_slack_m[4] = {HUGE_VAL};
        measure(family, camera, scale * asked * width_m, scale * raised * width_m, &visits[next], own_slack_m);
        if (next >= choice->top_count)
            weigh(choice, family, 2 * scale * morph_m, &visits[next], most_slack_m);
        uint32_t splits = 0;
        for (int member = 0; family->members >> member; member++) {
            double slack_m = vasti_min(own_slack_m[member], most_slack_m[member]);
            uint32_t does_split = (slack_m > 0) & family->can_split >> member;
            choice->slack_m.items[family->tiles[member]] = (double[]){0, slack_m}[does_split];
            splits |= does_split << member;
        }
        visits[next].leaves = (uint8_t)(family->members ^ splits);
        for (; splits; splits &= splits - 1) {
            int member = vasti_first_member(splits);
            if (!family->families[member])
                family->families[member] = add_family(choice, terrain, family, member);
            visits[count++] = (vasti_visit){.family = family->families[member]};
        }
    }
    choice->visits.count = count;
}

// Makes room for any choice among the terrain's tiles, and forgets the families of those that it had.
static vast_result catch_up(vasti_choice *choice, const vast_terrain *terrain, const vast_host *host,
                            vast_error *error) {
    size_t count = terrain->tiles.count, tops = 0;
    for (size_t i = 0; i < count; i++)
        tops += terrain->tiles.items[i].key.level + 1 == terrain->levels;
    size_t families = tops + (count - tops) / 4;
    VASTI_TRY(VASTI_RESERVE(host, choice->families, families, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->visits, families, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->slack_m, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->unsorted, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->listed, count, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->buckets, 2 * count + 1, error));
    VASTI_TRY(VASTI_RESERVE(host, choice->order, count, error));
    choice->top_count = 0;
    for (uint32_t i = 0; choice->top_count < tops; i++)
        if (terrain->tiles.items[i].key.level + 1 == terrain->levels) {
            vasti_family *family = &choice->families.items[choice->top_count++];
            *family = (vasti_family){.corner = terrain->tiles.items[i].corner};
            add_member(family, 0, terrain, i);
        }
    choice->families.count = tops;
    choice->revision = terrain->revision;
    return VAST_OK;
}

static bool is_same_place(const vasti_choice *choice, const vasti_camera *camera) {
    return choice->detail == camera->detail && vasti_is_zero(vasti_sub(choice->pos, camera->pos)) &&
           memcmp(&choice->origin, &camera->origin.pos, sizeof choice->origin) == 0;
}

vast_result vasti_choice_update(vasti_choice *choice, const vast_terrain *terrain, const vasti_camera *camera,
                                const vast_host *host, vast_error *error) {
    if (choice->revision != terrain->revision)
        VASTI_TRY(catch_up(choice, terrain, host, error));
    else if (is_same_place(choice, camera))
        return VAST_OK;
    choose(choice, terrain, camera);
    choice->origin = camera->origin.pos;
    choice->pos = camera->pos;
    choice->detail = camera->detail;
    choice->is_listed = false;
    return VAST_OK;
}

void vasti_choice_release(vasti_choice *choice, const vast_host *host) {
    VASTI_RELEASE_ARRAY(host, choice->families);
    VASTI_RELEASE_ARRAY(host, choice->visits);
    VASTI_RELEASE_ARRAY(host, choice->slack_m);
    VASTI_RELEASE_ARRAY(host, choice->unsorted);
    VASTI_RELEASE_ARRAY(host, choice->listed);
    VASTI_RELEASE_ARRAY(host, choice->buckets);
    VASTI_RELEASE_ARRAY(host, choice->order);
}
