// A whole small game on a renderer of its own, in SDL and OpenGL 3.3: own_renderer WORLD.vast GAME.save
// W, A, S and D walk, the arrows turn, Space jumps, and F fells the nearest tree, for good.
#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <vast/store.h>
#include <vast/vast.h>

#define NEED(ok, cause) ((ok) ? (void)0 : (fprintf(stderr, "own_renderer: %s\n", cause), exit(1)))
#define MUST(call) NEED((call) == VAST_OK, error.message)
#define HELD(key) SDL_GetKeyboardState(NULL)[SDL_SCANCODE_##key]

static vast_error error;
static vast_land *land;
static vast_land_eye *eye;
static vast_loading *loading;
static vast_save *save;
static vast_walker walker;
static GLuint program, buffers[2]; // For instances, and for the vertices of a tile.
static struct part {
    GLuint layout, texture, index_count, index_type;
    struct part *next; // Of the same species and LOD.
} ground, *looks[VAST_MAX_SPECIES][VAST_LOD_SHADOW + 1];
static const char *const shaders[] = {
    "#version 330 core\n #define AT(n) layout(location = n) in\n uniform mat4 clip_from_view; out vec3 lit;"
    "out vec2 uv; AT(0) vec3 pos; AT(1) vec3 normal; AT(2) vec2 own_uv; AT(3) vec4 colour; AT(4) mat4 model;"
    "void main() { gl_Position = clip_from_view * model * vec4(pos, 1); uv = own_uv;"
    "    lit = colour.rgb * (0.75 + 0.4 * dot(mat3(model) * normal / length(model[0]), vec3(0.6, 0.64, 0.48))); }",
    "#version 330 core\n uniform sampler2D skin; in vec3 lit; in vec2 uv; out vec4 result;"
    "void main() { vec4 texel = texture(skin, uv); if (texel.a < 0.5) discard;"
    "    result = vec4(mix(vec3(0.7, 0.8, 0.9), lit * texel.rgb, exp(-0.004 / gl_FragCoord.w)), 1); }"};

static GLuint fill(GLuint buffer, const void *bytes, size_t size) {
    glGenBuffers(buffer ? 0 : 1, &buffer); // Zero asks for a new one.
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
    return buffer;
}

