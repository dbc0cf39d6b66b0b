#include "base/memory.h"
#include "platform/display.h"

#include <epoxy/egl.h>

struct headless {
    EGLDisplay display;
    EGLContext context;
};

typedef struct context_wish {
    EGLenum api;
    EGLint attributes[7];
} context_wish;

#define CORE(major, minor)                                                                                             \
    {                                                                                                                  \
        EGL_OPENGL_API, {                                                                                              \
            EGL_CONTEXT_MAJOR_VERSION, major, EGL_CONTEXT_MINOR_VERSION, minor, EGL_CONTEXT_OPENGL_PROFILE_MASK,       \
                EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE                                                          \
        }                                                                                                              \
    }

// A driver may give just what is asked for.
static const context_wish usable[] = {
    CORE(4, 5), CORE(3, 3), {EGL_OPENGL_ES_API, {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}}};
// So that `gpu_start` can say what there is.
static const context_wish any = {EGL_OPENGL_API, {EGL_NONE}};

static bool try_display(headless *h, EGLenum platform, void *native, const context_wish *wishes, size_t count) {
    h->display = eglGetPlatformDisplayEXT(platform, native, NULL);
    if (!h->display || !eglInitialize(h->display, NULL, NULL))
        return false;
    for (const context_wish *wish = wishes; wish < wishes + count; wish++) {
        h->context = eglBindAPI(wish->api)
                         ? eglCreateContext(h->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wish->attributes)
                         : NULL;
        if (h->context && eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context))
            return true;
    }
    eglTerminate(h->display);
    return false;
}

// GPUs are listed before the software renderer.
static bool try_devices(headless *h, const context_wish *wishes, size_t wish_count) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(COUNT_OF(devices), devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(h, EGL_PLATFORM_DEVICE_EXT, devices[i], wishes, wish_count))
            return true;
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(h, EGL_PLATFORM_SURFACELESS_MESA, NULL, wishes, wish_count);
}

bool headless_open(headless **out, vast_error *error) {
    headless made;
    if (!epoxy_has_egl())
        return fail(error, "drawing with no window needs EGL (on Debian: libegl1 and libgl1-mesa-dri)");
    if (!try_devices(&made, usable, COUNT_OF(usable)) && !try_devices(&made, &any, 1))
        return fail(error, "it needs OpenGL 3.3 or OpenGL ES 3.0, and EGL has no device with any OpenGL (on Debian, "
                           "libgl1-mesa-dri gives one)");
    *out = allocate(1, sizeof **out);
    **out = made;
    return true;
}

void headless_close(headless *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(h->display, h->context);
    eglTerminate(h->display);
    free(h);
}
