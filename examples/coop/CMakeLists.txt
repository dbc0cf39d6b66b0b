find_package(PkgConfig REQUIRED)
pkg_check_modules(coop_enet QUIET IMPORTED_TARGET GLOBAL libenet)
if(NOT coop_enet_FOUND AND VAST_TESTS)
    message(FATAL_ERROR "The co-op example's tests need ENet")
elseif(NOT coop_enet_FOUND)
    message(STATUS "The co-op example is left out, since ENet was not found")
    return()
endif()

add_library(coop_common STATIC game/country.c net/messages.c net/net.c terminal/console.c terminal/report.c)
target_include_directories(coop_common PUBLIC .)
target_compile_definitions(coop_common PUBLIC _POSIX_C_SOURCE=200809L)
target_link_libraries(coop_common PUBLIC vast PkgConfig::coop_enet)

add_executable(coop_server server.c glue/server.c game/car.c game/rules.c)
target_link_libraries(coop_server PRIVATE coop_common vast_bullet vast_store)

add_executable(coop_client client.c glue/client.c terminal/map.c)
target_link_libraries(coop_client PRIVATE coop_common)

foreach(target coop_common coop_server coop_client)
    vast_strict_target(${target})
endforeach()
