#pragma once

// `export`, `serve` and MPI are in modules that are loaded on demand, since their libraries would slow the
// start of every other command. A module may hold a copy of the library of its own, so only plain data
// crosses over.

#include <tidegate/interop/mpi/mpi_cluster.hpp>
#include <tidegate/tools/commands.hpp>

extern "C" {

/// Sets the bytes of the ONNX file.
void tidegate_export_onnx(const tidegate::tools::ExportCommand* command, std::string* bytes);
/// Returns after SIGINT or SIGTERM.
void tidegate_serve(const tidegate::tools::ServeCommand* command, const tidegate::Settings* settings);
}

namespace tidegate::tools {

/// These throw std::runtime_error, naming the packages to install, if the module was not built.
decltype(&tidegate_export_onnx) load_onnx_module();
decltype(&tidegate_serve) load_http_module();
/// The processes that Open MPI's mpirun started together with this one. Where there are no others it is null,
/// and MPI is not even loaded.
std::unique_ptr<Cluster> mpi_cluster();

}  // namespace tidegate::tools
