#include <fmt/core.h>

#include "api/gridroute.hpp"
#include "netlist/files.hpp"
#include "netlist/grid/yaml.hpp"
#include "netlist/gzip.hpp"
#include "netlist/kicad/kicad.hpp"
#include "netlist/lefdef/lefdef.hpp"
#include "netlist/specctra/specctra.hpp"
#include "netlist/system.hpp"

namespace gridroute {
namespace {

namespace fs = std::filesystem;

/// ".yaml", ".dsn", ".kicad_pcb" or ".def", if the other files suit that.
std::string design_format(const fs::path& name, bool has_lefs, bool has_chip_files) {
  std::string format = is_grid_design_file(name) ? ".yaml" : format_of(name);
  if (format != ".yaml" && format != ".dsn" && format != ".def" && format != kicad::kBoardExtension) {
    const char* hint = format.starts_with(".kicad_") ? "; name the project's board"
                       : format == ".ses"            ? "; name the .dsn first, then the session"
                       : format == ".map"            ? "; a .map has no nets, and is for single paths"
                                                     : "";
    throw InputError(name.string(),
                     fmt::format("a design must be a .yaml, .json, .kicad_pcb, .dsn or .def file{}", hint));
  }
  if (format == ".def" && !has_lefs)
    throw InputError(name.string(), "a DEF needs its technology and cells: add `lefs`");
  if (format != ".def" && (has_lefs || has_chip_files)) {
    throw InputError(name.string(), "`lefs`, `obstructions` and `guides` are only for a .def");
  }
  return format;
}

/// The readers each have a type of their own for the same two strings.
template <class To, class From>
To retyped(From file) {
  return {std::move(file.name), std::move(file.text)};
}

template <class To, class From>
std::optional<To> retyped_if_given(std::optional<From> file) {
  return file ? std::optional(retyped<To>(std::move(*file))) : std::nullopt;
}

GridDesign parse_grid(DesignTexts texts) {
  GridDesign design = parse_grid_design(std::move(texts.design.text), texts.design.name);
  if (design.name.empty()) design.name = os::path_from(texts.design.name).stem().string();
  if (texts.routed) parse_grid_routes(design, std::move(texts.routed->text), texts.routed->name);
  return design;
}

Board parse_specctra(const DesignTexts& texts) {
  Board board = read_dsn(texts.design.text, texts.design.name);
  if (!texts.routed) return board;
  return read_ses(texts.routed->text, texts.routed->name, std::move(board));
}

Board parse_kicad(DesignTexts texts) {
  Board board = kicad::read_board({retyped<kicad::TextFile>(std::move(texts.design)),
                                   retyped_if_given<kicad::TextFile>(std::move(texts.project)),
                                   retyped_if_given<kicad::TextFile>(std::move(texts.custom_rules))});
  if (!texts.routed) return board;
  return kicad::read_routed(retyped<kicad::TextFile>(std::move(*texts.routed)), std::move(board));
}

Chip parse_chip(DesignTexts texts) {
  std::vector<ChipFile> lefs;
  lefs.reserve(texts.lefs.size());
  for (NamedText& lef : texts.lefs) lefs.push_back(retyped<ChipFile>(std::move(lef)));
  Chip chip = read_chip(retyped<ChipFile>(std::move(texts.design)), lefs);
  if (texts.routed) {
    Chip routed = read_chip({texts.routed->name, std::move(texts.routed->text)}, lefs);
    require_same_design(chip, routed, texts.routed->name);
    chip = std::move(routed);
  }
  if (texts.guides) read_guides(chip, retyped<ChipFile>(std::move(*texts.guides)));
  if (texts.obstructions) read_obstructions(chip, retyped<ChipFile>(std::move(*texts.obstructions)));
  return chip;
}

Design parse_as(const std::string& format, DesignTexts texts) {
  if (format == kicad::kBoardExtension) return parse_kicad(std::move(texts));
  if (texts.project || texts.custom_rules) {
    throw InputError(texts.design.name, "`project` and `custom_rules` are only for a .kicad_pcb");
  }
  if (format == ".def") return parse_chip(std::move(texts));
  if (format == ".dsn") return parse_specctra(texts);
  return parse_grid(std::move(texts));
}

}  // namespace

std::string format_of(const fs::path& path) {
  if (extension_of(without_gzip_suffix(path)) == ".def") return ".def";
  const std::string extension = extension_of(path);
  return extension == ".yml" ? ".yaml" : extension;
}

std::vector<fs::path> DesignFiles::all() const {
  std::vector<fs::path> paths{design, routed, obstructions, guides};
  paths.insert(paths.end(), lefs.begin(), lefs.end());
  std::erase(paths, fs::path());
  return paths;
}

Design parse(DesignTexts texts) {
  const std::string format =
      design_format(os::path_from(texts.design.name), !texts.lefs.empty(), texts.obstructions || texts.guides);
  const auto decode = [](NamedText& file) { file.text = as_utf8(std::move(file.text), os::path_from(file.name)); };
  decode(texts.design);
  for (NamedText& lef : texts.lefs) decode(lef);
  for (auto* file : {&texts.routed, &texts.project, &texts.custom_rules, &texts.obstructions, &texts.guides}) {
    if (*file) decode(**file);
  }
  return parse_as(format, std::move(texts));
}

Design load(const DesignFiles& files) {
  const std::string format =
      design_format(files.design, !files.lefs.empty(), !files.obstructions.empty() || !files.guides.empty());
  const auto read = [&](const fs::path& path) {
    const std::size_t limit = format == ".yaml" ? kMaxYamlBytes : kMaxFileBytes;
    return NamedText{input_name(path).string(), format == ".def" ? read_unpacked(path) : read_file(path, limit)};
  };
  const auto read_if_named = [&](const fs::path& path) {
    return path.empty() ? std::nullopt : std::optional(read(path));
  };
  DesignTexts texts;
  for (const fs::path& lef : files.lefs) texts.lefs.push_back(read(lef));
  if (format == kicad::kBoardExtension) {
    kicad::ProjectFiles project = kicad::read_project_files(files.design);
    texts.design = retyped<NamedText>(std::move(project.board));
    texts.project = retyped_if_given<NamedText>(std::move(project.project));
    texts.custom_rules = retyped_if_given<NamedText>(std::move(project.custom_rules));
  } else {
    texts.design = read(files.design);
  }
  texts.routed = read_if_named(files.routed);
  texts.obstructions = read_if_named(files.obstructions);
  texts.guides = read_if_named(files.guides);
  return parse_as(format, std::move(texts));
}

}  // namespace gridroute
