# Gathers the site in VAST_WEB_SITE.
set(site_files "")

function(add_site_file name)
    add_custom_command(OUTPUT ${VAST_WEB_SITE}/${name} ${ARGN} VERBATIM)
    set(site_files ${site_files} ${VAST_WEB_SITE}/${name} PARENT_SCOPE)
endfunction()

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/site ${PROJECT_SOURCE_DIR}/site/*)
list(FILTER names EXCLUDE REGEX "\\.d\\.ts$")
foreach(name ${names})
    add_site_file(${name} DEPENDS site/${name}
        COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/site/${name} ${VAST_WEB_SITE}/${name})
endforeach()

add_site_file(vast.js DEPENDS vast COMMAND ${CMAKE_COMMAND} -E copy vast.js ${VAST_WEB_SITE}/vast.js)
# Many hosts compress no WebAssembly, so it is packed here and the page unpacks it.
add_site_file(vast.wasm.gz DEPENDS vast COMMAND gzip -9 --no-name --keep --force vast.wasm
    COMMAND ${CMAKE_COMMAND} -E copy vast.wasm.gz ${VAST_WEB_SITE}/vast.wasm.gz)

set(licences ${root}/LICENSE ${VAST_WEB_SOURCES}/libzstd/LICENSE ${VAST_WEB_SOURCES}/ode/LICENSE-BSD.TXT
    ${VAST_WEB_SOURCES}/jansson/LICENSE ${VAST_WEB_SOURCES}/meshoptimizer/LICENSE.md)
foreach(package libcglm-dev fonts-dejavu-core emscripten)
    if(EXISTS /usr/share/doc/${package}/copyright)
        list(APPEND licences /usr/share/doc/${package}/copyright)
    endif()
endforeach()
set(text "vast, and what it is built with. SQLite and stb are in the public domain.\n")
foreach(file ${licences})
    get_filename_component(owner ${file} DIRECTORY)
    get_filename_component(owner ${owner} NAME)
    if(file STREQUAL ${root}/LICENSE)
        set(owner vast)
    endif()
    file(READ ${file} licence)
    string(APPEND text "\n======== ${owner} ========\n\n${licence}")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/licences.txt "${text}")
add_site_file(licences.txt DEPENDS ${PROJECT_BINARY_DIR}/licences.txt
    COMMAND ${CMAKE_COMMAND} -E copy licences.txt ${VAST_WEB_SITE}/licences.txt)
add_custom_target(page DEPENDS ${site_files})

find_program(VAST_CWEBP cwebp REQUIRED)
macro(add_picture name scene time_s size)
    add_site_file(${name}.webp DEPENDS ${VAST_PROGRAM}
        COMMAND ${VAST_PROGRAM} shot ${scene} --time ${time_s} --size ${size} --quality medium --no-hud -o ${name}.png
        COMMAND ${VAST_CWEBP} -quiet -q 80 -sharp_yuv ${name}.png -o ${VAST_WEB_SITE}/${name}.webp)
endmacro()
add_picture(voyage voyage 100 1500x750)
add_picture(forest forest 0 800x600)
add_picture(galaxy galaxy 7 800x600)
add_picture(runner runner 10 800x600)
add_picture(station station 0 800x600)
add_picture(tunnel tunnel 20 880x880)
add_custom_target(site ALL DEPENDS ${site_files})
add_dependencies(site page)
