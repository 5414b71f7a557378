#pragma once
#include <cstdio>
#include <cstdlib>
#define KNOB(name, value)                           \
  ([&]() -> double {                                \
    static const char* const v = std::getenv(name); \
    static const double d = v ? std::atof(v) : 0;   \
    return v ? d : (value);                         \
  }())
#define TRACE(...)                                               \
  do {                                                           \
    if (KNOB("TRACE", 0) > 0) std::fprintf(stderr, __VA_ARGS__); \
  } while (0)
