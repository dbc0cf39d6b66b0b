#include "support/players.h"
#include "support/house.h"

// ---- The world

static vast_result read_heights(void *user, const vast_cell_key *key, float *out, vast_error *error) {
    (void)error;
    const vast_layout *layout = &((const world *)user)->layout;
    const double spacing_m = layout->spacing_m * (1 << key->level),
                 period_m = layout->ring_radius_m ? 2 * M_PI * layout->ring_radius_m : 400;
    for (int j = -1; j < VAST_TILE_SIDE - 1; j++)
        for (int i = -1; i < VAST_TILE_SIDE - 1; i++) {
            const double x = fabs(fmod((double)(key->x * VAST_TILE_QUADS + i) * spacing_m / period_m, 1)),
                         z = (double)(key->z * VAST_TILE_QUADS + j) * spacing_m;
            *out++ = (float)(12 * x * (1 - x) + z / 50);
        }
    return VAST_OK;
}

static vast_result read_placed(void *user, const vast_cell_key *key, vast_placed *out, vast_error *error) {
    (void)error;
    const world *w = user;
    const vast_cell_key statues = w->desc.has_statue_moved ? world_cell(w, -5, -5) : world_cell(w, 5, 5);
    const bool has_statue = key->x == statues.x && key->z == statues.z, has_hut = !key->x && !key->z;
    out->plants = w->placed + !has_statue;
    out->count = out->grounded_count = (size_t)has_statue + has_hut;
    return VAST_OK;
}

static vast_land_source source_of(world *w) {
    return (vast_land_source){sizeof(vast_land_source), w, read_heights, read_placed};
}

void world_begin(world *w, world_desc desc) {
    *w = (world){.desc = desc,
                 .layout = {.struct_size = sizeof w->layout,
                            .cell_m = desc.cell_m ? desc.cell_m : 32,
                            .spacing_m = 2,
                            .levels = 1,
                            .ring_radius_m = desc.ring_radius_m},
                 .placed = {{.id = STATUE_ID, .pos = {20, 0, 20}, .species = OAK},
                            {.id = HUT_ID, .pos = {1, 0, 8}, .species = HUT}}};
    assert_ok(vast_layout_resolve(&w->layout, &w->layout, NULL));
    const vast_species tree = {.struct_size = sizeof tree,
                               .centre = {0, 4, 0},
                               .radius_m = 5,
                               .shape = {VAST_SHAPE_CAPSULE, 0.1f, {0, 0, 0}, {0, 6, 0}}};
    const vast_scatter_rule rule = {.struct_size = sizeof rule,
                                    .key = 9,
                                    .species = desc.is_reordered ? BIRCH : OAK,
                                    .per_hectare = desc.per_hectare ? desc.per_hectare : 200};
    w->placed[0].species = rule.species;
    const vast_prop_mesh hut = house_mesh(HUT, 1);
    const vast_land_desc land = {.struct_size = sizeof land,
                                 .host = desc.host,
                                 .layout = &w->layout,
                                 .species = (vast_species[]){tree, tree, house_species()},
                                 .species_count = 3,
                                 .species_keys =
                                     desc.is_reordered ? (uint64_t[]){22, 11, 33} : (uint64_t[]){11, 22, 33},
                                 .rules = &rule,
                                 .rule_count = 1,
                                 .plant_radius_m = 40,
                                 .horizon_m = 30,
                                 .unique_placed_ids = 1,
                                 .prop_mesh_count = 1,
                                 .prop_meshes = &hut};
    assert_ok(vast_land_create(&land, &w->land, NULL));
    free((void *)hut.vertices);
    const vast_land_source source = source_of(w);
    assert_ok(vast_loader_create(w->land, &source, &w->loader, NULL));
}

void world_end(world *w) {
    vast_loader_destroy(w->loader);
    vast_land_destroy(w->land);
}

vast_pos world_place(const world *w, double x, double y, double z) {
    vast_pos pos = moved((vast_pos){0}, x, y, z);
    assert_ok(vast_surface_place(vast_land_surface(w->land), &pos, &pos, NULL));
    return pos;
}

vast_cell_key world_cell(const world *w, double x, double z) {
    vast_cell_key key;
    const vast_pos pos = world_place(w, x, 0, z);
    assert_ok(vast_land_locate(w->land, VAST_GRID_PLANTS, 0, &pos, &key, NULL, NULL));
    return key;
}

