#include "support/changing.h"

enum { CELL_M = 64, IMAGE_SIDE = 4 };

// ---- Worlds

static double wave(double turns) {
    double t = turns - floor(turns);
    return 16 * t * t * (1 - t) * (1 - t);
}

static vast_result give_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const planned *p = ((struct planned_source *)user)->of;
    const vast_result gated = p->gate ? p->gate(p->gate_user, key) : VAST_OK;
    const double spacing_m = p->layout.spacing_m, radius_m = p->layout.ring_radius_m;
    const int64_t lap = (int64_t)(2 * M_PI * radius_m / spacing_m + 0.5), step = 1 << key->level;
    for (int j = -1; gated == VAST_OK && j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            int64_t column = (key->x * VAST_TILE_QUADS + i) * step;
            column = lap ? (column + lap + lap / 2) % lap - lap / 2 : column;
            const double x = (double)column * spacing_m,
                         z = (double)((key->z * VAST_TILE_QUADS + j) * step) * spacing_m,
                         off = ((x - 10) * (x - 10) + (z + 70) * (z + 70)) / 900;
            *out++ = (float)(20 + 14 * wave((double)column / 80 + z / 400) + wave(z / 23) +
                             (off < 1 ? p->plan.mound_m * (1 - off) : 0));
        }
    return gated;
}

static void add_if_in(struct planned_source *s, const vast_cell_key *key, const vast_planting *plant,
                      vast_placed *placed) {
    vast_pos pos;
    vast_cell_key cell;
    vast_dvec3 offset;
    const vast_grid cells = {.cell_m = {s->of->layout.cell_m, 0, s->of->layout.cell_m}};
    const int64_t lap = (int64_t)(2 * M_PI * s->of->layout.ring_radius_m / s->of->layout.cell_m + 0.5);
    pos = plant->pos;
    if (vast_grid_locate(&cells, 0, &pos, &cell, &offset) == VAST_OK && cell.z == key->z &&
        (cell.x == key->x || cell.x + lap == key->x))
        s->plants[placed->count++] = (vast_placement){
            plant->id, {(float)offset.x, (float)offset.y, (float)offset.z}, {0, 0, 0, 1}, .species = plant->species};
}

static vast_result give_placed(void *user, const vast_cell_key *key, vast_placed *placed, vast_error *error) {
    (void)error;
    struct planned_source *s = user;
    const plan *plan = &s->of->plan;
    placed->plants = s->plants;
    if (plan->has_statue)
        add_if_in(s, key, &(vast_planting){.id = 77, .pos = moved((vast_pos){0}, 70, 0, 70)}, placed);
    for (size_t half = 0; half < 2; half++) {
        placed->grounded_count = placed->count;
        for (size_t b = 0; s->of->batches_in_source && b < PLAN_BATCHES; b++)
            for (size_t i = 0; plan->has_batch[b] && i < PLAN_BATCH_PLANTS / 2; i++)
                add_if_in(s, key, &plan->batches[b][half * PLAN_BATCH_PLANTS / 2 + i], placed);
    }
    return VAST_OK;
}

static vast_land_source source_of(planned *p, size_t index) {
    p->sources[index].of = p;
    return (vast_land_source){sizeof(vast_land_source), &p->sources[index], give_heights, give_placed};
}

plan plain_plan(double ring_radius_m) {
    return (plan){ring_radius_m, .rules = {{sizeof(vast_scatter_rule), .key = 1, .per_hectare = 60}}};
}

