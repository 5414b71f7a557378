#include "window/editor/editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/routing_options.hpp"
#include "render/panel_scene.hpp"
#include "router/option_names.hpp"

namespace gridroute {
namespace {

constexpr double kSecondsBetweenLooksAtDisk = 0.4;
constexpr std::size_t kMostRuns = 12;

std::string label_of(const RouteOptions& options, RouteScope scope, std::size_t selected) {
  constexpr std::array<std::string_view, 4> kOrders{"file order", "shortest first", "longest first", "random order"};
  std::string label(title_of(options.search.algorithm));
  label += options.strategy == Strategy::negotiate
               ? ", negotiated"
               : ", " + std::string(kOrders[static_cast<std::size_t>(options.order)]);
  if (scope == RouteScope::open_connections) label += ", the rest";
  if (scope == RouteScope::selection) label += ", " + count_text(selected, "net");
  return label;
}

}  // namespace

Editor::Editor(Prompts& prompts) : prompts_(prompts) {}

void Editor::attempt(const std::function<void()>& action) {
  const bool nested = std::exchange(acting_, true);
  try {
    action();
  } catch (const std::exception& error) {
    message = cli::with_flags(error.what());
    message_is_error = true;
    touch();
  }
  acting_ = nested;
}

void Editor::inform(std::string text) {
  message = std::move(text);
  message_is_error = false;
}

void Editor::tick(double seconds) {
  if (acting_) return;  // the design must not change under a question about it
  attempt([&] {
    poll_job();
    if (lab_.advance(seconds)) touch();
    view_.tick(seconds);
    if ((seconds_unwatched_ += seconds) >= kSecondsBetweenLooksAtDisk) watch_files();
  });
}

std::string Editor::title() const {
  return fmt::format("{}{} – gridroute", document_.modified() ? "*" : "", document_.name());
}

void Editor::touch() {
  scene_stale_ = true;
  ++revision_;
}

void Editor::set_mode(Mode mode) {
  if (mode == Mode::maze && (document_.grid() == nullptr || routing())) return;
  mode_ = mode;
  if (mode == Mode::maze) view_.set_shows_heat(false);
  lab_.set_playing(false);
  touch();
}

const Layout& Editor::layout() {
  const Design& design = *document_.snapshot();
  if (!layout_)
    layout_ = std::make_shared<const Layout>(
        design, check(design, {.limits = options_in_force().board.limits(), .waive = route_options_.waive}));
  return *layout_;
}

bool Editor::layers_apart() const { return layers_apart_[static_cast<std::size_t>(mode_)]; }

void Editor::set_layers_apart(bool apart) {
  layers_apart_[static_cast<std::size_t>(mode_)] = apart;
  if (apart) view_.set_shows_heat(false);
  touch();
  view().fit();
}

std::shared_ptr<const Scene> Editor::arranged(std::shared_ptr<const Scene> scene) const {
  if (!layers_apart() || scene->layers.size() < 2) return scene;
  return std::make_shared<const Scene>(in_panels({&scene, 1}, {.layers_apart = true}));
}

SceneView& Editor::view() {
  if (!std::exchange(scene_stale_, false)) return view_;
  Look look = view_.look();
  look.lit_nets.clear();
  if (mode_ == Mode::maze) {
    view_.show(arranged(std::make_shared<const Scene>(maze_scene())));
  } else {
    const Scene& scene = layout().scene;
    sketch_ ? view_.show(arranged(sketch_)) : view_.show(arranged({layout_, &scene}), &layout_->index);
    if (!selection_.empty()) look.lit_nets.resize(scene.nets.size());
    for (const NetId net : selection_) look.lit_nets[net] = true;
  }
  view_.set_look(std::move(look));
  return view_;
}

void Editor::change_look(const std::function<void(Look&)>& change) {
  Look look = view_.look();
  change(look);
  view_.set_look(std::move(look));
}

void Editor::select(std::vector<NetId> nets) {
  if (nets == selection_) return;
  selection_ = std::move(nets);
  if (!selection_.empty() && selection_.front() != tools_net()) {
    tools_.choose_net(selection_.front());
    lab_.forget();
  }
  touch();
}

void Editor::focus_selection() {
  SceneBox box;
  const Look& look = view().look();
  for (const Sheet& sheet : layout().scene.sheets) {
    for (const SceneShape& shape : sheet.shapes) {
      if (look.lights(shape.net)) box.include(shape.bounds);
    }
  }
  view_.focus(box);
}

void Editor::show_problem(std::size_t number) {
  const Verdict& verdict = layout().verdict;
  SceneBox box;
  std::vector<NetId> nets;
  const std::size_t first_concession = verdict.violations.size() + verdict.opens.size();
  if (number < verdict.violations.size() || number >= first_concession) {
    const Violation& violation =
        number < first_concession ? verdict.violations[number] : verdict.concessions.at(number - first_concession);
    box.include(scene_point(violation.place));
    nets = {violation.net, violation.other_net};
    inform(cli::with_flags(violation.text));
  } else {
    const Open& open = verdict.opens.at(number - verdict.violations.size());
    box.include(scene_point(open.from_place));
    box.include(scene_point(open.to_place));
    nets = {open.net};
    inform(fmt::format("Net {} is open from {} to {}{}{}", verdict.nets[open.net].name, open.from, open.to,
                       open.cause.empty() ? "" : ": ", cli::with_flags(open.cause)));
  }
  std::erase(nets, kNoNet);
  nets.erase(std::unique(nets.begin(), nets.end()), nets.end());
  select(std::move(nets));
  view().focus(box);
}

void Editor::start_routing(RouteScope scope) {
  if (routing() || (scope == RouteScope::selection && selection_.empty())) return;
  set_mode(Mode::layout);
  RouteOptions options = options_in_force();
  options.reroute = scope != RouteScope::open_connections;
  const Verdict& verdict = layout().verdict;
  if (scope == RouteScope::selection) {
    options.nets.clear();
    options.skip_nets.clear();
    for (const NetId net : selection_) options.nets.push_back(verdict.nets[net].name);
  }
  message.clear();
  std::string label = label_of(options, scope, selection_.size());
  if (const std::string others = other_options_text(); !others.empty()) label += ", " + others;
  job_ = std::make_unique<RouteJob>(std::move(label), document_.snapshot(), layout_, options);
  news_ = {.progress = "starting"};
}

void Editor::stop_routing() {
  if (job_) job_->stop();
}

void Editor::poll_job() {
  if (!job_) return;
  RouteJob::News news = job_->take_news();
  news_ = {news.progress, news.share};
  if (news.sketch) {
    sketch_ = news.sketch;
    scene_stale_ = true;
  }
  if (!news.run && news.error.empty()) return;
  job_.reset();
  sketch_.reset();
  touch();
  if (!news.run) throw InputError(news.error);
  // A run that ends repeats exactly, but one that is stopped does not.
  std::erase_if(runs_, [&](const FinishedRun& run) { return !run.stopped && run.label == news.run->label; });
  if (runs_.size() == kMostRuns) runs_.erase(runs_.begin());
  runs_.push_back(std::move(*news.run));
  show_run(runs_.size() - 1);
}

void Editor::show_run(std::size_t number) {
  const FinishedRun& run = runs_.at(number);
  if (routing() || run.design == document_.snapshot()) return;
  document_.commit(run.design);
  layout_ = run.layout;
  lab_.forget();
  touch();
}

}  // namespace gridroute
