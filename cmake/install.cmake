# What `cmake --install` does, in two components: library and program. No installed file names its prefix.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/vast)
set(shader_dir ${CMAKE_INSTALL_DATADIR}/vast/shaders)

function(vast_install_pkg_config name description)
    cmake_parse_arguments(pc "" LIBS "REQUIRES;REQUIRES_PRIVATE" ${ARGN})
    foreach(field pc_REQUIRES pc_REQUIRES_PRIVATE)
        list(TRANSFORM ${field} REPLACE ">=" " >= ")
        list(JOIN ${field} ", " ${field})
    endforeach()
    set(here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
    file(RELATIVE_PATH to_prefix ${here} ${CMAKE_INSTALL_PREFIX}/)
    string(REGEX REPLACE "/$" "" to_prefix ${to_prefix})
    # A folder that was given as an absolute path replaces the prefix.
    cmake_path(APPEND libdir "\${prefix}" ${CMAKE_INSTALL_LIBDIR})
    cmake_path(APPEND includedir "\${prefix}" ${CMAKE_INSTALL_INCLUDEDIR})
    cmake_path(APPEND shaderdir "\${prefix}" ${shader_dir})
    configure_file(cmake/vast.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# The arguments after the name are those of vast_install_pkg_config.
function(vast_install_library name)
    set(targets ${name})
    if(VAST_SHARED)
        list(APPEND targets ${name}_shared)
    endif()
    install(TARGETS ${targets} EXPORT ${name}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name}-targets NAMESPACE vast:: DESTINATION ${package_dir})
    vast_install_pkg_config(${name} ${ARGN})
endfunction()

function(vast_install_headers part)
    install(FILES include/vast/${part}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vast)
    install(DIRECTORY include/vast/${part} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vast)
endfunction()

vast_install_library(vast "${PROJECT_DESCRIPTION}" LIBS -lm)
install(DIRECTORY include/vast TYPE INCLUDE REGEX "include/vast/(store|ode|bullet)(\\.h)?$" EXCLUDE)
install(DIRECTORY shaders/ DESTINATION ${shader_dir})
install(FILES LICENSE TYPE DOC RENAME copyright)
if(VAST_STORE)
    vast_install_library(vast_store "Packs and saves for vast" REQUIRES vast REQUIRES_PRIVATE ${vast_store_modules})
    vast_install_headers(store)
endif()
if(VAST_ODE)
    vast_install_library(vast_ode "ODE's rigid bodies in vast's bubbles" REQUIRES vast ${vast_ode_modules})
    vast_install_headers(ode)
endif()
if(VAST_BULLET)
    list(TRANSFORM vast_bullet_runtime PREPEND -l)
    vast_install_library(vast_bullet "Bullet's rigid bodies in vast's islands" REQUIRES vast ${vast_bullet_modules}
        LIBS ${vast_bullet_runtime})
    install(FILES include/vast/bullet.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/vast)
endif()

configure_package_config_file(cmake/vast-config.cmake.in vast-config.cmake INSTALL_DESTINATION ${package_dir}
    PATH_VARS shader_dir)
write_basic_package_version_file(vast-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/vast-config.cmake ${PROJECT_BINARY_DIR}/vast-config-version.cmake
    DESTINATION ${package_dir})

if(VAST_BUILD_APP)
    set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
    install(TARGETS vast_program)
    install(FILES README.md CHANGELOG.md TYPE DOC)
    install(DIRECTORY docs TYPE DOC)
endif()
if(VAST_BUILD_APP AND NOT CMAKE_CROSSCOMPILING)
    # It runs the program once for each command, so it waits for the install and slows no build.
    install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" \"-DPROGRAM=$<TARGET_FILE:vast_program>\"
        \"-DOUTPUT=${PROJECT_BINARY_DIR}/vast.1\" -P \"${PROJECT_SOURCE_DIR}/cmake/man.cmake\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${PROJECT_BINARY_DIR}/vast.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
