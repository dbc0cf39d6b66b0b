// Two balls collide 26,000 light years away, at 8 km/s through the frame, in a toy engine that has only floats.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <vast/islands.h>

enum { BALLS = 2 };

// The engine. Each ball is in one of its worlds, and meets only the balls that are there too.
typedef struct ball {
    vast_body_id id;
    vast_island_id world;
    float x, speed;
} ball;

static void step_engine(ball *balls, float step_s) {
    ball *a = &balls[0], *b = &balls[1];
    if (a->world.slot == b->world.slot && b->x - a->x < 2 && a->speed > b->speed) {
        float speed = a->speed;
        a->speed = b->speed;
        b->speed = speed;
    }
    for (int i = 0; i < BALLS; i++)
        balls[i].x += balls[i].speed * step_s;
}

// A real engine also makes a world for VAST_ISLAND_CREATE, and frees one for VAST_ISLAND_DESTROY.
static void apply(ball *balls, const vast_island_event *event) {
    for (ball *b = balls; b < balls + BALLS; b++) {
        bool is_in_it = b->world.slot == event->island.slot && b->world.generation == event->island.generation;
        if (event->kind == VAST_ISLAND_SHIFT && is_in_it) {
            b->x = (float)(b->x + event->offset_m.x);
            b->speed = (float)(b->speed + event->offset_m_s.x);
        } else if (event->kind == VAST_ISLAND_MOVE && b->id.slot == event->body.slot) {
            *b = (ball){b->id, event->island, (float)event->pos_m.x, (float)event->velocity_m_s.x};
        }
    }
}

int main(void) {
    vast_islands *islands;
    if (vast_islands_create(NULL, &islands, NULL) != VAST_OK)
        return 1;
    vast_island_body states[BALLS] = {{.velocity.x = 8010, .radius_m = 1}, {.velocity.x = 8000, .radius_m = 1}};
    vast_pos_parse("26000ly,0,0", &states[0].pos, NULL);
    vast_pos_parse("26000ly+52m,0,0", &states[1].pos, NULL);
    ball balls[BALLS] = {0};
    for (int i = 0; i < BALLS; i++)
        if (vast_islands_add(islands, &states[i], &balls[i].id, NULL) != VAST_OK)
            return 1;

    const double step_s = 1.0 / 64;
    vast_fixed time = {0};
    for (size_t step = 0, count = 0; step < 640; step++) {
        vast_island_events events;
        if (vast_islands_update(islands, NULL, 0, step_s, &events, NULL) != VAST_OK)
            return 1;
        for (size_t i = 0; i < events.count; i++)
            apply(balls, &events.items[i]);
        if (events.island_count != count)
            printf("After %.1f s: %zu island(s)\n", vast_fixed_to_double(time), count = events.island_count);

        step_engine(balls, (float)step_s);

        vast_island_report reports[BALLS];
        for (int i = 0; i < BALLS; i++)
            reports[i] = (vast_island_report){
                .body = balls[i].id, .pos_m.x = balls[i].x, .velocity_m_s.x = balls[i].speed, .radius_m = 1};
        vast_fixed_add(time, step_s, &time);
        if (vast_islands_report(islands, time, reports, BALLS, NULL) != VAST_OK)
            return 1;
    }

    for (int i = 0; i < BALLS; i++)
        vast_islands_get(islands, balls[i].id, &states[i], NULL);
    double apart_m = vast_pos_diff(&states[1].pos, &states[0].pos).x;
    printf("They have swapped speeds, to %g and %g m/s, and are %.1f m apart\n", states[0].velocity.x,
           states[1].velocity.x, apart_m);
    vast_islands_destroy(islands);
    return states[0].velocity.x == 8000 && fabs(apart_m - 52) < 0.5 ? 0 : 1;
}
