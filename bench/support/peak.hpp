#pragma once

namespace tidegate::bench {

/// The float32 multiply-add rate of this many CPU threads, in GFLOP/s, on the machine's widest vectors.
/// Each call measures it afresh, which takes about a third of a second.
double measure_peak_gflops(int threads);

}  // namespace tidegate::bench
