#include "base/memory.h"
#include "platform/display.h"

#include <epoxy/egl.h>

struct headless {
    EGLDisplay display;
    EGLContext context;
};

void display_blame_version(vast_error *error) {
    error_set(error, "it needs OpenGL 4.5, and found %s on %s", (const char *)glGetString(GL_VERSION),
              (const char *)glGetString(GL_RENDERER));
}

static bool enter_context(headless *h, const EGLint *wanted) {
    h->context =
        eglBindAPI(EGL_OPENGL_API) ? eglCreateContext(h->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted) : NULL;
    return h->context && eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, h->context);
}

static void leave_context(const headless *h) {
    eglMakeCurrent(h->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(h->display, h->context);
}

// If the device has only an older OpenGL, `error` says which.
static bool try_display(headless *h, EGLenum platform, void *native, vast_error *error) {
    static const EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    h->display = eglGetPlatformDisplayEXT(platform, native, NULL);
    if (!h->display || !eglInitialize(h->display, NULL, NULL))
        return false;
    if (enter_context(h, wanted))
        return true;
    if (enter_context(h, NULL)) {
        display_blame_version(error);
        leave_context(h);
    }
    eglTerminate(h->display);
    return false;
}

bool headless_open(headless **out, vast_error *error) {
    headless made;
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    bool found = false;
    if (!epoxy_has_egl())
        return fail(error, "drawing with no window needs EGL (on Debian: libegl1 and libgl1-mesa-dri)");
    error_set(error,
              "it needs OpenGL 4.5, and EGL has no device with any OpenGL (on Debian, libgl1-mesa-dri gives one)");
    // GPUs are listed before the software renderer.
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(COUNT_OF(devices), devices, &count);
    for (EGLint i = 0; i < count && !found; i++)
        found = try_display(&made, EGL_PLATFORM_DEVICE_EXT, devices[i], error);
    if (!found && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        found = try_display(&made, EGL_PLATFORM_SURFACELESS_MESA, NULL, error);
    TRY(found);
    *out = allocate(1, sizeof **out);
    **out = made;
    return true;
}

void headless_close(headless *h) {
    leave_context(h);
    eglTerminate(h->display);
    free(h);
}
