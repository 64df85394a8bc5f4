#pragma once

#include <tidegate/models/search/cluster.hpp>

/// The entry point of the module that holds all calls to MPI.
extern "C" [[gnu::visibility("default")]] tidegate::Cluster* tidegate_open_mpi_v1();
