# A fault in the router must not be able to hide itself, so netlist/ and check/ use nothing from the folders above them.

function(gridroute_require_includes name files)
  list(JOIN ARGN "|" allowed)
  add_test(NAME Layers.${name} COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${files}"
                                       -DALLOWED=${allowed} -P ${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake)
endfunction()

# Fails the build if `folder` needs a symbol from, and the tests if it includes a header from, any folder of the project
# but itself and those that follow. The program takes the objects, since the libraries would bring what they link.
function(gridroute_require_layer folder)
  add_executable(links_alone_${folder} main.cpp)
  foreach(allowed ${ARGV})
    get_target_property(libraries gridroute_${allowed} LINK_LIBRARIES)
    list(FILTER libraries EXCLUDE REGEX "gridroute")
    target_link_libraries(links_alone_${folder} PRIVATE $<TARGET_OBJECTS:gridroute_${allowed}> ${libraries})
    add_dependencies(links_alone_${folder} gridroute_${allowed})
  endforeach()
  gridroute_require_includes(${folder} "${folder}/*" ${ARGV})
endfunction()

gridroute_require_layer(netlist)
gridroute_require_layer(check netlist)

gridroute_require_includes(PublicHeadersStandAlone "${GRIDROUTE_PUBLIC_HEADERS}" ${GRIDROUTE_PUBLIC_HEADERS})

# The front ends use the public headers, and the one that stands for the operating system.
gridroute_require_includes(cli "cli/*" cli ${GRIDROUTE_PUBLIC_HEADERS} netlist/system.hpp)
gridroute_require_includes(window "window/*" cli window ${GRIDROUTE_PUBLIC_HEADERS})
gridroute_require_includes(python "python/*" python ${GRIDROUTE_PUBLIC_HEADERS})

add_test(NAME Layers.TheLibraryNamesNoFlag
         COMMAND grep -rnE "^[^\"]*\"(.*[ (`\"])?--[a-z]" api check netlist render replay router
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(Layers.TheLibraryNamesNoFlag PROPERTIES PASS_REGULAR_EXPRESSION "^\n?$")

gridroute_require_includes(AForbiddenIncludeIsFound "api/*" api)
set_tests_properties(Layers.AForbiddenIncludeIsFound PROPERTIES PASS_REGULAR_EXPRESSION "must not include router/")
