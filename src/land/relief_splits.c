// Which tiles have children below level 0.
#include "land/relief.h"

bool vasti_land_splits(const vast_land *land, const vast_cell_key *key) {
    (void)land, (void)key;
    return false;
}

bool vasti_land_may_split(const vast_land *land) {
    (void)land;
    return false;
}
