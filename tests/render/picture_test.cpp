#include <gmock/gmock.h>

#include <gif_lib.h>
#include <random>

#include "check/grid_check.hpp"
#include "render/charts.hpp"
#include "render/grid_scene.hpp"
#include "render/panel_scene.hpp"
#include "render/png.hpp"
#include "tests/render/pixels.hpp"

namespace gridroute::test {
namespace {

constexpr std::array kFormats{PictureFormat::png, PictureFormat::svg, PictureFormat::pdf};

Scene named_scene(const std::string& name, int width = 12, int height = 8) {
  const GridDesign design{.name = name,
                          .width = width,
                          .height = height,
                          .layers = {{name}, {}},
                          .nets = {{name, {{0, 0}, {width - 1, 0}}, {{{0, 0}, {width - 1, 0}}}}}};
  return make_scene(design, check(design));
}

TEST(Picture, FormatGoesByTheExtension) {
  EXPECT_EQ(picture_format("a.b/c.PNG"), PictureFormat::png);
  EXPECT_EQ(picture_format("c.svg"), PictureFormat::svg);
  EXPECT_EQ(picture_format("c.pdf"), PictureFormat::pdf);
  EXPECT_EQ(picture_format("c.png.yaml"), std::nullopt);
  EXPECT_EQ(picture_format("png"), std::nullopt);
}

TEST(Picture, PngHoldsEveryPixel) {
  const Surface image = make_image(37, 11);
  auto* pixels = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()));
  std::generate_n(pixels, 37 * 11, std::mt19937(3));
  const Surface decoded = decode_png(encode_png(image.get()));
  ASSERT_EQ(cairo_image_surface_get_width(decoded.get()), 37);
  ASSERT_EQ(cairo_image_surface_get_height(decoded.get()), 11);
  for (int y = 0; y < 11; ++y) {
    for (int x = 0; x < 37; ++x) ASSERT_EQ(pixel_at(decoded.get(), {x + 0.5, y + 0.5}), pixels[y * 37 + x] & 0xffffffU);
  }
}

TEST(Picture, SameSceneSameBytes) {
  const Scene scene = named_scene("clk");
  for (const PictureFormat format : kFormats) EXPECT_EQ(draw_picture(scene, format), draw_picture(scene, format));
  EXPECT_THAT(draw_picture(scene, PictureFormat::pdf), testing::HasSubstr("/CreationDate (20000101"));
}

