# `cpack` makes one .deb of all that was built. Inside another project, the package is that project's to describe.
if(NOT PROJECT_IS_TOP_LEVEL OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The vast authors")
set(CPACK_PACKAGE_DESCRIPTION "A C library for game and simulator worlds: exact positions, a floating origin,
cell streaming, terrain and culled, instanced foliage.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${VAST_SHARED})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(VAST_BUILD_APP)
    # The program opens these as it runs, so dpkg-shlibdeps cannot see them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-dejavu-core, libegl1, libgl1")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS ffmpeg)
endif()

set(recommended pkgconf)
if(VAST_STORE)
    list(APPEND recommended libsqlite3-dev libzstd-dev)
endif()
if(VAST_ODE)
    list(APPEND recommended libode-dev)
endif()
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
