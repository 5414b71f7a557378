#include "window/editor/document.hpp"

#include <algorithm>
#include <set>

#include "netlist/files.hpp"
#include "netlist/grid/movingai.hpp"
#include "netlist/grid/yaml.hpp"
#include "router/search/search_record.hpp"

namespace gridroute {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostUndoSteps = 100;

/// A file that is missing has the earliest time.
std::vector<fs::file_time_type> stamps_of(const DesignFiles& files) {
  std::vector<fs::file_time_type> stamps;
  std::error_code missing;
  for (const fs::path& path : files.all()) stamps.push_back(fs::last_write_time(path, missing));
  return stamps;
}

/// Adds the suggestion's extension to a name that has none. Empty if the user cancels.
fs::path choose_output(Prompts& prompts, const FileRequest& request) {
  const std::vector<fs::path> chosen = prompts.choose_files(request);
  if (chosen.empty()) return {};
  fs::path path = chosen.front();
  if (path.has_extension()) return path;
  path += request.suggestion.extension();
  const bool agreed = !fs::exists(path) || prompts.confirm_replacing(path.filename(), "Its contents will be lost.");
  return agreed ? path : fs::path();
}

bool is_yaml(const fs::path& path) { return format_of(path) == ".yaml"; }

bool is_read_only(const fs::path& path) {
  std::error_code missing;
  return (fs::status(path, missing).permissions() & fs::perms::owner_write) == fs::perms::none;
}

/// Without gridroute's mark, a file is the user's, and no later run writes over it. False if the user cancels.
bool write_grid(Prompts& prompts, const GridDesign& design, const fs::path& path, bool marked) {
  const std::string text = to_yaml(design);
  if (fs::exists(path) && loses_comments(read_file(path), text) &&
      !prompts.confirm_replacing(path.filename(), "The file has comments, which saving will remove.")) {
    return false;
  }
  write_file(path, marked ? text : to_yaml(design, false));
  return true;
}

}  // namespace

Document::Document() : history_{std::make_shared<const Design>(empty_maze())}, saved_(snapshot()) {}

std::string Document::name() const {
  if (files_.design.empty()) return "Untitled maze";
  return (files_.routed.empty() ? files_.design : files_.routed).filename();
}

bool Document::has_water() const {
  const auto width_of = [](const std::string& row) { return row.size(); };
  return !water_.empty() && std::ranges::equal(grid()->map, water_, {}, width_of, width_of);
}

const std::vector<std::string>& Document::other_terrain() const {
  std::ptrdiff_t wetness = 0;  // edits aside, only one terrain is free
  for (std::size_t y = 0; y < water_.size(); ++y) {
    for (std::size_t x = 0; x < water_[y].size(); ++x) {
      if (grid()->map[y][x] != '#') wetness += (water_[y][x] != '#') - (land_[y][x] != '#');
    }
  }
  return wetness > 0 ? land_ : water_;
}

void Document::commit(Snapshot design, bool merge) {
  history_.resize(merge && position_ > 0 ? position_ : position_ + 1);
  history_.push_back(std::move(design));
  if (history_.size() > kMostUndoSteps + 1) history_.erase(history_.begin());
  position_ = history_.size() - 1;
}

void Document::open(const DesignFiles& files, const SearchOptions& search) {
  Stamps stamps = stamps_of(files);  // before reading, so that a change meanwhile is noticed
  const bool is_map = extension_of(files.design) == ".map" && files.routed.empty();
  const std::string map = is_map ? read_file(files.design) : "";
  Design design = is_map ? read_movingai_map(map, files.design.string()) : load(files);
  const std::optional<GridDesign> water = read_movingai_water(map, files.design.string());
  std::optional<GridDesign> source;
  if (auto* routed = std::get_if<GridDesign>(&design); routed != nullptr && !files.routed.empty()) {
    source = read_grid_design(files.design);
    routed->moves = std::max(routed->moves, moves_for(search, routed->moves));
  }
  land_ = water ? std::get<GridDesign>(design).map : std::vector<std::string>();
  water_ = water ? water->map : std::vector<std::string>();
  history_ = {std::make_shared<const Design>(std::move(design))};
  source_ = std::move(source);
  chosen_moves_.reset();
  position_ = 0;
  saved_ = snapshot();
  files_ = files;
  noticed_ = stamps_ = std::move(stamps);
}

bool Document::notice_change_on_disk() {
  Stamps stamps = stamps_of(files_);
  if (stamps == noticed_) return false;
  noticed_ = std::move(stamps);
  return true;
}

/// Where Save writes without asking; empty if nowhere. A board's or a chip's design file is only ever read.
fs::path Document::own_file() const {
  const fs::path& path = files_.routed.empty() && is_yaml(files_.design) ? files_.design : files_.routed;
  return is_read_only(path) ? fs::path() : path;
}

fs::path Document::suggestion(const char* extension) const {
  return fs::path(files_.design.empty() ? "maze" : files_.design).replace_extension(extension);
}

bool Document::save(Prompts& prompts) {
  const fs::path path = own_file();
  if ((source_ || fs::exists(path)) && stamps_of(files_) != stamps_ &&
      !prompts.confirm_replacing(name(), "The design has changed on disk since it was opened.")) {
    return false;
  }
  if (!write_edits_to_design(prompts)) return false;
  return path.empty() ? save_as(prompts) : write(prompts, path);
}

