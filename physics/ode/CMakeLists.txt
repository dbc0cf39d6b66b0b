find_package(PkgConfig REQUIRED)
pkg_check_modules(vast_ode_libraries REQUIRED IMPORTED_TARGET GLOBAL ${vast_ode_modules})

file(GLOB sources CONFIGURE_DEPENDS *.c)
vast_add_library(vast_ode ${sources})
target_include_directories(vast_ode PRIVATE ../../src)
vast_link_libraries(vast_ode PUBLIC PkgConfig::vast_ode_libraries)
