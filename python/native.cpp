// tidegate._native: the library's calls, on plain Python values. _native.pyi describes them.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <tidegate/core/support/files.hpp>
#include <tidegate/core/support/settings_file.hpp>
#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/front_end.hpp>
#include <tidegate/tidegate.hpp>

namespace py = pybind11;
namespace fs = std::filesystem;

namespace tidegate {
namespace {

using Texts = std::vector<std::string>;
using Options = std::vector<std::pair<std::string, Texts>>;
using Release = py::gil_scoped_release;

/// A file, or columns that the first reading uses up.
struct Data {
  Table read(const ReadOptions& options) {
    return path.empty() ? make_table(std::move(columns), options) : read_table(path, options);
  }

  fs::path path;
  std::vector<NamedColumn> columns;
};

template <typename T>
std::vector<T> copy_of(const py::buffer& buffer) {
  const py::buffer_info array = buffer.request();
  if (array.ndim != 1 || array.itemsize != sizeof(T) || (array.size > 1 && array.strides[0] != sizeof(T)))
    throw py::type_error("expected a contiguous array");
  return {static_cast<const T*>(array.ptr), static_cast<const T*>(array.ptr) + array.size};
}

std::vector<Assignment> assignments_of(const Options& options, const std::optional<fs::path>& config = {}) {
  std::vector<Assignment> assignments;
  if (config) assignments = parse_yaml_settings(read_settings_file(*config), *config);
  for (const auto& [key, values] : options) assignments.push_back({key, values});
  return assignments;
}

/// Lets Python's signal handlers run, and so Ctrl-C throw. Taking the GIL from a busy thread costs 5 ms.
bool heed_signals() {
  thread_local Stopwatch since_last;
  if (since_last.seconds() < 0.2) return true;
  since_last = {};
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  return true;
}

FitObserver observer_for(py::handle on_epoch) {
  FitObserver observer;
  observer.after_step = [](int, int, double) { return heed_signals(); };
  observer.after_epoch = [on_epoch](const TrainingLog& log) {
    if (on_epoch.is_none()) return true;
    const py::gil_scoped_acquire gil;
    on_epoch(log.epochs.size(), log.epochs.back().train_loss, log.epochs.back().validation_loss);
    return true;
  };
  return observer;
}

py::dict by_name(const std::vector<FileContents>& files) {
  py::dict contents;
  for (const auto& [path, bytes] : files) contents[path.filename().c_str()] = py::bytes(bytes);
  return contents;
}

template <typename Work>
auto without_gil(Work work) {
  const Release release;
  return work();
}

py::dict run_fit(Data& data, const Options& options, const std::optional<fs::path>& config,
                 py::handle on_epoch) {
  return by_name(without_gil([&] {
    const Settings settings = fit_settings(assignments_of(options, config));
    return run_files({}, fit(data.read(settings.read), settings, observer_for(on_epoch)));
  }));
}

py::dict run_search(Data& data, const Options& options, const std::optional<fs::path>& config,
                    const SearchOptions& search_options, py::handle on_trial) {
  const auto progress = [on_trial](const SearchProgress& now) {
    if (now.latest == nullptr || on_trial.is_none()) return heed_signals();
    const py::gil_scoped_acquire gil;
    on_trial(now.done, now.total, now.best != nullptr ? now.best->fitness : NAN);
    return true;
  };
  const FitObserver training = observer_for(py::none());
  return by_name(without_gil([&] {
    const Settings settings = search_settings(assignments_of(options, config));
    validate(settings);
    return run_files(
        {}, search(data.read(settings.read), settings, search_options, {progress, training, training}));
  }));
}

/// The last rows of each target of each series, in the order of a forecast's traces.
std::vector<Trace> recent_history(const Dataset& data, int rows) {
  std::vector<Trace> traces;
  const size_t targets = data.schema.target_count();
  for (const Series& series : data.series) {
    for (size_t target = 0; target < targets; ++target) {
      Trace& trace = traces.emplace_back(Trace{series.name, data.schema.columns[target].name});
      for (int row = std::max(series.rows.begin, series.rows.end - rows); row < series.rows.end; ++row) {
        trace.times.push_back(series.time_text(row));
        trace.actual.push_back(data.observed[row * targets + target]);
      }
    }
  }
  return traces;
}

py::list as_dicts(const std::vector<Trace>& traces) {
  py::list list;
  for (const Trace& trace : traces) {
    py::list bands;
    for (const auto& [level, low, high] : trace.bands) bands.append(py::make_tuple(level, low, high));
    list.append(py::dict(py::arg("series") = trace.series, py::arg("target") = trace.target,
                         py::arg("times") = trace.times, py::arg("bands") = bands,
                         py::arg("values") = trace.forecast.empty() ? trace.actual : trace.forecast));
  }
  return list;
}

py::tuple run_predict(const Model& model, Data& data, const Options& options, int history_rows) {
  const auto [forecast, history] = without_gil([&] {
    const Settings settings = settings_for(model, assignments_of(options));
    const Tables tables = prepare_for(model, data.read(settings.read));
    return std::pair(predict(model, tables, forecasting_backend(settings)),
                     recent_history(*tables.data, history_rows));
  });
  return py::make_tuple(as_dicts(forecast.traces), as_dicts(history), forecast.notes);
}

py::dict describe(const Model& model) {
  const Settings& settings = model.settings();
  const Schema& schema = model.schema();
  return py::dict(py::arg("name") = settings.model.name, py::arg("lookback") = settings.lookback,
                  py::arg("horizon") = settings.horizon, py::arg("targets") = schema.resolved().targets,
                  py::arg("series") = schema.series, py::arg("time") = schema.read_options.time,
                  py::arg("timezone") = schema.timezone,
                  py::arg("has_calendar") = schema.step.has_calendar());
}

void save_run(const fs::path& folder, const std::map<std::string, std::string>& contents, bool force) {
  check_run_folder(folder, force);
  std::vector<FileContents> files;
  files.reserve(contents.size());
  for (const auto& [name, bytes] : contents) files.push_back({folder / name, bytes});
  write_run(folder, files);
}

void save_file(const fs::path& file, const std::string& bytes) {
  check_outside_runs(file);
  write_file(file, bytes);
}

void add_data(py::module_& module) {
  py::class_<Data>(module, "Data")
      .def(py::init([](const std::optional<fs::path>& path) { return Data{path.value_or("")}; }))
      .def("add_numbers",
           [](Data& data, const std::string& name, const py::buffer& numbers) {
             data.columns.push_back({name, copy_of<double>(numbers)});
           })
      .def("add_texts", [](Data& data, const std::string& name,
                           Texts texts) { data.columns.push_back({name, std::move(texts)}); })
      .def("add_categories",
           [](Data& data, const std::string& name, const Texts& labels, const py::buffer& codes) {
             data.columns.push_back({name, Categories{labels, copy_of<int32_t>(codes)}});
           })
      .def("add_times",
           [](Data& data, const std::string& name, const py::buffer& times, const py::buffer& offsets) {
             data.columns.push_back({name, Times{copy_of<Time>(times), copy_of<int16_t>(offsets)}});
           });
}

void add_search(py::module_& module) {
  py::class_<SearchOptions>(module, "SearchOptions")
      .def(py::init())
      .def_readwrite("method", &SearchOptions::method)
      .def_readwrite("particles", &SearchOptions::particles)
      .def_readwrite("iterations", &SearchOptions::iterations)
      .def_readwrite("workers", &SearchOptions::workers)
      .def_readwrite("prune", &SearchOptions::prune)
      .def_readwrite("seeds", &SearchOptions::seeds)
      .def_readwrite("subset", &SearchOptions::subset)
      .def_readwrite("out", &SearchOptions::out)
      .def_readwrite("resume", &SearchOptions::resume)
      .def_readwrite("force", &SearchOptions::force)
      .def("set_time_limit", [](SearchOptions& options,
                                const std::string& text) { options.time_limit = parse_time_limit(text); })
      .def("set_space", [](SearchOptions& options, const std::string& yaml, const std::string& source) {
        options.space = parse_space(yaml, source);
      });
  module.def("search", run_search);
}

void add_all(py::module_& module) {
  module.attr("__version__") = TIDEGATE_VERSION;
  const py::object error = py::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  error.attr("__module__") = "tidegate";
  error.doc() = "A fault in the data or the options. The message says what to do about it.";
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature.
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const std::system_error& failure) {
      PyErr_SetObject(PyExc_OSError, py::make_tuple(failure.code().value(), failure.what()).ptr());
    }
  });
  add_data(module);
  add_search(module);
  py::class_<Model>(module, "Model")
      .def(py::init(&deserialize_model))
      .def("describe", describe)
      .def("predict", run_predict);
  module.def("fit", run_fit);
  module.def("read_file", [](const fs::path& path) { return py::bytes(read_file(path)); });
  module.def("check_run_folder", check_run_folder);
  module.def("run_paths", run_paths);
  module.def("save_run", save_run);
  module.def("save_file", save_file);
}

}  // namespace
}  // namespace tidegate

PYBIND11_MODULE(_native, module) { tidegate::add_all(module); }
