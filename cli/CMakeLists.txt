file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gridroute ${sources})
target_link_libraries(gridroute PRIVATE gridroute_api CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(gridroute PRIVATE LINKER:--as-needed) # leaves out what render/deferred.hpp loads
target_compile_options(gridroute PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it builds twice as fast