vast_result planned_create(planned *p, const plan *from, const vast_host *host, uint64_t budget_bytes) {
    static const uint8_t pixels[IMAGE_SIDE * IMAGE_SIDE] = {255, 255, 90,  0,   255, 255, 255, 30,
                                                            0,   255, 255, 255, 0,   9,   255, 255};
    static const vast_density_image image = {pixels, IMAGE_SIDE, IMAGE_SIDE, 5, 10, 50, 40};
    const vast_species tree = {
        .struct_size = sizeof tree, .centre = {0, 4, 0}, .radius_m = 5, .shape = {VAST_SHAPE_CAPSULE, 0.4f, .b.y = 6}};
    const vast_ground_material materials[] = {{sizeof *materials, .key = 40},
                                              {sizeof *materials, .key = 41, .only_painted = 1}};
    *p = (planned){.plan = *from,
                   .batches_in_source = true,
                   .layout = {sizeof p->layout, CELL_M, 4, .levels = 2, .ring_radius_m = from->ring_radius_m}};
    assert_ok(vast_layout_resolve(&p->layout, &p->layout, NULL));
    vast_land_shape shapes[PLAN_SHAPES];
    vast_scatter_rule rules[PLAN_RULES];
    vast_ground_desc ground = {sizeof ground, shapes, .materials = materials, .material_count = COUNT(materials)};
    vast_land_desc desc = {sizeof desc,
                           host,
                           .layout = &p->layout,
                           .species = (vast_species[]){tree, tree},
                           .species_count = 2,
                           .rules = rules,
                           .plant_radius_m = 90,
                           .horizon_m = 200,
                           .split = 0.6,
                           .budget_bytes = budget_bytes,
                           .species_keys = (uint64_t[]){30, 31},
                           .images = &image,
                           .image_count = 1,
                           .ground = &ground};
    for (size_t i = 0; i < PLAN_SHAPES; i++) {
        shapes[ground.shape_count] = from->shapes[i];
        shapes[ground.shape_count].points = from->points[i];
        ground.shape_count += from->shapes[i].struct_size > 0;
    }
    for (size_t i = 0; i < PLAN_RULES; i++)
        if (from->rules[i].struct_size)
            rules[desc.rule_count++] = from->rules[i];
    const vast_result result = vast_land_create(&desc, &p->land, NULL);
    const vast_land_source source = source_of(p, PLAN_SOURCES);
    return result == VAST_OK ? vast_loader_create(p->land, &source, &p->loader, NULL) : result;
}

void planned_destroy(planned *p) {
    vast_loader_destroy(p->loader);
    vast_land_destroy(p->land);
}

vast_pos planned_place(const planned *p, double x, double y, double z) {
    vast_pos pos = moved((vast_pos){0}, x, y, z);
    assert_ok(vast_surface_place(vast_land_surface(p->land), &pos, &pos, NULL));
    return pos;
}

vast_land_shape level_disc(double x, double z, double radius_m, double level_m) {
    return (vast_land_shape){sizeof(vast_land_shape),
                             .effects = VAST_EFFECT_LEVEL,
                             .anchor = moved((vast_pos){0}, x, 0, z),
                             .radius_m = radius_m,
                             .falloff_m = 12,
                             .level_m = level_m};
}

// ---- All that a renderer makes of a cell, as one number

// In any order, since an edit to a loaded patch puts its plant elsewhere than a load does.
static uint64_t print_plants(const vast_patch *patch) {
    uint64_t sum = 0;
    vast_placement plant;
    for (size_t i = 0; patch && vast_patch_get(patch, i, &plant) == VAST_OK; i++)
        sum += vast_hash(0, &plant, sizeof plant);
    return sum;
}

static uint64_t print_cell(const vast_land *land, const vast_land_cell *cell) {
    if (!cell->heights)
        return print_plants(cell->patch);
    static const float no_cover[VAST_TILE_VERTICES];
    float shares[VAST_TILE_VERTICES];
    uint64_t sum = vast_hash(0, cell->heights, VAST_TILE_SAMPLES * sizeof *cell->heights);
    for (size_t rule = 0; vast_land_cover(land, cell, rule, shares, NULL) == VAST_OK; rule++)
        sum += vast_hash(1, shares, sizeof shares) - vast_hash(1, no_cover, sizeof no_cover);
    vast_material_mix mixes[VAST_TILE_VERTICES];
    float water_m[VAST_TILE_VERTICES];
    if (vast_land_maps(land, cell, &(vast_tile_maps){sizeof(vast_tile_maps), 0, mixes, shares, water_m}, NULL) !=
        VAST_OK)
        abort();
    return vast_hash(vast_hash(vast_hash(sum, mixes, sizeof mixes), shares, sizeof shares), water_m, sizeof water_m);
}

// ---- The host

struct upload {
    vast_cell_key key;
    uint64_t print, morph_print; // The second is zero until its parent has loaded.
    struct upload *next;
};

static bool is_same_key(const vast_cell_key *a, const vast_cell_key *b) {
    return !memcmp(a, b, sizeof *a);
}

static vast_result prepare(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error) {
    (void)source, (void)error;
    struct upload *upload = *data = malloc(sizeof *upload);
    *upload = (struct upload){cell->key, print_cell(((game *)user)->world.land, cell)};
    return VAST_OK;
}

static void discard(void *user, void *data) {
    ((game *)user)->discarded++;
    free(data);
}

