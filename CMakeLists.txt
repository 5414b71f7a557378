cmake_minimum_required(VERSION 3.22)
project(gridroute VERSION 0.2.0 DESCRIPTION "A maze router for grids, circuit boards and chips" LANGUAGES CXX)

option(GRIDROUTE_PROGRAMS "Build the command line, and install and package it" ${PROJECT_IS_TOP_LEVEL})
option(GRIDROUTE_WINDOW "Build the window too, if gtkmm is found" ON)
option(GRIDROUTE_PYTHON "Build the Python module" OFF)
option(GRIDROUTE_STANDALONE "Build only the command line, as one file; scripts/standalone sets this up" OFF)
option(GRIDROUTE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRIDROUTE_BENCH "Build the benchmarks" OFF)
option(GRIDROUTE_WERROR "Treat warnings as errors" OFF)
set(GRIDROUTE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Without contraction, floating point gives the same routes on x86-64 and on Arm.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${GRIDROUTE_WERROR}>:-Werror>)
if(GRIDROUTE_SANITIZE)
  add_compile_options(-fsanitize=${GRIDROUTE_SANITIZE} -fno-sanitize-recover=all -O1 -g1 -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${GRIDROUTE_SANITIZE})
endif()

find_package(Boost 1.74 REQUIRED)
find_package(fmt REQUIRED)
find_package(GIF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
if(GRIDROUTE_STANDALONE)
  pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET cairo)
  set(other_text render/text/pango.cpp)
  # What the static libraries leave unsaid.
  find_package(Threads REQUIRED)
  target_compile_definitions(PkgConfig::Cairo INTERFACE CAIRO_WIN32_STATIC_BUILD)
  target_link_libraries(PkgConfig::Cairo INTERFACE "$<$<PLATFORM_ID:Windows>:gdi32;msimg32;ssp>")
else()
  pkg_check_modules(Cairo REQUIRED IMPORTED_TARGET pangocairo)
  set(other_text render/text/plain.cpp)
endif()
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(Clipper REQUIRED IMPORTED_TARGET polyclipping)

# Every source below `folder` becomes the library gridroute_<folder>.
function(gridroute_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  gridroute_library_of(${folder} "${sources}" ${ARGN})
endfunction()

function(gridroute_library_of name sources)
  add_library(gridroute_${name} STATIC ${sources})
  target_include_directories(gridroute_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(gridroute_${name} PUBLIC cxx_std_20)
  target_link_libraries(gridroute_${name} PUBLIC fmt::fmt ${ARGN})
  # The libraries link into shared objects too. Nothing replaces their functions there, so calls are still inlined.
  set_target_properties(gridroute_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(gridroute_${name} PRIVATE -fno-semantic-interposition)
  # With CMAKE_UNITY_BUILD, as scripts/lint uses it, each subfolder is one unit.
  set_target_properties(gridroute_${name} PROPERTIES EXPORT_NAME ${name} UNITY_BUILD_MODE GROUP)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

file(GLOB_RECURSE netlist_sources CONFIGURE_DEPENDS netlist/*.cpp)
if(WIN32)
  list(FILTER netlist_sources EXCLUDE REGEX "/system/posix.cpp$")
else()
  list(FILTER netlist_sources EXCLUDE REGEX "/system/windows.cpp$")
endif()
gridroute_library_of(netlist "${netlist_sources}" Boost::headers yaml-cpp PkgConfig::Clipper PkgConfig::Deflate TBB::tbb
                     ${CMAKE_DL_LIBS})
# It is only headers, and no public one includes them, so users of the library do without it.
target_link_libraries(gridroute_netlist PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
gridroute_library(check gridroute_netlist)
gridroute_library(router gridroute_check)
# render/ is two libraries: the scenes, and what paints them with Cairo, which the command line loads as a module.
file(GLOB scene_sources CONFIGURE_DEPENDS render/*scene.cpp render/picture_format.cpp)
file(GLOB_RECURSE painting_sources CONFIGURE_DEPENDS render/*.cpp)
list(REMOVE_ITEM painting_sources ${scene_sources} ${PROJECT_SOURCE_DIR}/${other_text})
gridroute_library_of(scene "${scene_sources}" gridroute_netlist)
gridroute_library_of(render "${painting_sources}" gridroute_scene PkgConfig::Cairo PkgConfig::Deflate GIF::GIF)
gridroute_library(replay gridroute_router gridroute_scene)
gridroute_library(api gridroute_replay gridroute_render)
target_link_libraries(gridroute_api PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_definitions(gridroute_api PRIVATE GRIDROUTE_VERSION="${PROJECT_VERSION}")
set_target_properties(gridroute_api PROPERTIES EXPORT_NAME gridroute)
add_library(gridroute::gridroute ALIAS gridroute_api)

# The headers that are installed, and that docs/library.md promises to keep.
set(GRIDROUTE_PUBLIC_HEADERS
    api/cell_arrays.hpp api/compare.hpp api/gridroute.hpp api/path_study.hpp api/paths.hpp api/pictures.hpp
    api/reports.hpp api/sketch.hpp
    netlist/cause_text.hpp netlist/fault.hpp netlist/files.hpp netlist/input_error.hpp netlist/source.hpp
    netlist/verdict.hpp netlist/words.hpp
    netlist/board/board.hpp netlist/board/rule.hpp netlist/geometry/geometry.hpp
    netlist/chip/chip.hpp netlist/chip/geometry.hpp netlist/chip/layer.hpp
    netlist/grid/changes.hpp netlist/grid/generate.hpp netlist/grid/grid_design.hpp netlist/grid/movingai.hpp
    netlist/grid/yaml.hpp
    render/canvas.hpp render/charts.hpp render/grid_scene.hpp render/heat_map.hpp render/legend.hpp render/painter.hpp
    render/panel_scene.hpp render/picture.hpp render/scene.hpp render/scene_index.hpp render/theme.hpp
    render/viewport.hpp
    replay/playback.hpp replay/replay.hpp replay/run_recorder.hpp
    router/observer.hpp router/option_names.hpp router/options.hpp
    router/grid/grid_router.hpp router/grid/wire_cells.hpp router/search/search_record.hpp)

if(GRIDROUTE_PYTHON)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
  add_subdirectory(python)
endif()
if(NOT GRIDROUTE_PROGRAMS)
  return()
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
find_package(CLI11 REQUIRED)
include(GNUInstallDirs)
add_subdirectory(cli)
if(GRIDROUTE_STANDALONE)
  return()
endif()
add_subdirectory(window)
add_subdirectory(fuzz)
add_custom_target(gridroute_programs DEPENDS gridroute $<TARGET_NAME_IF_EXISTS:gridroute-window>)
add_subdirectory(packaging)

if(GRIDROUTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/embed)
endif()
if(GRIDROUTE_BENCH)
  add_subdirectory(bench)
endif()
