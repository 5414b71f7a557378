#pragma once

// Cairo, Pango and their forty libraries take longer to load than many designs take to route. So they are loaded when
// first called: within this namespace, each of their functions that we use is hidden by a stand-in of the same name.

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <pango/pangocairo.h>

#include <atomic>

namespace gridroute {

/// Loads the libraries, and throws if they or the function are missing.
void* find_drawing_function(const char* name);

template <class Function>
class Deferred {
 public:
  constexpr explicit Deferred(const char* name) : name_(name) {}

  operator Function*() const {
    if (address_ == nullptr) address_ = reinterpret_cast<Function*>(find_drawing_function(name_));
    return address_;
  }

 private:
  const char* name_;
  mutable std::atomic<Function*> address_ = nullptr;
};

#define GRIDROUTE_DEFER(name) \
  inline constinit const Deferred<decltype(::name)> name{#name};  // NOLINT(*-naming, *-parentheses)
GRIDROUTE_DEFER(cairo_arc)
GRIDROUTE_DEFER(cairo_clip)
GRIDROUTE_DEFER(cairo_create)
GRIDROUTE_DEFER(cairo_destroy)
GRIDROUTE_DEFER(cairo_fill)
GRIDROUTE_DEFER(cairo_font_options_create)
GRIDROUTE_DEFER(cairo_font_options_destroy)
GRIDROUTE_DEFER(cairo_font_options_set_antialias)
GRIDROUTE_DEFER(cairo_font_options_set_hint_style)
GRIDROUTE_DEFER(cairo_get_target)
GRIDROUTE_DEFER(cairo_image_surface_create)
GRIDROUTE_DEFER(cairo_image_surface_get_data)
GRIDROUTE_DEFER(cairo_image_surface_get_height)
GRIDROUTE_DEFER(cairo_image_surface_get_stride)
GRIDROUTE_DEFER(cairo_image_surface_get_width)
GRIDROUTE_DEFER(cairo_line_to)
GRIDROUTE_DEFER(cairo_move_to)
GRIDROUTE_DEFER(cairo_new_path)
GRIDROUTE_DEFER(cairo_new_sub_path)
GRIDROUTE_DEFER(cairo_pdf_surface_create_for_stream)
GRIDROUTE_DEFER(cairo_pdf_surface_set_metadata)
GRIDROUTE_DEFER(cairo_rectangle)
GRIDROUTE_DEFER(cairo_restore)
GRIDROUTE_DEFER(cairo_rotate)
GRIDROUTE_DEFER(cairo_save)
GRIDROUTE_DEFER(cairo_set_fill_rule)
GRIDROUTE_DEFER(cairo_set_line_cap)
GRIDROUTE_DEFER(cairo_set_line_join)
GRIDROUTE_DEFER(cairo_set_line_width)
GRIDROUTE_DEFER(cairo_set_source_rgba)
GRIDROUTE_DEFER(cairo_status)
GRIDROUTE_DEFER(cairo_status_to_string)
GRIDROUTE_DEFER(cairo_stroke)
GRIDROUTE_DEFER(cairo_surface_destroy)
GRIDROUTE_DEFER(cairo_surface_finish)
GRIDROUTE_DEFER(cairo_surface_flush)
GRIDROUTE_DEFER(cairo_surface_get_type)
GRIDROUTE_DEFER(cairo_surface_mark_dirty)
GRIDROUTE_DEFER(cairo_surface_status)
GRIDROUTE_DEFER(cairo_svg_surface_create_for_stream)
GRIDROUTE_DEFER(cairo_svg_surface_set_document_unit)
GRIDROUTE_DEFER(cairo_translate)
GRIDROUTE_DEFER(g_free)
GRIDROUTE_DEFER(g_object_unref)
GRIDROUTE_DEFER(g_utf8_make_valid)
GRIDROUTE_DEFER(pango_cairo_context_set_font_options)
GRIDROUTE_DEFER(pango_cairo_create_layout)
GRIDROUTE_DEFER(pango_cairo_show_layout)
GRIDROUTE_DEFER(pango_font_description_free)
GRIDROUTE_DEFER(pango_font_description_new)
GRIDROUTE_DEFER(pango_font_description_set_absolute_size)
GRIDROUTE_DEFER(pango_font_description_set_family_static)
GRIDROUTE_DEFER(pango_font_description_set_weight)
GRIDROUTE_DEFER(pango_layout_get_context)
GRIDROUTE_DEFER(pango_layout_get_pixel_size)
GRIDROUTE_DEFER(pango_layout_set_auto_dir)
GRIDROUTE_DEFER(pango_layout_set_ellipsize)
GRIDROUTE_DEFER(pango_layout_set_font_description)
GRIDROUTE_DEFER(pango_layout_set_single_paragraph_mode)
GRIDROUTE_DEFER(pango_layout_set_text)
GRIDROUTE_DEFER(pango_layout_set_width)
GRIDROUTE_DEFER(pango_units_from_double)
#undef GRIDROUTE_DEFER

}  // namespace gridroute