/// The next run reads the design file, and replaces the routed one. Of the wires, it keeps those that it had.
bool Document::write_edits_to_design(Prompts& prompts) {
  if (!source_ || !is_yaml(files_.design) || is_read_only(files_.design)) return true;
  GridDesign edited = *grid();
  if (edited.moves != chosen_moves_) edited.moves = source_->moves;
  if (without_wires(edited) == without_wires(*source_)) return true;
  std::set<Wire> given;
  for (const GridNet& net : source_->nets) given.insert(net.wires.begin(), net.wires.end());
  for (GridNet& net : edited.nets) std::erase_if(net.wires, [&](const Wire& wire) { return !given.contains(wire); });
  if (!write_grid(prompts, edited, files_.design, false)) return false;
  source_ = std::move(edited);
  noticed_ = stamps_ = stamps_of(files_);
  return true;
}

bool Document::save_as(Prompts& prompts) {
  fs::path suggested = own_file();
  if (suggested.empty()) {
    const bool is_new_design = files_.routed.empty() && grid() != nullptr && !is_yaml(files_.design);
    suggested = is_new_design ? suggestion(".yaml") : routed_file_name(*snapshot(), files_.design);
  }
  const fs::path path =
      choose_output(prompts, {FileRequest::Kind::save, "Save As", {suggested.extension()}, suggested});
  return !path.empty() && write(prompts, path);
}

bool Document::write(Prompts& prompts, const fs::path& path) {
  if (picture_format(path.string())) throw InputError("a picture cannot hold the design: use Export Picture for that");
  check_can_save(*snapshot(), path);
  const Snapshot design = snapshot();
  warnings_.clear();
  if (const GridDesign* maze = grid()) {
    GridDesign in_routed_file = without_wires(*maze);
    if (source_ && maze->moves != chosen_moves_) in_routed_file.moves = source_->moves;
    // A routed file that holds nothing but routes may be replaced by the next run.
    const bool is_only_routes = source_ && path == files_.routed && in_routed_file == without_wires(*source_);
    if (!write_grid(prompts, *maze, path, is_only_routes)) return false;
    if (!is_only_routes) {
      files_ = {.design = path};
      source_.reset();
    }
  } else {
    DesignFiles inputs = files_;
    inputs.routed.clear();
    check_outputs(std::span(&path, 1), inputs.all());
    warnings_ = gridroute::save(*design, {}, path);
    files_.routed = path;
  }
  saved_ = design;
  noticed_ = stamps_ = stamps_of(files_);
  return true;
}

bool Document::release(Prompts& prompts) {
  if (!modified()) return true;
  const Prompts::Unsaved answer = prompts.ask_about_unsaved(name());
  return answer == Prompts::Unsaved::discard || (answer == Prompts::Unsaved::save && save(prompts));
}

fs::path Document::export_picture(Prompts& prompts, const Scene& scene) const {
  fs::path path =
      choose_output(prompts, {FileRequest::Kind::save, "Export Picture", {".png", ".svg", ".pdf"}, suggestion(".png")});
  if (path.empty()) return path;
  const std::optional<PictureFormat> format = picture_format(path.string());
  if (!format) throw InputError(path.filename().string() + ": a picture's name must end in .png, .svg or .pdf");
  write_file(path, draw_picture(scene, *format));
  return path;
}

fs::path Document::export_animation(Prompts& prompts, const Film& film, double frames_per_second) const {
  fs::path path = choose_output(prompts, {FileRequest::Kind::save, "Export Animation", {".gif"}, suggestion(".gif")});
  if (path.empty()) return path;
  if (extension_of(path) != ".gif")
    throw InputError(path.filename().string() + ": an animation's name must end in .gif");
  write_file(path, draw_animation(film, {}, frames_per_second));
  return path;
}

std::optional<DesignFiles> choose_design(Prompts& prompts, const DesignFiles& current) {
  const std::vector<fs::path> chosen =
      prompts.choose_files({FileRequest::Kind::open,
                            "Open Design",
                            {".yaml", ".yml", ".json", ".map", ".kicad_pcb", ".dsn", ".def"},
                            current.design});
  if (chosen.empty()) return std::nullopt;
  DesignFiles files{.design = chosen.front()};
  if (extension_of(files.design) != ".def") return files;
  files.lefs = prompts.choose_files(
      {FileRequest::Kind::open_several, "Choose the Technology and Cell LEF Files", {".lef", ".tlef"}, files.design});
  if (files.lefs.empty()) return std::nullopt;
  // The technology, which defines the routing layers, must be read first.
  std::stable_partition(files.lefs.begin(), files.lefs.end(),
                        [](const fs::path& lef) { return read_file(lef).find("ROUTING") != std::string::npos; });
  return files;
}

bool loses_comments(std::string_view before, std::string_view after) {
  for (std::size_t mark = before.find('#'); mark != std::string_view::npos; mark = before.find('#', mark + 1)) {
    if (mark > 0 && std::isspace(static_cast<unsigned char>(before[mark - 1])) == 0) continue;
    const std::string_view rest = before.substr(mark, before.find_first_of("\r\n", mark) - mark);
    const bool has_words = rest.find_first_not_of(".# \t") != std::string_view::npos;
    if (has_words && after.find(rest) == std::string_view::npos) return true;
    mark += rest.size() - 1;
  }
  return false;
}

}  // namespace gridroute
