#pragma once

#include <tidegate/bench/support/contest.hpp>

namespace tidegate::bench {

/// A BiGRU layer on oneDNN's lbr_gru, which is PyTorch's cell.
Attempt prepare_onednn_gru(const Task& task, int threads);

}  // namespace tidegate::bench
