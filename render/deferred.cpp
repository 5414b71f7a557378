#include "render/deferred.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace gridroute {
namespace {

void* required(void* found) {
  if (found == nullptr) throw std::runtime_error(std::string("cannot draw the picture: ") + dlerror());
  return found;
}

}  // namespace

void* find_drawing_function(const char* name) {
  static void* const libraries = required(dlopen("libpangocairo-1.0.so.0", RTLD_LAZY));
  return required(dlsym(libraries, name));
}

}  // namespace gridroute