static void added(void *user, const vast_land_cell *cell, void *data) {
    game *g = user;
    struct upload *upload = data;
    void *found;
    if (!cell)
        fail_msg("a cell was added that is not in the land");
    for (const struct upload *other = g->uploads; other; other = other->next)
        assert_false(is_same_key(&other->key, &cell->key));
    assert_ok(vast_streamer_find(vast_land_streamer(g->world.land), &cell->key, &found));
    assert_true(found == data && vast_land_find(g->world.land, &upload->key) == cell);
    upload->next = g->uploads;
    g->uploads = upload;
    g->added++;
}

static void removed(void *user, const vast_cell_key *key, void *data) {
    game *g = user;
    struct upload **holder = &g->uploads;
    while (*holder && *holder != data)
        holder = &(*holder)->next;
    if (!*holder || !is_same_key(&(*holder)->key, key))
        fail_msg("a cell was removed that had not been added");
    *holder = (*holder)->next;
    g->removed++;
    free(data);
}

static void failed(void *user, const vast_cell_key *key, uint32_t failures, const vast_error *error) {
    (void)key, (void)failures, (void)error;
    ((game *)user)->failed++;
}

static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    game *g = user;
    g->job = job;
    g->context = context;
    return VAST_OK;
}

static void run_job(void *user) {
    const game *g = user;
    if (g->job)
        g->job(g->context);
}

// Returns whether the load is over.
static bool go_on_with(game *g, struct slow_load *load) {
    vast_land *land = g->world.land;
    if (!load->cell) {
        if (vast_loader_load(g->world.loader, &load->task.key, &load->cell, NULL) == VAST_OK && load->cell)
            return prepare(g, 0, load->cell, &load->data, NULL) != VAST_OK;
        g->failed += vast_land_fail(land, &load->task) == VAST_OK;
        return true;
    }
    const vast_result result = vast_land_finish(land, &load->task, load->cell, load->data, NULL);
    if (result == VAST_OK && vast_land_find(land, &load->task.key) == load->cell) {
        added(g, load->cell, load->data);
    } else if (result == VAST_OK) {
        g->held_back++;
    } else {
        assert_int_equal(result, VAST_ERR_STALE);
        vast_land_discard(land, load->cell);
        discard(g, load->data);
    }
    return true;
}

// It takes no notice of cancels, so that stale loads reach the land.
static void update_by_hand(game *g, size_t observer_count) {
    vast_stream_tasks tasks;
    assert_ok(vast_land_update(g->world.land, &g->player, observer_count, 0.1, &tasks, NULL));
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        g->held_back -= task->kind == VAST_TASK_ADDED || task->kind == VAST_TASK_DISCARD;
        if (task->kind == VAST_TASK_UNLOAD)
            removed(g, &task->key, task->data);
        if (task->kind == VAST_TASK_ADDED)
            added(g, vast_land_find(g->world.land, &task->key), task->data);
        if (task->kind == VAST_TASK_DISCARD)
            discard(g, task->data);
        if (task->kind == VAST_TASK_LOAD && g->load_count == COUNT(g->loads))
            fail_msg("too many loads are under way");
        if (task->kind == VAST_TASK_LOAD)
            g->loads[g->load_count++] = (struct slow_load){*task};
    }
    for (size_t i = g->load_count; i-- > 0;)
        if (random_bits() % 4 && go_on_with(g, &g->loads[i]))
            g->loads[i] = g->loads[--g->load_count];
}

void game_frame(game *g) {
    if (g->driver == BY_HAND)
        update_by_hand(g, 1);
    else if (g->driver == BY_FILL)
        g->failed += vast_land_fill(g->world.land, g->world.loader, &g->player, 1, NULL) != VAST_OK;
    else
        assert_ok(vast_loading_update(g->loading, &g->player, 1, 0.1, NULL));
    if (g->job && random_bits() % 3)
        run_job(g);
}

vast_stream_status game_status(const game *g) {
    vast_stream_status status = {.struct_size = sizeof status};
    assert_ok(vast_land_status(g->world.land, NULL, 0, &status, NULL));
    return status;
}

int game_settle(game *g) {
    for (int frames = 1, calm = 0; frames < 100000; frames++) {
        const size_t added_before = g->added;
        game_frame(g);
        const vast_stream_status status = game_status(g);
        // The last cell to come in may show that others are wanted, or that it is over the budget.
        calm = status.pending || status.outdated ? 0 : calm && g->added == added_before ? 2 : 1;
        if (calm == 2)
            return frames - 1;
    }
    fail_msg("the land never settled");
}

