# One libFuzzer program for each file. Its corpus starts with its seeds.
include(targets.cmake)
foreach(name ${fuzz_names})
    vast_fuzz_target(fuzz_${name} ${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    file(COPY ${seeds} DESTINATION ${PROJECT_BINARY_DIR}/corpus/${name})
endforeach()
