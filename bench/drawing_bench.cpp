// bench_drawing [benchmark options] [ROUTED-DESIGN [LEF]...]
//
// Times pictures, and the window's frames at 1600 x 1000. Without a design it takes a 1000 x 1000 grid whose four
// layers are half full of wire.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <random>

#include "render/picture.hpp"
#include "render/png.hpp"
#include "window/editor/layout.hpp"
#include "window/editor/scene_view.hpp"

namespace gridroute {
namespace {

constexpr int kScreenWidth = 1600;
constexpr int kScreenHeight = 1000;
constexpr PixelPoint kScreenCentre{800, 500};

/// Staircases of three legs. They cross each other, which drawing does not mind.
GridDesign crowded_grid(Verdict& verdict) {
  GridDesign design{.name = "crowded", .width = 1000, .height = 1000, .layers = std::vector<GridLayer>(4)};
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int net = 0; net < 26'000; ++net) {
    Wire wire{{below(1000), below(1000), below(4)}};
    for (int leg = 0; leg < 3; ++leg) {
      Cell next = wire.back();
      if (leg > 0) wire.push_back(next = {next.x, next.y, next.layer ^ 1});
      int& along = next.layer % 2 == 0 ? next.x : next.y;
      along = std::clamp(along + below(101) - 50, 0, 999);
      wire.push_back(next);
    }
    design.nets.push_back({std::to_string(net), {wire.front(), wire.back()}, {wire}});
    verdict.nets.push_back({design.nets.back().name});
  }
  return design;
}

struct Subject {
  Design design;
  std::shared_ptr<const Layout> layout;
};

Subject subject;

/// A view that has drawn once, `zoom` times closer than the whole design.
struct Screen {
  explicit Screen(double zoom) {
    view.show({subject.layout, &subject.layout->scene}, &subject.layout->index);
    view.resize(kScreenWidth, kScreenHeight);
    view.zoom(kScreenCentre, zoom);
    paint();
  }
  void paint() { view.paint(canvas.cairo()); }

  SceneView view;
  Surface image = make_image(kScreenWidth, kScreenHeight);
  Canvas canvas{image.get()};
};

void frame_while_panning(benchmark::State& state) {
  Screen screen(static_cast<double>(state.range()));
  for (int frame = 0; state.KeepRunning(); ++frame) {
    screen.view.pan(frame % 40 < 20 ? 7 : -7, frame % 40 < 20 ? 3 : -3);
    screen.paint();
  }
  state.SetLabel("target: 16 ms");
}

void frame_while_zooming(benchmark::State& state) {
  Screen screen(static_cast<double>(state.range()));
  for (int frame = 0; state.KeepRunning(); ++frame) {
    screen.view.zoom(kScreenCentre, frame % 20 < 10 ? 1.05 : 1 / 1.05);
    screen.paint();
  }
  state.SetLabel("target: 16 ms");
}

void full_redraw(benchmark::State& state) {
  Screen screen(static_cast<double>(state.range()));
  while (state.KeepRunning()) {
    screen.view.show({subject.layout, &subject.layout->scene}, &subject.layout->index);
    screen.paint();
  }
  state.SetLabel("target: 100 ms");
}

void scene(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(make_scene(subject.design, subject.layout->verdict));
}

void scene_index(benchmark::State& state) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(SceneIndex(subject.layout->scene));
}

void picture(benchmark::State& state, PictureFormat format) {
  while (state.KeepRunning()) benchmark::DoNotOptimize(draw_picture(subject.layout->scene, format));
}

void png_encoder(benchmark::State& state) {
  const Screen screen(1);
  while (state.KeepRunning()) benchmark::DoNotOptimize(encode_png(screen.image.get()));
}

void png_encoder_of_cairo(benchmark::State& state) {
  const Screen screen(1);
  const auto discard = [](void*, const unsigned char*, unsigned int) { return CAIRO_STATUS_SUCCESS; };
  while (state.KeepRunning()) cairo_surface_write_to_png_stream(screen.image.get(), discard, nullptr);
}

BENCHMARK(frame_while_panning)->ArgName("zoom")->Arg(1)->Arg(8)->Arg(64);
BENCHMARK(frame_while_zooming)->ArgName("zoom")->Arg(1)->Arg(8)->Arg(64);
BENCHMARK(full_redraw)
    ->ArgName("zoom")
    ->Arg(1)
    ->Arg(2)
    ->Arg(4)
    ->Arg(6)
    ->Arg(8)
    ->Arg(12)
    ->Arg(16)
    ->Arg(24)
    ->Arg(32)
    ->Arg(64);
BENCHMARK(scene);
BENCHMARK(scene_index);
BENCHMARK_CAPTURE(picture, png, PictureFormat::png);
BENCHMARK_CAPTURE(picture, svg, PictureFormat::svg);
BENCHMARK_CAPTURE(picture, pdf, PictureFormat::pdf);
BENCHMARK(png_encoder);
BENCHMARK(png_encoder_of_cairo);

}  // namespace
}  // namespace gridroute

int main(int count, char** words) {
  using namespace gridroute;
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  benchmark::Initialize(&count, words);
  Verdict verdict;
  subject.design = count > 1 ? load({.design = words[1], .lefs = {words + 2, words + count}}) : crowded_grid(verdict);
  subject.layout = std::make_shared<const Layout>(subject.design, count > 1 ? check(subject.design) : verdict);
  benchmark::RunSpecifiedBenchmarks();
}
