# What libFuzzer's programs and their replays share.
file(GLOB fuzz_names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(TRANSFORM fuzz_names REPLACE "\\.c$" "")

# Also sets `seeds`: the files in seeds/NAME/, and the kept samples called NAME.
function(vast_fuzz_target target name)
    set(root ${PROJECT_SOURCE_DIR})
    add_executable(${target} ${root}/fuzz/${name}.c ${ARGN})
    vast_target(${target})
    target_compile_definitions(${target} PRIVATE VAST_SAMPLES="${root}/tests/samples")
    target_link_libraries(${target} PRIVATE vast_app PkgConfig::vast_store_libraries)
    file(GLOB found CONFIGURE_DEPENDS
        ${root}/fuzz/seeds/${name}/* ${root}/tests/samples/*/${name}.* ${root}/tests/samples/*/${name}/${name}.*)
    set(seeds ${found} PARENT_SCOPE)
endfunction()
