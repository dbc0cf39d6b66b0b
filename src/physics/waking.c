// An engine may leave a sleeper hanging when the one under it wakes and falls, so a pile wakes as one.
#include "islands/query.h"
#include "physics/physics.h"

void vasti_member_wake_pile(vast_physics *physics, vasti_member *first) {
    vasti_member_wake(physics, first);
    first->next_to_wake = NULL;
    for (vasti_member *member = first, *last = first; member; member = member->next_to_wake) {
        vast_island_body ball;
        vast_body_id *ids = physics->near.items;
        size_t count;
        if (vast_islands_get(physics->islands, member->id, &ball, NULL) != VAST_OK ||
            vasti_islands_near_settled(physics->islands, &ball.pos, ball.radius_m + VASTI_SLEEPER_TOUCH_M, ids,
                                       physics->near.capacity, &count) != VAST_OK)
            continue;
        for (size_t i = 0; i < count; i++) {
            vasti_member *other = &physics->members.items[ids[i].slot];
            if (!other->now.is_asleep || other->now.mass_kg == 0)
                continue;
            vasti_member_wake(physics, other);
            other->next_to_wake = NULL;
            last = last->next_to_wake = other;
        }
    }
}
