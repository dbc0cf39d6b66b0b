#ifndef VASTI_ORBIT_H
#define VASTI_ORBIT_H

#include <vast/space/orbit.h>

vast_result vasti_orbit_check(const vast_orbit *orbit, vast_error *error);

#endif