void world_fill(world *w, double x, double z) {
    const vast_observer observer = {sizeof observer, .pos = world_place(w, x, 0, z)};
    assert_ok(vast_land_fill(w->land, w->loader, &observer, 1, NULL));
}

static vast_land_cell *load_afresh(world *w, const vast_cell_key *key) {
    vast_land_cell *cell;
    assert_ok(vast_loader_load(w->loader, key, &cell, NULL));
    return cell;
}

static vast_patch_info info_of(const vast_patch *patch) {
    vast_patch_info info = {.struct_size = sizeof info};
    if (patch)
        assert_ok(vast_patch_describe(patch, &info));
    return info;
}

vast_plant_id world_tree(world *w, vast_cell_key cell, uint64_t choice) {
    vast_land_cell *loaded = load_afresh(w, &cell);
    const vast_patch_info info = info_of(loaded->patch);
    vast_placement plant = {.species = HUT};
    for (size_t i = 0; i < info.plant_count && plant.species == HUT; i++)
        assert_ok(vast_patch_get(loaded->patch, (size_t)((choice + i) % info.plant_count), &plant));
    vast_land_discard(w->land, loaded);
    return (vast_plant_id){cell, plant.id};
}

static bool has(const vast_land_cell *cell, uint64_t id) {
    return cell && cell->patch && vast_patch_find(cell->patch, id, &(size_t){0}) == VAST_OK;
}

bool world_grows(world *w, const vast_plant_id *id) {
    vast_land_cell *cell = load_afresh(w, &id->cell);
    const bool grows = has(cell, id->bits);
    vast_land_discard(w->land, cell);
    return grows;
}

bool world_shows(const world *w, const vast_plant_id *id) {
    return has(vast_land_find(w->land, &id->cell), id->bits);
}

vast_result world_plant(world *w, uint64_t id, double x, double z, vast_land_change *change) {
    vast_ground ground;
    vast_planting plant = {sizeof plant, id, world_place(w, x, 0, z), .species = w->desc.is_reordered ? OAK : BIRCH,
                           .tag = id & 0xff};
    assert_ok(vast_loader_ground(w->loader, &plant.pos, &ground, NULL));
    plant.pos = world_place(w, x, ground.height_m, z);
    return vast_land_plant(w->land, &plant, change, NULL);
}

// ---- Comparing

static uint32_t usual_species(const world *w, uint32_t species) {
    return w->desc.is_reordered && species != HUT ? !species : species;
}

static void assert_same_plants(const world *a, const vast_patch *in_a, const world *b, const vast_patch *in_b) {
    const size_t count = info_of(in_a).plant_count;
    assert_int_equal(info_of(in_b).plant_count, count);
    for (size_t i = 0, j = 0; i < count; i++) {
        vast_placement one, other;
        assert_ok(vast_patch_get(in_a, i, &one));
        assert_ok(vast_patch_find(in_b, one.id, &j));
        assert_ok(vast_patch_get(in_b, j, &other));
        assert_int_equal(usual_species(a, one.species), usual_species(b, other.species));
        assert_int_equal(one.tag, other.tag);
        assert_near(one.pos.x, other.pos.x, 0.002);
        assert_near(one.pos.y, other.pos.y, 0.002);
        assert_near(one.pos.z, other.pos.z, 0.002);
    }
}

static void assert_same_cell(world *truth, world *copy, const vast_cell_key *key) {
    if (key->grid == VAST_GRID_SHAPES) {
        const size_t size = vast_land_edits_encode(truth->land, key, NULL, 0);
        char *bytes = malloc(2 * size + 1);
        vast_land_edits_encode(truth->land, key, bytes, size);
        assert_int_equal(vast_land_edits_encode(copy->land, key, bytes + size, size), size);
        assert_memory_equal(bytes, bytes + size, size);
        free(bytes);
        return;
    }
    vast_land_cell *wanted = load_afresh(truth, key), *got = load_afresh(copy, key);
    const vast_land_cell *held = vast_land_find(copy->land, key);
    assert_same_plants(truth, wanted->patch, copy, got->patch);
    if (held)
        assert_same_plants(truth, wanted->patch, copy, held->patch);
    assert_int_equal(vast_land_felled(copy->land, key, NULL, 0), vast_land_felled(truth->land, key, NULL, 0));
    vast_land_discard(truth->land, wanted);
    vast_land_discard(copy->land, got);
}