// A vertex is a position and a normal, and for a plant a UV and a colour too. Each instance is a matrix.
static void upload_part(struct part *p, GLuint vertices, int stride, GLuint indices, const vast_model_texture *skin) {
    const int counts[] = {3, 3, 2, 4, 4, 4, 4, 4}, offsets[] = {0, 12, 24, 32, 0, 16, 32, 48};
    const vast_model_texture t = skin ? *skin : (vast_model_texture){1, 1, (const uint8_t *)"\xff\xff\xff\xff"};
    glGenVertexArrays(1, &p->layout);
    glBindVertexArray(p->layout);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    for (GLuint i = 0; i < 8; i++) {
        void *offset = (void *)(size_t)offsets[i]; // NOLINT
        glBindBuffer(GL_ARRAY_BUFFER, i < 4 ? vertices : buffers[0]);
        glVertexAttribPointer(i, counts[i], i == 3 ? GL_UNSIGNED_BYTE : GL_FLOAT, i == 3, i < 4 ? stride : 64, offset);
        glVertexAttribDivisor(i, i >= 4);
        (i >= 4 || offsets[i] < stride ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
    }
    glGenTextures(1, &p->texture);
    glBindTexture(GL_TEXTURE_2D, p->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (int)t.width, (int)t.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, t.pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void upload_model(const vast_model *m, struct part **lods) {
    const GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
    GLuint vertices = fill(0, m->vertices, m->vertex_count * sizeof *m->vertices);
    for (const vast_model_part *from = m->parts; from < m->parts + m->part_count; from++) {
        struct part *next = lods[from->lod], *p = lods[from->lod] = malloc(sizeof *p);
        NEED(p, "out of memory");
        *p = (struct part){.index_count = from->index_count, .index_type = GL_UNSIGNED_INT, .next = next};
        GLuint list = fill(0, m->indices + from->first_index, from->index_count * sizeof *m->indices);
        upload_part(p, vertices, sizeof *m->vertices, list, from->texture ? &m->textures[from->texture - 1] : NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[m->materials[from - m->parts].wrap_u]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[m->materials[from - m->parts].wrap_v]);
    }
}

static SDL_Window *start_drawing(void) {
    NEED(SDL_Init(SDL_INIT_VIDEO) == 0, "SDL cannot start");
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window *window = SDL_CreateWindow("vast: a renderer of its own", 0, 0, 640, 360, SDL_WINDOW_OPENGL);
    NEED(window && SDL_GL_CreateContext(window), "there is no OpenGL 3.3");
    program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glClearColor(0.7f, 0.8f, 0.9f, 1);
    uint16_t indices[VAST_TILE_INDICES];
    ground = (struct part){.index_count = (GLuint)vast_tile_indices(0, indices), .index_type = GL_UNSIGNED_SHORT};
    glGenBuffers(2, buffers);
    upload_part(&ground, buffers[1], sizeof(vast_tile_vertex), fill(0, indices, sizeof indices), NULL);
    return window;
}

static void draw_parts(const struct part *p, size_t count) {
    for (; p; p = p->next) {
        glBindVertexArray(p->layout);
        glBindTexture(GL_TEXTURE_2D, p->texture);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)p->index_count, p->index_type, NULL, (GLsizei)count);
    }
}

// This makes each vertex and matrix every frame. For millions, upload them once and use the includes in shaders/vast.
static size_t draw(void) {
    vast_origin origin = {.units_per_m = 1};
    vast_dquat head;
    mat4 matrix, clip_from_view;
    vast_walker_eye(&walker, 1.7, &origin.pos, &head);
    vast_origin_eye_matrix(&origin, &origin.pos, &head, matrix[0]);
    glm_perspective(1, 640.f / 360, 0.2f, 400, clip_from_view);
    glm_mat4_mul(clip_from_view, matrix, clip_from_view);
    glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_view"), 1, GL_FALSE, clip_from_view[0]);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    vast_land_camera camera = {sizeof camera, &origin, clip_from_view[0], .depth_range = VAST_DEPTH_MINUS_ONE_TO_ONE};
    const vast_land_draws *all;
    MUST(vast_land_eye_cull(eye, &camera, &all, &error));
    for (const vast_tile_draw *first = all->camera.tiles.items, *t = first; t < first + all->camera.tiles.count; t++) {
        vast_morph_vertex forms[VAST_TILE_VERTICES];
        vast_tile_vertex vertices[VAST_TILE_VERTICES];
        MUST(vast_terrain_vertices(vast_land_terrain(land), &t->key, forms, &error));
        vast_terrain_morph(vast_land_terrain(land), first, t, forms, vertices);
        vast_origin_matrix(&origin, &first->corner, &first->rotation, matrix[0]);
        fill(buffers[0], matrix, sizeof matrix);
        fill(buffers[1], vertices, sizeof vertices);
        glVertexAttrib3f(3, 0.36f, 0.42f, 0.2f);
        draw_parts(&ground, 1);
    }
    for (const vast_plant_group *g = all->camera.groups; g < all->camera.groups + all->camera.group_count; g++) {
        fill(buffers[0], NULL, g->plants.plant_count * sizeof(mat4));
        void *mapped = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
        vast_instances out = {sizeof out, .matrices = {mapped, .count = g->plants.plant_count}};
        MUST(vast_visible_instances(&g->plants, &origin, &out, &error));
        glUnmapBuffer(GL_ARRAY_BUFFER);
        draw_parts(looks[g->species][g->lod], g->plants.plant_count);
    }
    return all->camera.plants.plant_count;
}

static void report(void *pack_file, const vast_cell_key *key, uint32_t failures, const vast_error *cause) {
    fprintf(stderr, "%s, grid %u, try %u: %s\n", (char *)pack_file, key->grid, failures, cause->message);
}

static void start_game(char *pack_file, const char *save_file) {
    vast_pack *pack;
    MUST(vast_pack_open(NULL, pack_file, &pack, &error));
    const vast_pack_info *info = vast_pack_describe(pack);
    vast_land_desc desc = {sizeof desc, .plant_radius_m = 400, .horizon_m = 400, .max_loads = 2};
    vast_land_source source = {.struct_size = sizeof source};
    vast_loading_desc how = {sizeof how, .sources = &source, .source_count = 1, .user = pack_file, .failed = report};
    MUST(vast_pack_land(pack, &desc) || vast_pack_source(pack, &source) || vast_land_create(&desc, &land, &error));
    MUST(vast_save_open(NULL, save_file, info->world_id, &save, &error) || vast_save_restore(save, land, &error));
    MUST(vast_loading_create(land, &how, &loading, &error) || vast_land_eye_create(land, NULL, &eye, &error));
    for (size_t i = 0; i < info->species_count; i++) {
        const vast_model *m;
        MUST(vast_pack_model(pack, i, VAST_AXES_Y_UP, &m, &error));
        if (m->shared_from - 1 < i && info->species[m->shared_from - 1].radius_m == info->species[i].radius_m)
            memcpy(looks[i], looks[m->shared_from - 1], sizeof *looks);
        else
            upload_model(m, looks[i]);
    }
    static vast_loader *loader; // It knows the ground before any is loaded.
    vast_ground at;
    vast_pos_from_metres(&(vast_dvec3){info->start_x_m, 0, info->start_z_m}, &walker.pos);
    MUST(vast_loader_create(land, &source, &loader, &error) || vast_loader_ground(loader, &walker.pos, &at, &error));
    vast_fixed_from_double(at.height_m + 0.2, &walker.pos.y);
    vast_file place;
    MUST(vast_save_get(save, "place", &place, NULL) ? VAST_OK : vast_pos_parse(place.bytes, &walker.pos, &error));
    MUST(vast_loading_wait(loading, &(vast_observer){sizeof(vast_observer), .pos = walker.pos}, 1, INFINITY, &error));
}

static vast_plant_id nearest_tree(void) {
    vast_obstacle tree;
    int none = vast_foliage_nearest(vast_land_foliage(land), &walker.pos, 30, VAST_QUERY_SOLID, &tree, NULL, NULL);
    return none ? (vast_plant_id){0} : vast_land_identify(land, tree.patch, tree.id);
}

static void save_game(void) {
    char place[VAST_POS_TEXT_SIZE];
    vast_pos_format(&walker.pos, place);
    MUST(vast_save_commit(save, land, &(vast_file){"place", place, strlen(place)}, 1, &error));
}

int main(int count, char **arguments) {
    NEED(count == 3, "give a pack and a file to save in");
    SDL_Window *window = start_drawing();
    start_game(arguments[1], arguments[2]);
    printf("%zu trees in sight; the nearest is %016llx\n", draw(), (unsigned long long)nearest_tree().bits);
    NEED(glGetError() == GL_NO_ERROR, "OpenGL raised an error");
    fputs("playing\n", stderr);
    for (Uint64 playing = 1, then = SDL_GetTicks64(), now = then; playing; then = now, now = SDL_GetTicks64()) {
        for (SDL_Event event; SDL_PollEvent(&event);) {
            SDL_Scancode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.scancode : 0;
            playing &= event.type != SDL_QUIT && key != SDL_SCANCODE_ESCAPE;
            vast_plant_id tree = key == SDL_SCANCODE_F ? nearest_tree() : (vast_plant_id){0};
            if (tree.cell.grid) {
                MUST(vast_land_fell(land, &tree, NULL, &error));
                save_game();
                printf("felled %016llx\n", (unsigned long long)tree.bits);
            }
        }
        double step_s = fmin((double)(now - then) / 1000, 0.5), yaw = 2 * step_s * (HELD(LEFT) - HELD(RIGHT));
        vast_walker_desc body = {sizeof body, .collide = vast_land_collide, .user = land};
        vast_walker_input input = {HELD(W) - HELD(S), HELD(D) - HELD(A), .speed_m_s = 4, .jump_m_s = 4 * HELD(SPACE)};
        MUST(vast_look_turn(&walker.look, NULL, yaw, step_s * (HELD(UP) - HELD(DOWN)), step_s, &error));
        MUST(vast_walker_step(&walker, &body, &input, step_s, NULL, &error));
        vast_observer player = {sizeof player, walker.pos, .velocity = walker.velocity};
        MUST(vast_loading_update(loading, &player, 1, step_s, &error));
        draw();
        SDL_GL_SwapWindow(window);
    }
    save_game();
    vast_save_close(save);
    SDL_Quit();
}
