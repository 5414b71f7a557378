option(GRIDROUTE_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
if(NOT GRIDROUTE_FUZZ)
  if(GRIDROUTE_TESTS)
    # Only compiled, so that they keep up with the readers.
    add_library(gridroute_fuzzers OBJECT ${fuzzers})
    target_compile_options(gridroute_fuzzers PRIVATE -O0)
    set_target_properties(gridroute_fuzzers PROPERTIES UNITY_BUILD OFF) # each has the same entry point
    target_compile_definitions(gridroute_fuzzers PRIVATE GRIDROUTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(gridroute_fuzzers PRIVATE gridroute_netlist)
  endif()
  return()
endif()

# An instrumented copy of the readers, so that nothing else has to be built with sanitizers.
get_target_property(sources gridroute_netlist SOURCES)
get_target_property(libraries gridroute_netlist LINK_LIBRARIES)
set(sanitizers address,undefined,float-cast-overflow)
add_library(gridroute_fuzzed STATIC ${sources})
target_include_directories(gridroute_fuzzed PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(gridroute_fuzzed PUBLIC _GLIBCXX_ASSERTIONS GRIDROUTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(gridroute_fuzzed PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers}
                                               -fno-sanitize-recover=all)
target_link_options(gridroute_fuzzed PUBLIC -fsanitize=fuzzer,${sanitizers})
target_link_libraries(gridroute_fuzzed PUBLIC ${libraries})

foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE gridroute_fuzzed)
endforeach()
