#pragma once

#include <memory>

#include <tidegate/models/search/cluster.hpp>

namespace tidegate {

/// The processes that Open MPI's mpirun started together with this one. Where there are no others it is null,
/// and MPI is not even loaded. Throws InputError if tidegate was built without MPI.
std::unique_ptr<Cluster> mpi_cluster();

}  // namespace tidegate

/// The entry point of the module that holds all calls to MPI.
extern "C" [[gnu::visibility("default")]] tidegate::Cluster* tidegate_open_mpi_v1();
