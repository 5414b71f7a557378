find_package(benchmark REQUIRED)

# Each <topic>_bench.cpp is one program, bench_<topic>. Google Benchmark supplies main() unless the file has its own.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source ${sources})
  get_filename_component(stem ${source} NAME_WE)
  string(REGEX REPLACE "_bench$" "" topic ${stem})
  add_executable(bench_${topic} ${source})
  target_compile_definitions(bench_${topic} PRIVATE GRIDROUTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(bench_${topic} PRIVATE gridroute_api $<TARGET_NAME_IF_EXISTS:gridroute_editor> benchmark::benchmark_main)
endforeach()
