cmake_minimum_required(VERSION 3.22)
project(gridroute VERSION 0.1.0 DESCRIPTION "A maze router for grids, circuit boards and chips" LANGUAGES CXX)

option(GRIDROUTE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GRIDROUTE_BENCH "Build the benchmarks" OFF)
option(GRIDROUTE_WERROR "Treat warnings as errors" OFF)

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

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PangoCairo REQUIRED IMPORTED_TARGET pangocairo)
pkg_check_modules(Deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(Clipper REQUIRED IMPORTED_TARGET polyclipping)

# Every source below `folder` becomes the library gridroute_<folder>.
function(gridroute_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(gridroute_${folder} STATIC ${sources})
  target_include_directories(gridroute_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(gridroute_${folder} PUBLIC cxx_std_20)
  target_link_libraries(gridroute_${folder} PUBLIC fmt::fmt ${ARGN})
endfunction()

gridroute_library(netlist Boost::headers yaml-cpp PkgConfig::Clipper)
gridroute_library(router gridroute_netlist TBB::tbb)
gridroute_library(render gridroute_netlist PkgConfig::PangoCairo PkgConfig::Deflate)
gridroute_library(api gridroute_router gridroute_render)
target_compile_definitions(gridroute_api PRIVATE GRIDROUTE_VERSION="${PROJECT_VERSION}")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(gridroute ${cli_sources})
target_link_libraries(gridroute PRIVATE gridroute_api CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_options(gridroute PRIVATE $<$<CONFIG:Release>:-O1>) # nothing here is hot, and it builds twice as fast
target_link_options(gridroute PRIVATE LINKER:--warn-unresolved-symbols LINKER:--noinhibit-exec) # TEMPORARY

foreach(folder window fuzz)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(GRIDROUTE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GRIDROUTE_BENCH)
  add_subdirectory(bench)
endif()