TEST(Picture, AnyBytesMayBeAName) {
  for (const std::string& name : {std::string("<script>&\"'"), std::string("\xff\xfe\xc3"), std::string("сеть\n网"),
                                  std::string("a\0b", 3), std::string(100'000, 'w'), std::string()}) {
    const Scene scene = named_scene(name);
    EXPECT_EQ(cairo_surface_status(decode_png(draw_picture(scene, PictureFormat::png)).get()), CAIRO_STATUS_SUCCESS);
    EXPECT_THAT(draw_picture(scene, PictureFormat::svg), testing::Not(testing::HasSubstr("<script")));
    EXPECT_THAT(draw_picture(scene, PictureFormat::pdf), testing::EndsWith("%%EOF\n"));
  }
}

TEST(Picture, SizeIsBoundedForAnyShape) {
  for (const Scene& scene : {Scene{}, Scene{.kind = SceneKind::board, .bounds = {5, 5, 5, 5}},
                             named_scene("wide", kMaxGridSide, 1), named_scene("tall", 2, kMaxGridSide)}) {
    const Surface image = decode_png(draw_picture(scene, PictureFormat::png));
    EXPECT_THAT(cairo_image_surface_get_width(image.get()), testing::AllOf(testing::Ge(640), testing::Le(2200)));
    EXPECT_THAT(cairo_image_surface_get_height(image.get()), testing::AllOf(testing::Ge(72), testing::Le(2300)));
  }
}

TEST(Picture, OnlyACompleteResultReads100Percent) {
  EXPECT_EQ(percent_text(1), "100%");
  EXPECT_EQ(percent_text(0.99999), "99.9%");
  EXPECT_EQ(percent_text(0.29), "29%");
}

TEST(Charts, BarsAreAsLongAsTheCompletion) {
  const auto bar_area = [](double completion) {
    const std::array runs{ComparedRun{"Lee", completion}, ComparedRun{.label = "JPS", .note = "does not apply"}};
    return count_pixels(decode_png(draw_comparison("t", runs, PictureFormat::png)).get(), series_colour(0));
  };
  EXPECT_EQ(bar_area(0), 0);
  EXPECT_GT(bar_area(0.4), 1000);
  EXPECT_NEAR(bar_area(0.8), 2 * bar_area(0.4), 60);
}

TEST(Charts, ComparisonShowsEachLayout) {
  const Scene scene = named_scene("a");
  const std::vector<ComparedRun> runs(2, {.label = "A*", .completion = 1, .layout = scene});
  const auto ground = [&](std::size_t count) {
    return count_pixels(decode_png(draw_comparison("t", std::span(runs).first(count), PictureFormat::png)).get(),
                        colour_of(scene, Role::substrate));
  };
  EXPECT_GT(ground(1), 100'000);
  EXPECT_NEAR(ground(2), 2 * ground(1), 5000);
}

TEST(Charts, SweepHasACurveForEachAlgorithm) {
  const std::vector<SweepCurve> curves{{"Lee", {{10, 1}, {20, 0.8, 0.05}, {40, 0.5}}}, {"A*", {{10, 1}, {40, 0.9}}}};
  const Surface image = decode_png(draw_sweep("t", "", curves, PictureFormat::png));
  EXPECT_GT(count_pixels(image.get(), series_colour(0)), 400);
  EXPECT_GT(count_pixels(image.get(), series_colour(1)), 400);
  EXPECT_EQ(count_pixels(image.get(), series_colour(2)), 0);
}

TEST(Charts, NothingToShowIsStillAPicture) {
  const std::vector<SweepCurve> sparse{{"none"}, {"one", {{5, 1}}}};
  for (const std::string& bytes :
       {draw_sweep("", "", {}, PictureFormat::png), draw_sweep("", "", sparse, PictureFormat::png),
        draw_comparison("", {}, PictureFormat::png)}) {
    EXPECT_EQ(cairo_surface_status(decode_png(bytes).get()), CAIRO_STATUS_SUCCESS);
  }
}

TEST(Picture, ANoncharacterInANameIsDrawnInEveryFormat) {
  for (const PictureFormat format : kFormats)
    EXPECT_FALSE(draw_picture(named_scene("a\uFFFE\U0001FFFF"), format).empty());
}

TEST(Picture, EachPanelShowsItsOwnLayerAndOnlyItsCrop) {
  const GridDesign design{.width = 20, .height = 10, .layers = {{}, {}}};
  const auto search =
      std::make_shared<const Scene>(make_search_scene(design, {.explored = {{2, 2, 0}, {4, 2, 1}, {10, 2, 0}}}));
  const Scene scene = in_panels({&search, 1}, {.crop = SceneBox{-0.5, -0.5, 9.5, 9.5}, .layers_apart = true});
  const Painted painted(scene);
  const float second = scene.panels.at(1).offset.x;
  const std::uint32_t explored = colour_of(scene, Role::explored).rgb;
  EXPECT_EQ(painted.at(2, 2), explored);
  EXPECT_EQ(painted.at(second + 4, 2), explored);
  for (const float x : {4.0F, 10.0F, second + 2}) EXPECT_NE(painted.at(x, 2), explored) << x;
}

/// A grid with a blockage on each of its cells.
Scene scene_of_many_shapes(int side) {
  GridDesign design{.width = side, .height = side};
  for (int cell = 0; cell < side * side; ++cell)
    design.blockages.push_back({cell % side, cell / side, cell % side, cell / side});
  return make_scene(design, {});
}

TEST(Picture, AVastGridIsOneImageInAVectorFile) {
  const PictureSize size{300, 400};
  EXPECT_THAT(draw_picture(scene_of_many_shapes(20), PictureFormat::svg, size),
              testing::Not(testing::HasSubstr("<image")));
  const std::string vast = draw_picture(scene_of_many_shapes(720), PictureFormat::svg, size);
  EXPECT_NE(vast.find("<image"), std::string::npos);
  EXPECT_LT(vast.size(), 200'000);
}

TEST(Picture, TheLegendOfAVastFilmComesFromSomeFramesAndTheLast) {
  const auto frames_made = [](int side) {
    const Scene scene = scene_of_many_shapes(side);
    std::vector<std::size_t> made;
    const Film film{5, [&](std::size_t frame) {
                      made.push_back(frame);
                      return Scene(scene);
                    }};
    draw_animation(film, {300, 400}, 5);
    return made;
  };
  EXPECT_THAT(frames_made(20), testing::ElementsAre(0, 1, 2, 3, 4, 0, 1, 2, 3, 4));
  EXPECT_THAT(frames_made(320), testing::ElementsAre(0, 3, 4, 0, 1, 2, 3, 4));
}

TEST(Picture, AnAnimationDecodesToItsFrames) {
  const GridDesign design{.width = 8, .height = 8};
  const Film film{3, [&](std::size_t frame) {
                    return make_search_scene(design, {.explored = {{static_cast<int>(frame), 0}}});
                  }};
  const PictureSize size{300, 400};
  std::vector<Surface> frames;
  draw_frames(film, PictureFormat::png, size,
              [&](std::size_t, const std::string& bytes) { frames.push_back(decode_png(bytes)); });

  const std::string bytes = draw_animation(film, size, 5);
  std::string_view unread = bytes;
  const auto read = [](GifFileType* file, GifByteType* out, int count) {
    auto& rest = *static_cast<std::string_view*>(file->UserData);
    const std::size_t taken = rest.copy(reinterpret_cast<char*>(out), count);
    rest.remove_prefix(taken);
    return static_cast<int>(taken);
  };
  const std::unique_ptr<GifFileType, void (*)(GifFileType*)> gif(
      DGifOpen(&unread, read, nullptr), [](GifFileType* file) { DGifCloseFile(file, nullptr); });
  ASSERT_EQ(DGifSlurp(gif.get()), GIF_OK);
  ASSERT_EQ(gif->ImageCount, 3);
  std::vector<std::uint32_t> screen(std::size_t{1} * size.width * size.height);
  for (int frame = 0; frame < gif->ImageCount; ++frame) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif.get(), frame, &control);
    EXPECT_EQ(control.DelayTime, frame < 2 ? 20 : 250);
    const SavedImage& image = gif->SavedImages[frame];
    int differences = 0;
    for (int at = 0; at < std::ssize(screen); ++at) {
      const GifColorType colour = image.ImageDesc.ColorMap->Colors[image.RasterBits[at]];
      if (image.RasterBits[at] != control.TransparentColor)
        screen[at] = colour.Red << 16 | colour.Green << 8 | colour.Blue;
      const int y = at / size.width;
      differences += screen[at] != pixel_at(frames[frame].get(), {1.0 * (at % size.width), 1.0 * y}) ? 1 : 0;
    }
    EXPECT_LT(differences, 200) << "only at the edges of letters";
  }
}

}  // namespace
}  // namespace gridroute::test
