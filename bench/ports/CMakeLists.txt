# both/standard_cull.c for another platform, chosen by a file of cmake/toolchains.
cmake_minimum_required(VERSION 3.21)
project(vast_bench_ports LANGUAGES C)
add_subdirectory(../.. vast)

add_executable(standard_cull ../both/standard_cull.c)
vast_target(standard_cull)
target_compile_definitions(standard_cull PRIVATE _GNU_SOURCE)
target_link_libraries(standard_cull PRIVATE vast::vast)
