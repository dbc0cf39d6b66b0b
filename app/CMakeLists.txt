find_package(PkgConfig REQUIRED)
# The least versions are those of Debian 12, the oldest that the program is tested with.
find_package(meshoptimizer REQUIRED)
# Given a version, its package would take that one alone.
if(meshoptimizer_VERSION VERSION_LESS 0.18)
    message(FATAL_ERROR "vast needs meshoptimizer 0.18 or later, and found ${meshoptimizer_VERSION}")
endif()
pkg_check_modules(viewer_libraries REQUIRED IMPORTED_TARGET GLOBAL sdl2>=2.26 epoxy>=1.5 cglm>=0.8.8 stb jansson>=2.14)
pkg_check_modules(world_libraries REQUIRED IMPORTED_TARGET GLOBAL gdal>=3.6 assimp>=5.2.4 libwebp>=1.2.4 icu-uc>=72
    sqlite3>=3.40 zlib>=1.2.13)
find_library(VAST_CSV_LIBRARY csv REQUIRED)
find_library(VAST_DRACO_LIBRARY draco REQUIRED)

include(${PROJECT_SOURCE_DIR}/cmake/app_tables.cmake)
vast_list_files(commands.inc "\\.c$" cli/commands/*.c)

# All but main, so that tests and benchmarks run the very code that the program does.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
file(GLOB browser_sources CONFIGURE_DEPENDS browser/*.c)
list(REMOVE_ITEM sources ${browser_sources})
add_library(vast_app STATIC ${sources} shader_files.c)
vast_strict_target(vast_app)
target_include_directories(vast_app PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(vast_app PUBLIC _GNU_SOURCE PRIVATE VAST_FONT="${VAST_FONT}" VAST_VERSION="${PROJECT_VERSION}")
# What the viewer and the scenes need. Only world/ needs the rest.
add_library(vast_viewer_libraries INTERFACE)
target_link_libraries(vast_viewer_libraries INTERFACE vast_store vast_ode PkgConfig::viewer_libraries
    meshoptimizer::meshoptimizer)
target_link_libraries(vast_app PUBLIC vast_viewer_libraries PkgConfig::world_libraries ${VAST_CSV_LIBRARY}
    PRIVATE ${VAST_DRACO_LIBRARY})

add_executable(vast_program main.c)
vast_strict_target(vast_program)
set_target_properties(vast_program PROPERTIES OUTPUT_NAME vast RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(vast_program PRIVATE vast_app)

# web/ links these. They are compiled here too, so that the linter sees them and a change that breaks them shows at once.
if(VAST_TESTS)
    add_library(vast_browser OBJECT ${browser_sources})
    vast_strict_target(vast_browser)
    target_link_libraries(vast_browser PRIVATE vast_app)
endif()
