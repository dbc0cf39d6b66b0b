// A whole small game on a renderer of its own, in SDL and OpenGL 3.3: own_renderer WORLD.vast GAME.save
// W, A, S and D walk, the arrows turn, Space jumps, and F fells the nearest tree, for good.
#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <inttypes.h>
#include <stdio.h>
#include <vast/store.h>
#include <vast/vast.h>

#define MUST(call) must((call) == VAST_OK, error.message)
enum { WIDTH = 640, HEIGHT = 360, SIGHT_M = 400 };

typedef struct look {
    GLuint vertices, indices, *textures;
    vast_model_part *parts;
    vast_model_material *materials;
    double height_m;
    size_t part_count;
} look;

static vast_error error;
static vast_pack *pack;
static vast_save *save;
static vast_land *land;
static vast_loader *loader;
static vast_view *view;
static vast_eye *eye;
static vast_terrain_eye *terrain_eye;
static vast_walker walker;
static look looks[VAST_MAX_SPECIES];
static GLuint program, plain, instances, tile_indices[VAST_STITCHES];
static GLsizei tile_index_counts[VAST_STITCHES];

static void must(int ok, const char *cause) {
    if (ok)
        return;
    fprintf(stderr, "own_renderer: %s\n", cause);
    exit(1);
}

// ---- OpenGL

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec3 pos; layout(location = 1) in vec3 normal; layout(location = 2) in vec2 own_uv;\n"
    "layout(location = 3) in vec4 colour; layout(location = 4) in mat4 model;\n"
    "uniform mat4 clip_from_view; out vec3 lit; out vec2 uv; out float away;\n"
    "void main() {\n"
    "    gl_Position = clip_from_view * model * vec4(pos, 1);\n"
    "    lit = colour.rgb * (0.75 + 0.4 * dot(mat3(model) * normal / length(model[0]), vec3(0.6, 0.64, 0.48)));\n"
    "    uv = own_uv; away = gl_Position.w;\n"
    "}\n";
static const char fragment_shader[] =
    "#version 330 core\n"
    "uniform sampler2D skin; in vec3 lit; in vec2 uv; in float away; out vec4 result;\n"
    "void main() {\n"
    "    vec4 texel = texture(skin, uv);\n"
    "    if (texel.a < 0.5) discard;\n"
    "    result = vec4(mix(vec3(0.7, 0.8, 0.9), lit * texel.rgb, exp(-away / 250.0)), 1);\n"
    "}\n";

static GLuint make_buffer(const void *bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static GLuint make_texture(const vast_model_texture *from) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)from->width, (GLsizei)from->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 from->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static void attribute(GLuint index, GLint count, GLenum type, size_t stride, size_t offset) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, (GLsizei)stride, (void *)offset); // NOLINT
}

static void start_drawing(void) {
    program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, (const char *[]){i ? fragment_shader : vertex_shader}, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint layout;
    glGenVertexArrays(1, &layout);
    glBindVertexArray(layout);
    instances = make_buffer(NULL, 0);
    for (GLuint column = 0; column < 4; column++) {
        attribute(4 + column, 4, GL_FLOAT, sizeof(mat4), column * sizeof(vec4));
        glVertexAttribDivisor(4 + column, 1);
    }
    plain = make_texture(&(vast_model_texture){1, 1, (const uint8_t[]){255, 255, 255, 255}});
    for (uint32_t stitch = 0; stitch < VAST_STITCHES; stitch++) {
        uint16_t indices[VAST_TILE_INDICES];
        tile_index_counts[stitch] = (GLsizei)vast_tile_indices(stitch, indices);
        tile_indices[stitch] = make_buffer(indices, sizeof indices);
    }
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.7f, 0.8f, 0.9f, 1);
}

static void upload_species(size_t species) {
    const vast_model *m;
    MUST(vast_pack_model(pack, species, VAST_AXES_Y_UP, &m, &error));
    look *l = &looks[species];
    if (m->shared_from && m->shared_from <= species && looks[m->shared_from - 1].height_m == m->height_m) {
        *l = looks[m->shared_from - 1];
        return;
    }
    *l = (look){.vertices = make_buffer(m->vertices, m->vertex_count * sizeof *m->vertices),
                .indices = make_buffer(m->indices, m->index_count * sizeof *m->indices),
                .textures = calloc(m->texture_count + 1, sizeof *l->textures),
                .parts = calloc(m->part_count + 1, sizeof *l->parts),
                .materials = calloc(m->part_count + 1, sizeof *l->materials),
                .height_m = m->height_m,
                .part_count = m->part_count};
    must(l->textures && l->parts && l->materials, "out of memory");
    memcpy(l->parts, m->parts, m->part_count * sizeof *l->parts);
    memcpy(l->materials, m->materials, m->part_count * sizeof *l->materials);
    for (size_t i = 0; i <= m->texture_count; i++)
        l->textures[i] = i ? make_texture(&m->textures[i - 1]) : plain;
}

