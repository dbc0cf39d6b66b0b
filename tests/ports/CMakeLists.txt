# The core's tests for another platform, chosen by a file of cmake/toolchains. See docs/ports.md.
cmake_minimum_required(VERSION 3.21)
project(vast_ports LANGUAGES C)
enable_testing()

get_filename_component(root ../.. ABSOLUTE)
add_subdirectory(${root} vast)

set(support changing heap house land moor packets players shaped test tiles toy_engine valley wood)
list(TRANSFORM support REPLACE ".+" "../support/\\0.c")
add_library(test_support STATIC ${support})
vast_target(test_support)
target_include_directories(test_support PUBLIC .. ${root}/src)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE TEST_WITHOUT_CMOCKA)
target_compile_options(test_support PUBLIC -Wno-missing-field-initializers $<$<C_COMPILER_ID:GNU>:-Wno-missing-braces>)
# gcc 12 for Arm crashes as it vectorises some of the tests' own loops over fmax.
target_compile_options(test_support PUBLIC $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-vectorize>)
target_link_libraries(test_support PUBLIC vast::vast)

file(GLOB files CONFIGURE_DEPENDS ../core/*.c)
list(FILTER files EXCLUDE REGEX "/big_numbers\\.c$") # It needs GMP.
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    add_executable(core_${name} ${file})
    vast_target(core_${name})
    target_link_libraries(core_${name} PRIVATE test_support)
    add_test(NAME core/${name} COMMAND core_${name})
    set_tests_properties(core/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1200)
endforeach()

if(WIN32)
    # With no flag it must choose AVX2 at run time. With AVX2 it could fuse multiplies and adds, and must not.
    add_test(NAME compilers/clang-cl COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/clang-cl SSE2 $<TARGET_OBJECTS:core_twins>
        $<TARGET_FILE:test_support>)
    add_test(NAME compilers/clang-cl-avx2 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/clang-cl AVX2
        $<TARGET_OBJECTS:core_golden> $<TARGET_FILE:test_support>)

    # Debian has no SQLite or zstd for Windows, so the store is compiled and not linked. Their headers suit any
    # platform, and are copied out so that none of this machine's C library comes with them.
    foreach(header sqlite3.h zstd.h zstd_errors.h)
        configure_file(/usr/include/${header} borrowed/${header} COPYONLY)
    endforeach()
    file(GLOB files CONFIGURE_DEPENDS ${root}/store/*.c)
    add_library(store OBJECT ${files})
    vast_strict_target(store)
    target_compile_options(store PRIVATE -Werror=implicit-function-declaration)
    target_include_directories(store PRIVATE ${root}/src ${CMAKE_CURRENT_BINARY_DIR}/borrowed)
    target_link_libraries(store PRIVATE vast::vast)
endif()
