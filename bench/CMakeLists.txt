if(NOT VAST_BULLET)
    message(FATAL_ERROR "The benchmarks need VAST_BULLET")
endif()

vast_list_files(benchmarks.inc "\\.c$" *.c)
file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c support/*.cpp)
add_custom_command(OUTPUT metered_app.a metered.inc DEPENDS vast vast_app support/meter.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJCOPY=${CMAKE_OBJCOPY} -DLIBRARY=$<TARGET_FILE:vast>
        -DAPP=$<TARGET_FILE:vast_app> -P ${CMAKE_CURRENT_SOURCE_DIR}/support/meter.cmake)
set_source_files_properties(support/meter.c PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/metered.inc)
add_executable(vast_bench ${sources})
vast_strict_target(vast_bench)
set_target_properties(vast_bench PROPERTIES OUTPUT_NAME vast-bench RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(vast_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(vast_bench PRIVATE VAST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    VAST_LIBRARY="$<TARGET_FILE:vast>")
# The metered copy comes first, so vast_app itself only brings what it needs.
target_link_libraries(vast_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/metered_app.a vast_app vast_bullet)
# The library's own calls into its islands go through support/grouping_meter.c.
foreach(name add remove set get origin update report near sweep)
    target_link_options(vast_bench PRIVATE LINKER:--wrap=vast_islands_${name})
endforeach()
target_link_options(vast_bench PRIVATE LINKER:--wrap=vasti_regroup)
# The peers get every advantage. The library is built as its users get it.
set_source_files_properties(support/flat.c support/bullet.cpp support/quadtree.c
    PROPERTIES COMPILE_OPTIONS "-O3;-mavx2;-mfma")
set_property(SOURCE support/quadtree.c APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
# gcc warns of Bullet's own inline code.
set_property(SOURCE support/bullet.cpp APPEND PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

# A benchmark builds these itself, against the release or for a port. Here they only meet the warnings and the linter.
file(GLOB both CONFIGURE_DEPENDS both/*.c ports/*.c)
add_library(vast_bench_both OBJECT ${both})
vast_strict_target(vast_bench_both)
target_compile_definitions(vast_bench_both PRIVATE _GNU_SOURCE)
target_link_libraries(vast_bench_both PRIVATE vast)
