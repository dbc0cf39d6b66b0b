// The scenes with no land look as they should, with and without the fast paths.
#include "app/support/pictures.h"

TEST(the_galaxy_and_a_ship_look_right) {
    assert_looks_like("galaxy-low", "galaxy --time 2 --quality low");
    assert_looks_like("ship-medium", "galaxy --time 55 --quality medium");
}

TEST(the_runner_the_station_and_the_tunnel_look_right) {
    assert_looks_like("runner-high", "runner --time 6 --quality high");
    assert_looks_like("station-low", "station --time 3 --quality low");
    assert_looks_like("tunnel-medium", "tunnel --time 9 --quality medium");
}

RUN_TESTS(CASE(the_galaxy_and_a_ship_look_right), CASE(the_runner_the_station_and_the_tunnel_look_right))
