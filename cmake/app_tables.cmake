# What the program and the page both make of app/: shader_files.c, scenes.inc, and VAST_FONT, which is the HUD's.
get_filename_component(top ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

find_file(VAST_FONT DejaVuSansMono.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF NO_CMAKE_FIND_ROOT_PATH)

set(shader_folders ${top}/shaders ${top}/app)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${top}/shaders/*.glsl ${top}/app/*.glsl)
add_custom_command(OUTPUT shader_files.c DEPENDS ${shaders} ${top}/cmake/embed.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=shader_files.c "-DFOLDERS=${shader_folders}" -P ${top}/cmake/embed.cmake)

vast_list_files(scenes.inc "_scene\\.c$" ${top}/app/scenes/*/*_scene.c)
