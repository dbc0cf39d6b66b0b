// Mesa's software renderer can pose as a driver that has the baseline and no more.
#ifndef TEST_DRIVERS_H
#define TEST_DRIVERS_H

#include <stdlib.h>

typedef enum test_driver { DRIVER_AS_IT_IS, DRIVER_GL_3_3, DRIVER_ES_3_0, DRIVER_COUNT } test_driver;

// For programs that are started afterwards, and for this one if it has made no context yet.
static inline void pose_as_driver(test_driver driver) {
    if (driver == DRIVER_AS_IT_IS) {
        unsetenv("MESA_GL_VERSION_OVERRIDE");
        unsetenv("MESA_GLES_VERSION_OVERRIDE");
        unsetenv("MESA_EXTENSION_OVERRIDE");
        return;
    }
    setenv("MESA_GL_VERSION_OVERRIDE", driver == DRIVER_GL_3_3 ? "3.3" : "2.1", 1);
    setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
    setenv("MESA_EXTENSION_OVERRIDE", "-GL_ARB_clip_control -GL_EXT_clip_control", 1);
}

#endif
