file(GLOB zoo CONFIGURE_DEPENDS zoo/*.cpp)
target_sources(tidegate PRIVATE
  backtest.cpp compare.cpp continuation.cpp fit.cpp fit_report.cpp forecast.cpp forecast_windows.cpp model.cpp
  forecaster.cpp front_end.cpp stream.cpp storage/layer_weights.cpp
  anchor.cpp transform.cpp detail/doubles.cpp detail/fit_stages.cpp detail/second_training.cpp
  blend/blended_model.cpp blend/detail/fit_blend.cpp blend/detail/side_by_side.cpp blend/detail/weighing.cpp
  intervals/calibrate.cpp
  ridge/fit_ridge.cpp ridge/ridge.cpp
  ridge/detail/design.cpp ridge/detail/equations.cpp ridge/detail/products.cpp
  ridge/detail/regression.cpp
  scoring/baselines.cpp scoring/scores.cpp
  settings/declarations.cpp settings/defaults.cpp settings/presets.cpp settings/settings.cpp settings/variants.cpp
  settings/yaml.cpp
  storage/metrics_json.cpp storage/model_file.cpp storage/run_folder.cpp storage/safetensors.cpp
  storage/detail/model_maker.cpp
  structural/fit_structural.cpp structural/structural.cpp structural/detail/process.cpp
  training/batches.cpp training/device.cpp training/level_noise.cpp training/objective.cpp
  training/target_column.cpp training/thread_ration.cpp training/trainer.cpp
  ${zoo})
set_source_files_properties(detail/doubles.cpp TARGET_DIRECTORY tidegate PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "$<IF:$<BOOL:${TIDEGATE_SANITIZE}>,-O1,-O3>;-ffp-contract=fast")
target_link_libraries(tidegate PRIVATE yaml-cpp ZLIB::ZLIB)
add_subdirectory(report)
add_subdirectory(search)
