// Lands look as they should, with and without the fast paths.
#include "app/support/pictures.h"

TEST(the_forest_looks_right_at_each_quality) {
    assert_looks_like("forest-low", "forest --time 5 --quality low");
    assert_looks_like("shore-medium", "forest --walk shore --time 0.5 --quality medium");
    assert_looks_like("woods-high", "forest --walk woods --time 0.5 --quality high");
}

TEST(a_village_with_its_road_and_lake_looks_right) {
    assert_looks_like("village-medium", "forest --coords land --from 75,-455,14 --towards 30,-520,0 --quality medium");
}

TEST(lanterns_and_stars_look_right) {
    assert_looks_like("night-low", "forest --walk shore --hour 22 --time 0.5 --quality low");
}

TEST(a_ring_shows_through_the_end_of_a_tunnel) {
    assert_looks_like("portal-low", "voyage --time 85.8 --quality low");
}

RUN_TESTS(CASE(the_forest_looks_right_at_each_quality), CASE(a_village_with_its_road_and_lake_looks_right),
          CASE(lanterns_and_stars_look_right), CASE(a_ring_shows_through_the_end_of_a_tunnel))
