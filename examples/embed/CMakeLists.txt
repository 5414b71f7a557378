cmake_minimum_required(VERSION 3.22)
project(embed LANGUAGES CXX)

if(NOT TARGET gridroute::gridroute)
  find_package(gridroute REQUIRED)
endif()
add_executable(embed embed.cpp)
target_link_libraries(embed PRIVATE gridroute::gridroute)
