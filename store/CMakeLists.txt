find_package(PkgConfig REQUIRED)
pkg_check_modules(vast_store_libraries REQUIRED IMPORTED_TARGET GLOBAL ${vast_store_modules})

file(GLOB sources CONFIGURE_DEPENDS *.c)
vast_add_library(vast_store ${sources})
target_include_directories(vast_store PRIVATE ../src)
vast_link_libraries(vast_store PRIVATE PkgConfig::vast_store_libraries)
