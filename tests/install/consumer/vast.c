// Valid as C and as C++, like the other programs here.
#include <vast/vast.h>

int main(void) {
    vast_pos ship, bolt;
    if (vast_pos_parse("26000ly,0,0", &ship, NULL) || vast_pos_parse("26000ly+0.125,0,0", &bolt, NULL))
        return 1;
    return vast_pos_diff(&bolt, &ship).x == 0.125 ? 0 : 1;
}
