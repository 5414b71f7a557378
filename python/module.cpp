#include "python/bindings.hpp"

namespace gridroute::python {

py::str text(std::string_view bytes) {
  return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

py::list texts(const std::vector<std::string>& list) { return list_of(list, text); }

Cell to_cell(py::handle cell) {
  py::detail::make_caster<std::vector<int>> caster;
  const auto& numbers = static_cast<const std::vector<int>&>(caster);
  if (!caster.load(cell, true) || numbers.size() < 2 || numbers.size() > 3) {
    throw py::type_error("a cell is (x, y) or (x, y, layer), in whole numbers");
  }
  return {numbers[0], numbers[1], numbers.size() == 3 ? numbers[2] : kAllLayers};
}

py::tuple from_cell(Cell cell) {
  return cell.layer == kAllLayers ? py::make_tuple(cell.x, cell.y) : py::make_tuple(cell.x, cell.y, cell.layer);
}

py::tuple from_place(const Place& place) {
  return place.layer < 0 ? py::make_tuple(place.x, place.y) : py::make_tuple(place.x, place.y, place.layer);
}

py::list from_wires(const std::vector<Wire>& wires) {
  return list_of(wires, [](const Wire& wire) { return list_of(wire, from_cell); });
}

namespace {

void bind_errors(py::module_& module) {
  static const py::handle type = py::exception<InputError>(module, "InputError", PyExc_ValueError).release();
  type.attr("__doc__") = "A file, a design or an option that cannot be used.";
  for (const char* field : {"file", "line", "column"}) type.attr(field) = py::none();
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
      const py::object raised = type(text(error.what()));
      raised.attr("file") = error.file.empty() ? py::object(py::none()) : text(error.file);
      raised.attr("line") = error.line == 0 ? py::object(py::none()) : py::int_(error.line);
      raised.attr("column") = error.column == 0 ? py::object(py::none()) : py::int_(error.column);
      raised.attr("cause") = text(error.cause);
      PyErr_SetObject(type.ptr(), raised.ptr());
    }
  });
}

}  // namespace
}  // namespace gridroute::python

PYBIND11_MODULE(gridroute, module) {
  using namespace gridroute::python;
  module.doc() = "A maze router for grids, circuit boards and chips. Begin with load() and route().";
  module.attr("__version__") = gridroute::version();
  bind_errors(module);
  bind_designs(module);
  bind_loading(module);
  bind_sketches(module);
  bind_routing(module);
  bind_comparing(module);
  bind_searches(module);
}