// Returns room for the matrices of the next draws. Unmap it before them.
static float *map_instances(size_t count) {
    glBindBuffer(GL_ARRAY_BUFFER, instances);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(mat4)), NULL, GL_STREAM_DRAW);
    return glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
}

static void draw_ground(const vast_camera *camera) {
    vast_tile_draws tiles;
    MUST(vast_terrain_eye_select(terrain_eye, camera, &tiles, &error));
    glBindTexture(GL_TEXTURE_2D, plain);
    glDisableVertexAttribArray(2);
    glDisableVertexAttribArray(3);
    glVertexAttrib3f(3, 0.36f, 0.42f, 0.2f);
    for (const vast_tile_draw *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        vast_origin_matrix(camera->origin, &tile->corner, NULL, map_instances(1));
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glBindBuffer(GL_ARRAY_BUFFER, (GLuint)(uintptr_t)tile->user);
        attribute(0, 3, GL_FLOAT, sizeof(vast_tile_vertex), offsetof(vast_tile_vertex, pos));
        attribute(1, 3, GL_FLOAT, sizeof(vast_tile_vertex), offsetof(vast_tile_vertex, normal));
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, tile_indices[tile->stitch]);
        glDrawElements(GL_TRIANGLES, tile_index_counts[tile->stitch], GL_UNSIGNED_SHORT, NULL);
    }
}

// Matrices are the simplest way. For millions of plants, upload each patch once and use shaders/vast/plant.glsl.
static size_t draw_plants(const vast_camera *camera) {
    vast_visible visible;
    MUST(vast_foliage_cull(vast_land_foliage(land), eye, camera, &visible, &error));
    for (size_t i = 0; i < visible.range_count; i++) {
        const vast_range *range = &visible.ranges[i];
        const look *l = &looks[range->species];
        vast_visible_matrices(&visible, i, camera->origin, map_instances(range->count));
        glUnmapBuffer(GL_ARRAY_BUFFER);
        glBindBuffer(GL_ARRAY_BUFFER, l->vertices);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, l->indices);
        attribute(0, 3, GL_FLOAT, sizeof(vast_model_vertex), offsetof(vast_model_vertex, pos));
        attribute(1, 3, GL_FLOAT, sizeof(vast_model_vertex), offsetof(vast_model_vertex, normal));
        attribute(2, 2, GL_FLOAT, sizeof(vast_model_vertex), offsetof(vast_model_vertex, u));
        attribute(3, 4, GL_UNSIGNED_BYTE, sizeof(vast_model_vertex), offsetof(vast_model_vertex, colour));
        for (const vast_model_part *part = l->parts; part < l->parts + l->part_count; part++) {
            if (part->lod != range->lod)
                continue;
            const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
            glBindTexture(GL_TEXTURE_2D, l->textures[part->texture]);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[l->materials[part - l->parts].wrap_u]);
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[l->materials[part - l->parts].wrap_v]);
            glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_INT,
                                    (void *)(part->first_index * sizeof(uint32_t)), (GLsizei)range->count); // NOLINT
        }
    }
    return visible.plant_count;
}

// Returns how many plants it drew.
static size_t draw(void) {
    vast_body head = {0};
    vast_walker_eye(&walker, 1.7, &head.pos, &head.rotation);
    MUST(vast_view_update(view, &head, (vast_fixed){0}, NULL, &error));
    const vast_origin *origin = vast_view_origin(view);
    mat4 head_from_view, clip_from_view;
    vast_origin_eye_matrix(origin, &head.pos, &head.rotation, head_from_view[0]);
    glm_perspective(1, (float)WIDTH / HEIGHT, 0.2f, SIGHT_M, clip_from_view);
    glm_mat4_mul(clip_from_view, head_from_view, clip_from_view);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_view"), 1, GL_FALSE, clip_from_view[0]);
    vast_plane planes[6];
    vast_camera camera = {.struct_size = sizeof camera, .origin = origin, .planes = planes};
    camera.plane_count = vast_planes_from_matrix(clip_from_view[0], VAST_DEPTH_MINUS_ONE_TO_ONE, planes);
    vast_pos_to_local(&origin->pos, origin->units_per_m, &head.pos, 1, &camera.pos);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_ground(&camera);
    return draw_plants(&camera);
}

// ---- The game

// A real game would give the loads to other threads. Returns how many tasks there were.
static size_t stream(double elapsed_s) {
    vast_stream_tasks tasks;
    vast_observer observer = {sizeof observer, walker.pos, .velocity = walker.velocity};
    MUST(vast_land_update(land, &observer, 1, elapsed_s, &tasks, &error));
    for (const vast_stream_task *task = tasks.items; task < tasks.items + tasks.count; task++) {
        if (task->kind == VAST_TASK_UNLOAD)
            glDeleteBuffers(1, &(GLuint){(GLuint)(uintptr_t)task->data});
        if (task->kind != VAST_TASK_LOAD)
            continue;
        vast_land_cell *cell;
        vast_tile_vertex vertices[VAST_TILE_VERTICES];
        MUST(vast_loader_load(loader, &task->key, &cell, &error));
        if (cell->heights)
            vast_tile_vertices(cell->heights, cell->spacing_m, vertices);
        uintptr_t buffer = cell->heights ? make_buffer(vertices, sizeof vertices) : 0;
        MUST(vast_land_finish(land, task, cell, (void *)buffer, &error)); // NOLINT
    }
    return tasks.count;
}

