# One libFuzzer program for each file.
file(GLOB files CONFIGURE_DEPENDS *.c)
foreach(file ${files})
    get_filename_component(name ${file} NAME_WE)
    add_executable(fuzz_${name} ${file})
    vast_target(fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE vast_app)
endforeach()
