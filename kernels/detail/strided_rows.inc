// The walk over the rows of a Copy or a Binary on the CPU. Include it inside a back end's namespace.

/// Calls row(i, j, k) for every run of the last axis.
template <class Row>
[[gnu::always_inline]] inline void for_each_row(const Index (&extent)[kMaxRank], Row row) {
  for (Index i = 0; i < extent[0]; ++i) {
    for (Index j = 0; j < extent[1]; ++j) {
      for (Index k = 0; k < extent[2]; ++k) row(i, j, k);
    }
  }
}

template <class T>
[[gnu::always_inline]] inline T* row_of(const Strided& array, Index i, Index j, Index k) {
  return as<T>(array.data) + array.offset + i * array.stride[0] + j * array.stride[1] + k * array.stride[2];
}
