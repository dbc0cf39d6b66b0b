// A search of the islands that is for the library alone.
#ifndef VASTI_ISLANDS_QUERY_H
#define VASTI_ISLANDS_QUERY_H

#include <vast/islands.h>

// As `vast_islands_near`, but it leaves out the bodies added or set since the last update, which cost time one by one.
vast_result vasti_islands_near_settled(const vast_islands *islands, const vast_pos *pos, double reach_m,
                                       vast_body_id *bodies, size_t capacity, size_t *count);

#endif