// ---- The plans that it has had

struct version {
    plan plan;
    planned *world; // Made when it is first asked.
    struct known_print {
        vast_cell_key key;
        uint64_t print;
    } * prints;
    size_t print_count;
    struct version *next;
};

static void note_version(game *g) {
    struct version **end = &g->versions;
    while (*end)
        end = &(*end)->next;
    *end = calloc(1, sizeof **end);
    (*end)->plan = g->world.plan;
}

static void forget_oldest(game *g) {
    struct version *v = g->versions;
    g->versions = v->next;
    if (v->world)
        planned_destroy(v->world);
    free(v->world);
    free(v->prints);
    free(v);
}

void game_begin(game *g, const plan *from, driver by, uint64_t budget_bytes, const vast_loading_desc *jobs) {
    *g = (game){.driver = by};
    assert_ok(planned_create(&g->world, from, NULL, budget_bytes));
    g->world.batches_in_source = false;
    g->player = (vast_observer){sizeof g->player, planned_place(&g->world, 5, 25, 5)};
    note_version(g);
    vast_land_source sources[PLAN_SOURCES];
    for (size_t i = 0; i < PLAN_SOURCES; i++)
        sources[i] = source_of(&g->world, i);
    vast_loading_desc desc = {sizeof desc,    .sources = sources, .source_count = by == BY_JOBS ? PLAN_SOURCES : 1,
                              .user = g,      .prepare = prepare, .discard = discard,
                              .added = added, .removed = removed, .failed = failed};
    if (by == BY_JOBS) {
        desc.start_job = jobs ? jobs->start_job : start_job;
        desc.wait_for_jobs = jobs ? jobs->wait_for_jobs : run_job;
    }
    if (by >= BY_LOADING)
        assert_ok(vast_loading_create(g->world.land, &desc, &g->loading, NULL));
}

void game_end(game *g) {
    vast_loading_destroy(g->loading);
    for (int i = 0; g->driver == BY_HAND && (i < 2 || g->load_count); i++)
        update_by_hand(g, 0);
    assert_true(!g->uploads && g->added == g->removed && !g->held_back);
    planned_destroy(&g->world);
    while (g->versions)
        forget_oldest(g);
}

void game_set_shape(game *g, size_t place, const vast_land_shape *shape) {
    plan *plan = &g->world.plan;
    plan->shapes[place] = shape ? *shape : (vast_land_shape){0};
    plan->shapes[place].key = place + 1;
    if (shape && shape->point_count)
        memmove(plan->points[place], shape->points, shape->point_count * sizeof *shape->points);
    plan->shapes[place].points = plan->points[place];
    assert_ok(shape ? vast_land_set_shape(g->world.land, &plan->shapes[place], NULL)
                    : vast_land_remove_shape(g->world.land, place + 1, NULL));
    note_version(g);
}

void game_set_rule(game *g, size_t place, const vast_scatter_rule *rule) {
    vast_scatter_rule *own = &g->world.plan.rules[place];
    *own = rule ? *rule : (vast_scatter_rule){0};
    own->key = place + 1;
    assert_ok(rule ? vast_land_set_rule(g->world.land, own, NULL, NULL)
                   : vast_land_remove_rule(g->world.land, place + 1, NULL));
    note_version(g);
}

void game_set_batch(game *g, size_t place, bool has) {
    vast_planting *plants = g->world.plan.batches[place];
    for (size_t i = 0; i < PLAN_BATCH_PLANTS; i++) {
        const vast_dvec3 at = random_vector(130);
        plants[i] = (vast_planting){sizeof *plants, 1000 + place * PLAN_BATCH_PLANTS + i,
                                    moved((vast_pos){0}, at.x, at.y / 10, at.z), .species = i % 2};
    }
    const vast_plant_batch batch = {sizeof batch, place + 1, plants, PLAN_BATCH_PLANTS, PLAN_BATCH_PLANTS / 2};
    g->world.plan.has_batch[place] = has;
    assert_ok(has ? vast_land_set_batch(g->world.land, &batch, NULL)
                  : vast_land_remove_batch(g->world.land, place + 1, NULL));
    note_version(g);
}