static void start_game(const char *pack_file, const char *save_file) {
    MUST(vast_pack_open(NULL, pack_file, &pack, &error));
    const vast_pack_info *info = vast_pack_describe(pack);
    vast_land_desc desc = {sizeof desc, .plant_radius_m = SIGHT_M, .horizon_m = SIGHT_M, .max_loads = 2};
    vast_land_source source = {.struct_size = sizeof source};
    vast_pack_land(pack, &desc);
    vast_pack_source(pack, &source);
    MUST(vast_land_create(&desc, &land, &error));
    MUST(vast_loader_create(land, &source, &loader, &error));
    MUST(vast_view_create(NULL, &view, &error));
    MUST(vast_eye_create(NULL, &eye, &error));
    MUST(vast_terrain_eye_create(vast_land_terrain(land), &terrain_eye, &error));
    for (size_t i = 0; i < info->species_count; i++)
        upload_species(i);

    vast_file place;
    vast_ground ground;
    MUST(vast_save_open(NULL, save_file, info->world_id, &save, &error));
    MUST(vast_save_restore(save, land, &error));
    if (vast_save_get(save, "place", &place, NULL) == VAST_OK) {
        MUST(vast_pos_parse(place.bytes, &walker.pos, &error));
    } else {
        vast_pos_from_metres(&(vast_dvec3){info->start_x_m, 0, info->start_z_m}, &walker.pos);
        MUST(vast_loader_ground(loader, &walker.pos, &ground, &error));
        vast_pos_add(&walker.pos, &(vast_dvec3){0, ground.height_m + 0.2, 0}, &walker.pos);
    }
    while (stream(0))
        continue;
}

// The edits and the player's place reach the disk together, or not at all.
static void save_game(void) {
    char place[VAST_POS_TEXT_SIZE];
    vast_pos_format(&walker.pos, place);
    MUST(vast_save_commit(save, land, &(vast_file){"place", place, strlen(place)}, 1, &error));
}

static int find_nearest_tree(vast_plant_id *id) {
    vast_obstacle tree;
    if (vast_foliage_nearest(vast_land_foliage(land), &walker.pos, 30, VAST_QUERY_SOLID, &tree, NULL, NULL) != VAST_OK)
        return 0;
    *id = vast_land_identify(land, tree.patch, tree.id);
    return 1;
}

static void fell(void) {
    vast_plant_id id;
    if (!find_nearest_tree(&id))
        return;
    MUST(vast_land_fell(land, &id, NULL, &error));
    save_game();
    printf("felled %016" PRIx64 "\n", id.bits);
}

static void walk(double elapsed_s) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    vast_walker_desc body = {sizeof body, .collide = vast_land_collide, .user = land};
    vast_walker_input input = {.forward = held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S],
                               .right = held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A],
                               .speed_m_s = 4,
                               .jump_m_s = 4 * held[SDL_SCANCODE_SPACE]};
    MUST(vast_look_turn(&walker.look, NULL, 2 * elapsed_s * (held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]),
                        elapsed_s * (held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]), elapsed_s, &error));
    MUST(vast_walker_step(&walker, &body, &input, elapsed_s, NULL, &error));
}

int main(int count, char **arguments) {
    must(count == 3, "give a pack and a file to save in");
    must(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL cannot start");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("vast: a renderer of its own", 0, 0, WIDTH, HEIGHT, SDL_WINDOW_OPENGL);
    SDL_GLContext context = window ? SDL_GL_CreateContext(window) : NULL;
    must(context != NULL, "there is no OpenGL 3.3");
    start_drawing();
    start_game(arguments[1], arguments[2]);

    vast_plant_id nearest = {0};
    find_nearest_tree(&nearest);
    printf("%zu trees in sight; the nearest is %016" PRIx64 "\n", draw(), nearest.bits);
    must(glGetError() == GL_NO_ERROR, "OpenGL raised an error");
    fputs("playing\n", stderr);
    for (Uint64 last_ms = SDL_GetTicks64(), playing = 1; playing;) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            SDL_Scancode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.scancode : 0;
            playing &= event.type != SDL_QUIT && key != SDL_SCANCODE_ESCAPE;
            if (key == SDL_SCANCODE_F)
                fell();
        }
        Uint64 now_ms = SDL_GetTicks64();
        double elapsed_s = fmin((double)(now_ms - last_ms) / 1000, 0.5);
        last_ms = now_ms;
        walk(elapsed_s);
        stream(elapsed_s);
        draw();
        SDL_GL_SwapWindow(window);
    }
    save_game();
    vast_save_close(save);
    SDL_GL_DeleteContext(context);
    SDL_Quit();
}