// The tests keep their players within this many cells of zero.
enum { REACH = 5 };

static vast_cell_key cell_near_zero(const world *w, int index) {
    const int x = index % (2 * REACH) - REACH, z = index / (2 * REACH) - REACH;
    return world_cell(w, (x + 0.5) * w->layout.cell_m, (z + 0.5) * w->layout.cell_m);
}

void assert_same_forest(world *truth, world *copy) {
    vast_cell_key key;
    for (int side = 0; side < 2; side++)
        for (size_t cursor = 0;
             vast_land_edits_list(side ? truth->land : copy->land, &cursor, &key, &(uint64_t){0}) == VAST_OK;)
            if (side || !vast_land_edits_encode(truth->land, &key, NULL, 0))
                assert_same_cell(truth, copy, &key);
    for (int i = 0; i < 4 * REACH * REACH; i++) {
        key = cell_near_zero(copy, i);
        if (vast_land_find(copy->land, &key))
            assert_same_cell(truth, copy, &key);
    }
}

// ---- The network

typedef struct datagram {
    struct datagram *next;
    unsigned delay;
    size_t size;
    unsigned char bytes[];
} datagram;

void channel_send(channel *c, const weather *sky, const void *bytes, size_t size) {
    c->bytes += size;
    c->count++;
    for (int copies = random_between(0, 1) < sky->lost ? 0 : 1 + (random_between(0, 1) < sky->repeated); copies;
         copies--) {
        datagram *sent = malloc(sizeof *sent + size), **last = &c->first;
        *sent =
            (datagram){.delay = sky->least_delay + (unsigned)(random_bits() % (sky->most_delay - sky->least_delay + 1)),
                       .size = size};
        memcpy(sent->bytes, bytes, size);
        while (*last)
            last = &(*last)->next;
        *last = sent;
    }
}

void channel_tick(channel *c, void (*arrive)(void *user, const void *bytes, size_t size), void *user) {
    for (datagram **at = &c->first, *d; (d = *at);) {
        if (d->delay--) {
            at = &d->next;
            continue;
        }
        *at = d->next;
        arrive(user, d->bytes, d->size);
        free(d);
    }
}

void channel_clear(channel *c) {
    for (datagram *d; (d = c->first); free(d))
        c->first = d->next;
}

// ---- A client's renderer

typedef struct upload {
    vast_plant *plants;
    size_t count;
} upload;

static vast_result prepare(void *user, size_t source, const vast_land_cell *cell, void **data, vast_error *error) {
    (void)source, (void)error;
    const vast_patch_info info = info_of(cell->patch);
    upload *made = malloc(sizeof *made);
    *made = (upload){malloc((info.plant_count + 1) * sizeof(vast_plant)), info.plant_count};
    if (info.plant_count)
        memcpy(made->plants, info.plants, info.plant_count * sizeof(vast_plant));
    ((client *)user)->loads += cell->key.grid == VAST_GRID_PLANTS;
    *data = made;
    return VAST_OK;
}

static void discard(void *user, void *data) {
    (void)user;
    free(((upload *)data)->plants);
    free(data);
}

static void removed(void *user, const vast_cell_key *key, void *data) {
    (void)key;
    discard(user, data);
}

void client_upload(void *user, const vast_land_change *change) {
    upload *own = change->user;
    own->count = change->plants.plant_count;
    vast_plant *plants = realloc(own->plants, (own->count + 1) * sizeof *plants);
    own->plants = plants;
    const vast_plant *now = info_of(change->patch).plants;
    if (now)
        memcpy(plants + change->plants.first, now + change->plants.first, change->plants.count * sizeof *plants);
    ((client *)user)->uploads++;
}

static void assert_uploaded(const client *c) {
    for (int i = 0; i < 4 * REACH * REACH; i++) {
        const vast_cell_key key = cell_near_zero(&c->world, i);
        const vast_land_cell *cell = vast_land_find(c->world.land, &key);
        void *data;
        if (!cell)
            continue;
        assert_ok(vast_streamer_find(vast_land_streamer(c->world.land), &key, &data));
        const upload *own = data;
        const vast_patch_info info = info_of(cell->patch);
        assert_int_equal(own->count, info.plant_count);
        assert_true(!info.plants || memcmp(own->plants, info.plants, own->count * sizeof(vast_plant)) == 0);
    }
}