void game_change_source(game *g, double mound_m, bool has_statue) {
    plan *plan = &g->world.plan;
    const vast_pos zero = {0}, mound[] = {moved(zero, -20, 0, -100), moved(zero, 40, 0, -40)},
                   statue = moved(zero, 70, 0, 70);
    if (mound_m != plan->mound_m)
        assert_ok(vast_land_redo(g->world.land, VAST_GRID_TERRAIN, &mound[0], &mound[1], NULL));
    if (has_statue != plan->has_statue)
        assert_ok(vast_land_redo(g->world.land, VAST_GRID_PLANTS, &statue, &statue, NULL));
    plan->mound_m = mound_m;
    plan->has_statue = has_statue;
    note_version(g);
}

static void set_random_shape(game *g, size_t place) {
    static const uint32_t effects[] = {VAST_EFFECT_LEVEL,    VAST_EFFECT_RAISE | VAST_EFFECT_PLANTS,
                                       VAST_EFFECT_SMOOTH,   VAST_EFFECT_GRADE,
                                       VAST_EFFECT_PLANTS,   VAST_EFFECT_GRASS,
                                       VAST_EFFECT_MATERIAL, VAST_EFFECT_WATER};
    const vast_dvec3 at = random_vector(110), way = random_vector(40);
    const vast_land_point points[] = {{0, 0}, {way.x, way.z}, {way.x + way.y, way.z + 9}};
    vast_land_shape shape = level_disc(at.x, at.z, random_between(3, 14), 27 + at.y / 20);
    shape.effects = effects[random_bits() % COUNT(effects)];
    shape.falloff_m = random_bits() % 2 ? 12 : 50;
    shape.order = (int64_t)(random_bits() % 3);
    shape.raise_m = 4;
    shape.plant_share = random_bits() % 2 ? 0 : 2;
    shape.only_species = (uint32_t)(random_bits() % 3);
    shape.water_m = 28;
    shape.material = 1;
    if (shape.effects == VAST_EFFECT_GRADE || random_bits() % 3 == 0) {
        shape.outline = VAST_OUTLINE_STROKE;
        shape.points = points;
        shape.point_count = COUNT(points);
        shape.radius_m = 3;
    }
    game_set_shape(g, place, &shape);
}

static void set_random_rule(game *g, size_t place) {
    vast_scatter_rule rule = {sizeof rule, .version = VAST_SCATTER_VERSION, .species = place % 2};
    rule.per_hectare = random_between(20, 90);
    rule.max_slope = random_bits() % 2 ? 0.2 : 0;
    rule.image = random_bits() % 2;
    rule.min_altitude_m = random_bits() % 2 ? 33 : 0;
    rule.max_altitude_m = rule.min_altitude_m ? 100 : 0;
    game_set_rule(g, place, &rule);
}

void game_change_at_random(game *g) {
    const plan *plan = &g->world.plan;
    const size_t kind = random_bits() % 8, place = random_bits() % (kind == 0   ? PLAN_RULES
                                                                    : kind == 1 ? PLAN_BATCHES
                                                                                : PLAN_SHAPES);
    const bool removes = random_bits() % 3 == 0;
    if (kind == 1)
        game_set_batch(g, place, !(removes && plan->has_batch[place]));
    else if (kind == 0 && removes && plan->rules[place].struct_size)
        game_set_rule(g, place, NULL);
    else if (kind == 0)
        set_random_rule(g, place);
    else if (removes && plan->shapes[place].struct_size)
        game_set_shape(g, place, NULL);
    else
        set_random_shape(g, place);
}

// ---- Checks

static uint64_t fresh_print(const planned *p, const vast_cell_key *key) {
    vast_land_cell *cell;
    assert_ok(vast_loader_load(p->loader, key, &cell, NULL));
    const uint64_t print = print_cell(p->land, cell);
    vast_land_discard(p->land, cell);
    return print;
}

static uint64_t print_in(struct version *v, const vast_cell_key *key) {
    for (size_t i = 0; i < v->print_count; i++)
        if (is_same_key(&v->prints[i].key, key))
            return v->prints[i].print;
    if (!v->world)
        assert_ok(planned_create(v->world = malloc(sizeof *v->world), &v->plan, NULL, 0));
    struct known_print *prints = realloc(v->prints, (v->print_count + 1) * sizeof *prints);
    if (!prints)
        abort();
    v->prints = prints;
    prints[v->print_count] = (struct known_print){*key, fresh_print(v->world, key)};
    return prints[v->print_count++].print;
}

