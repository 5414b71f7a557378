#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "render/scene.hpp"

namespace gridroute {

enum class PictureFormat : std::uint8_t { png, svg, pdf };

/// The format that a file's extension names, in any letter case.
std::optional<PictureFormat> picture_format(std::string_view path);

/// The bytes of a file that shows the whole scene, with its title, figures and legend. They depend on nothing else.
std::string draw_picture(const Scene& scene, PictureFormat format);

}  // namespace gridroute