// ---- A client

static vast_result start_job(void *user, void (*job)(void *context), void *context) {
    client *c = user;
    c->job = job;
    c->context = context;
    return VAST_OK;
}

static void run_job(void *user) {
    client *c = user;
    if (c->job)
        c->job(c->context);
    c->job = NULL;
}

void client_begin(client *c, bool has_no_hook) {
    const vast_land_source source = source_of(&c->world);
    const vast_loading_desc loading = {.struct_size = sizeof loading,
                                       .sources = &source,
                                       .source_count = 1,
                                       .user = c,
                                       .start_job = start_job,
                                       .wait_for_jobs = run_job,
                                       .prepare = prepare,
                                       .discard = discard,
                                       .removed = removed};
    const vast_edit_receiver_desc receiver = {.struct_size = sizeof receiver,
                                              .may_be_saved = c->may_be_saved,
                                              .user = c,
                                              .edited = has_no_hook ? NULL : client_upload};
    assert_ok(vast_loading_create(c->world.land, &loading, &c->loading, NULL));
    assert_ok(vast_edit_receiver_create(c->world.land, &receiver, &c->receiver, NULL));
    c->player = (vast_observer){sizeof c->player, .pos = world_place(&c->world, 0, 0, 0)};
    c->packet_bytes = c->packet_bytes ? c->packet_bytes : 1200;
    c->load_chance = c->load_chance ? c->load_chance : 1;
}

void client_end(client *c) {
    client_disconnect(c);
    vast_edit_receiver_destroy(c->receiver);
    vast_loading_destroy(c->loading);
    channel_clear(&c->down);
    channel_clear(&c->up);
    world_end(&c->world);
}

void client_disconnect(client *c) {
    vast_edit_sender_destroy(c->sender);
    c->sender = NULL;
    c->heard = (vast_edit_receipt){0};
}

void client_connect(client *c, world *server, uint64_t session) {
    client_disconnect(c);
    assert_ok(vast_edit_sender_create(server->land, session, &c->sender, NULL));
}

static void take_packet(void *user, const void *bytes, size_t size) {
    assert_ok(vast_edit_receiver_read(((client *)user)->receiver, bytes, size, NULL));
}

static void take_receipt(void *user, const void *bytes, size_t size) {
    memcpy(&((client *)user)->heard, bytes, size);
}

void client_tick(client *c) {
    unsigned char *packet = malloc(c->packet_bytes);
    size_t size = 0;
    vast_edit_receipt receipt;
    if (c->sender)
        assert_ok(vast_edit_sender_write(c->sender, &c->heard, TICK_S, packet, c->packet_bytes, &size, NULL));
    assert_in_range(size, 0, c->packet_bytes);
    if (size)
        channel_send(&c->down, &c->sky, packet, size);
    free(packet);
    channel_tick(&c->down, take_packet, c);
    assert_ok(vast_edit_receiver_update(c->receiver, TICK_S, &receipt, NULL));
    channel_send(&c->up, &c->sky, &receipt, sizeof receipt);
    channel_tick(&c->up, take_receipt, c);
    // A load that is done here is finished only after the next packets.
    assert_ok(vast_loading_update(c->loading, &c->player, 1, TICK_S, NULL));
    if (random_between(0, 1) < c->load_chance)
        run_job(c);
    assert_uploaded(c);
}

void client_settle(client *c) {
    for (int tick = 0, quiet = 0; quiet * TICK_S < 4; tick++) {
        const size_t before = c->down.count + c->loads;
        vast_stream_status cells = {.struct_size = sizeof cells};
        client_tick(c);
        assert_ok(vast_land_status(c->world.land, NULL, 0, &cells, NULL));
        const bool is_busy = c->down.count + c->loads != before || c->down.first || cells.pending || cells.outdated;
        quiet = is_busy || !vast_edit_receiver_has_joined(c->receiver) ? 0 : quiet + 1;
        assert_in_range(tick, 0, 20000);
    }
}