static bool has_plant_edits(const vast_land *land) {
    vast_cell_key key;
    size_t cursor = 0;
    return vast_land_edits_list(land, &cursor, &key, &(uint64_t){0}) == VAST_OK && key.grid == VAST_GRID_PLANTS;
}

static bool shows(const game *g, struct version *v) {
    const bool skips_plants = has_plant_edits(g->world.land);
    for (const struct upload *u = g->uploads; u; u = u->next)
        if (!(skips_plants && u->key.grid == VAST_GRID_PLANTS) && u->print != print_in(v, &u->key))
            return false;
    return true;
}

// A renderer makes them once, as soon as it can.
static void check_morph_vertices(const game *g, bool checks_all) {
    static vast_morph_vertex vertices[VAST_TILE_VERTICES];
    for (struct upload *u = g->uploads; u; u = u->next) {
        if (u->key.grid != VAST_GRID_TERRAIN || (u->morph_print && !checks_all) ||
            vast_terrain_vertices(vast_land_terrain(g->world.land), &u->key, vertices, NULL) != VAST_OK)
            continue;
        const uint64_t print = vast_hash(0, vertices, sizeof vertices);
        assert_true(!u->morph_print || u->morph_print == print);
        u->morph_print = print;
    }
}

size_t assert_one_moment(game *g) {
    check_morph_vertices(g, false);
    while (!shows(g, g->versions)) {
        if (!g->versions->next)
            fail_msg("the land shows part of a change");
        forget_oldest(g);
    }
    size_t newer = 0;
    for (const struct version *v = g->versions->next; v; v = v->next)
        newer++;
    return newer;
}

size_t game_cells(const game *g, vast_cell_key *keys, size_t capacity) {
    size_t count = 0;
    const int64_t lap = g->world.plan.ring_radius_m > 0;
    for (int level = -VAST_MAX_FINE_LEVELS; level <= (int)g->world.layout.levels; level++) {
        const bool is_plants = level == (int)g->world.layout.levels;
        const double width_m =
            is_plants ? g->world.layout.cell_m : ldexp(g->world.layout.spacing_m * VAST_TILE_QUADS, level);
        const int64_t round = lap * (int64_t)(2 * M_PI * g->world.layout.ring_radius_m / width_m + 0.5),
                      reach = width_m < 8 ? -1 : (int64_t)(600 / width_m);
        for (int64_t z = -reach; z <= reach; z++)
            for (int64_t x = -reach; x <= reach; x++) {
                const vast_cell_key key = {is_plants ? VAST_GRID_PLANTS : VAST_GRID_TERRAIN,
                                           is_plants ? 0 : (uint32_t)level, x < 0 ? x + round : x, 0, z};
                if (vast_land_find(g->world.land, &key) && count < capacity)
                    keys[count++] = key;
            }
    }
    return count;
}

static void copy_plant_edits(const vast_land *from, vast_land *to) {
    vast_cell_key key;
    for (size_t cursor = 0;
         vast_land_edits_list(from, &cursor, &key, &(uint64_t){0}) == VAST_OK && key.grid == VAST_GRID_PLANTS;) {
        const size_t size = vast_land_edits_encode(from, &key, NULL, 0);
        void *bytes = malloc(size);
        vast_land_edits_encode(from, &key, bytes, size);
        assert_ok(vast_land_edits_decode(to, &key, bytes, size, NULL));
        free(bytes);
    }
}

void assert_fresh(game *g) {
    static vast_cell_key keys[4096];
    planned fresh;
    assert_ok(planned_create(&fresh, &g->world.plan, NULL, 0));
    copy_plant_edits(g->world.land, fresh.land);
    const size_t count = game_cells(g, keys, COUNT(keys));
    assert_int_equal(count, game_status(g).loaded);
    for (size_t i = 0; i < count; i++) {
        const vast_land_cell *cell = vast_land_find(g->world.land, &keys[i]);
        void *upload;
        assert_ok(vast_streamer_find(vast_land_streamer(g->world.land), &keys[i], &upload));
        const uint64_t print =
            upload && cell->heights ? ((struct upload *)upload)->print : print_cell(g->world.land, cell);
        if (print != fresh_print(&fresh, &keys[i]))
            fail_msg("cell %lld, %lld of level %d of grid %u is stale", (long long)keys[i].x, (long long)keys[i].z,
                     (int32_t)keys[i].level, keys[i].grid);
    }
    check_morph_vertices(g, true);
    planned_destroy(&fresh);
}
