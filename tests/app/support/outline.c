#include "app/support/outline.h"
#include "model/model.h"

enum { SIDE = 48 };

static void cover(const vast_model *m, uint32_t lod, versors turn, bool *covered) {
    vast_species species = model_species(m);
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (uint32_t first = 0; part->lod == lod && first < part->index_count; first += 3) {
            vec3s p[3];
            for (int i = 0; i < 3; i++) {
                vec3s pos = vec3_from(m->vertices[m->indices[part->first_index + first + i]].pos);
                p[i] = glms_vec3_divs(glms_quat_rotatev(turn, glms_vec3_sub(pos, vec3_from(species.centre))),
                                      species.radius_m);
            }
            for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
                int column = pixel % SIDE, row = pixel / SIDE, left = 0;
                float x = (2.f * column + 1) / SIDE - 1, y = (2.f * row + 1) / SIDE - 1;
                for (int i = 0, j = 2; i < 3; j = i++)
                    left += (p[i].x - x) * (p[j].y - y) > (p[j].x - x) * (p[i].y - y) ? 1 : -1;
                covered[pixel] |=
                    abs(left) == 3 && (p[0].x - p[1].x) * (p[0].y - p[2].y) != (p[0].x - p[2].x) * (p[0].y - p[1].y);
            }
        }
}

void outline_shares(const vast_model *m, uint32_t lod, double *least_kept, double *most_cast) {
    *least_kept = INFINITY, *most_cast = 0;
    for (int view = 0; view < 3; view++) {
        versors turn = glms_quat_mul(glms_quat(0.2f + 0.5f * view, 1, 0, 0), glms_quat(0.3f + 2.f * view, 0, 1, 0));
        bool whole[SIDE * SIDE] = {0}, coarse[SIDE * SIDE] = {0};
        cover(m, 0, turn, whole);
        cover(m, lod, turn, coarse);
        double all = 0, kept = 0, cast = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            all += whole[i], kept += whole[i] && coarse[i], cast += coarse[i];
        *least_kept = fmin(*least_kept, kept / all);
        *most_cast = fmax(*most_cast, cast / all);
    }
}

size_t vertices_in(const vast_model *m, uint32_t lod) {
    bool *used = calloc(m->vertex_count, sizeof *used);
    size_t count = 0;
    for (const vast_model_part *part = m->parts; part < m->parts + m->part_count; part++)
        for (uint32_t i = 0; part->lod == lod && i < part->index_count; i++) {
            count += !used[m->indices[part->first_index + i]];
            used[m->indices[part->first_index + i]] = true;
        }
    free(used);
    return count;
}
