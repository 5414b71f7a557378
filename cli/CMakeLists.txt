# The window takes the same options, so it shares these.
set(argument_sources arguments.cpp net_lists.cpp parser.cpp values.cpp)
add_library(gridroute_arguments STATIC ${argument_sources})
target_link_libraries(gridroute_arguments PUBLIC gridroute_router gridroute_scene PRIVATE CLI11::CLI11)
target_compile_options(gridroute_arguments PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${argument_sources})
add_executable(gridroute ${sources})
target_link_libraries(gridroute PRIVATE gridroute_arguments)
target_compile_options(gridroute PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it builds twice as fast

if(GRIDROUTE_STANDALONE)
  target_sources(gridroute PRIVATE standalone/standalone.cpp)
  target_link_libraries(gridroute PRIVATE gridroute_api)
  # Windows gets the stack that Linux gives.
  target_link_options(gridroute PRIVATE -static -s $<$<PLATFORM_ID:Windows>:LINKER:--stack,8388608,--no-insert-timestamp>)
  return()
endif()

target_sources(gridroute PRIVATE desktop/drawing.cpp desktop/window.cpp)
# The objects of api/, since the library would bring Cairo. drawing.hpp says why it must not.
target_link_libraries(gridroute PRIVATE $<TARGET_OBJECTS:gridroute_api> gridroute_replay)

# The module takes the scenes' code from the program, and -Bsymbolic keeps it to its own draw_ functions.
add_library(gridroute-drawing MODULE module/drawing_module.cpp)
target_include_directories(gridroute-drawing PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gridroute-drawing PRIVATE $<TARGET_OBJECTS:gridroute_render> fmt::fmt Boost::headers PkgConfig::Cairo
                                                PkgConfig::Deflate GIF::GIF)
target_link_options(gridroute-drawing PRIVATE LINKER:-Bsymbolic)
set_target_properties(gridroute-drawing PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(gridroute-drawing gridroute_render)
add_dependencies(gridroute gridroute_api gridroute-drawing)

# It lies beside the program, or where it is installed. RPATH and not RUNPATH, which a sanitizer's dlopen would not see.
file(RELATIVE_PATH to_module ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/gridroute)
set_target_properties(gridroute PROPERTIES ENABLE_EXPORTS ON BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON
                                           INSTALL_RPATH "$ORIGIN;$ORIGIN/${to_module}")
target_link_options(gridroute PRIVATE LINKER:--disable-new-dtags)
