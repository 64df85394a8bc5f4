#pragma once

// Everything that a program needs to build, train and run networks and forecasters.

#include <tidegate/core/ops.hpp>
#include <tidegate/core/program.hpp>
#include <tidegate/core/support/error.hpp>
#include <tidegate/datasets/columns.hpp>
#include <tidegate/datasets/inspection.hpp>
#include <tidegate/layers/attention.hpp>
#include <tidegate/layers/convolution.hpp>
#include <tidegate/layers/embedding.hpp>
#include <tidegate/layers/encoder.hpp>
#include <tidegate/layers/gru.hpp>
#include <tidegate/layers/layer_norm.hpp>
#include <tidegate/layers/linear.hpp>
#include <tidegate/layers/losses.hpp>
#include <tidegate/models/backtest.hpp>
#include <tidegate/models/compare.hpp>
#include <tidegate/models/fit.hpp>
#include <tidegate/models/search/search.hpp>
#include <tidegate/models/storage/layer_weights.hpp>
#include <tidegate/models/storage/model_file.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/models/stream.hpp>
#include <tidegate/optim/schedule.hpp>
#include <tidegate/optim/swarm.hpp>
#include <tidegate/optim/train_step.hpp>
