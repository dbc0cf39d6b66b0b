// Linked into everything that runs the program's code under a sanitizer, so that only our own faults are reported.

// Mesa keeps a few blocks in globals, which look leaked once its driver is unloaded.
__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}

// SDL leaves D-Bus running on purpose. Mesa 25 loses a list of GLX configurations in any program that opens a window.
__attribute__((visibility("default"))) const char *
__lsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "leak:libdbus-1.so\nleak:libGLX_mesa.so\n";
}

// Up to LLVM 16, the hook on thread-local storage misreads a block that happens to lie 16 bytes into a page, and the
// check for leaks then crashes.
__attribute__((visibility("default"))) const char *
__lsan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

// GDAL takes two locks of its own in both orders as it starts, on one thread.
__attribute__((visibility("default"))) const char *
__tsan_default_suppressions(void) { // NOLINT(bugprone-reserved-identifier)
    return "deadlock:libgdal.so\n";
}
