find_package(PkgConfig REQUIRED)
pkg_check_modules(vast_bullet_libraries REQUIRED IMPORTED_TARGET GLOBAL ${vast_bullet_modules})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
vast_add_library(vast_bullet ${sources})
target_include_directories(vast_bullet PRIVATE ../../src)
vast_link_libraries(vast_bullet PUBLIC PkgConfig::vast_bullet_libraries)
# Named, so that a project which has only C can link the static library.
set(vast_bullet_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER vast_bullet_runtime INCLUDE REGEX "^(stdc|c)\\+\\+$")
list(REMOVE_DUPLICATES vast_bullet_runtime)
vast_link_libraries(vast_bullet PRIVATE ${vast_bullet_runtime})
set(vast_bullet_runtime ${vast_bullet_runtime} PARENT_SCOPE)
