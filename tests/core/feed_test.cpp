#include <numeric>

#include <tidegate/core/ops.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

namespace {

using Rows = std::vector<int32_t>;
using Values = std::vector<double>;

/// Each cell holds 10 * row + column.
Tensor numbered_table(Index rows) {
  std::vector<float> cells(rows * 10);
  std::iota(cells.begin(), cells.end(), 0.0F);
  return constant({rows, 10}, cells);
}

Values next_batch(Program& program, const Tensor& output) {
  program.run();
  return program.values(output);
}

}  // namespace

TEST_CASE("each run takes a feed's next batch, until there is none") {
  const IndexFeed feed(2, 3);
  const Tensor windows = gather_windows(numbered_table(10), feed, {-1, 2, 3, 2});
  Program program(place({}), {.outputs = {windows}});
  CHECK_THROWS_AS(program.run(), std::logic_error);

  program.write(feed, Rows{1, 9, 5, 2});
  CHECK(next_batch(program, windows) == Values{3, 4, 13, 14, 83, 84, 93, 94});
  CHECK(next_batch(program, windows) == Values{43, 44, 53, 54, 13, 14, 23, 24});
  CHECK_THROWS_WITH(program.run(), mentions("no batch left"));

  program.write(feed, Rows{3, 3});
  CHECK(next_batch(program, windows) == Values{23, 24, 33, 34, 23, 24, 33, 34});
}

TEST_CASE("a feed refuses rows that would take any of its windows outside the table") {
  const Tensor table = numbered_table(10);
  const IndexFeed feed(2, 2);
  const Tensor history = gather_windows(table, feed, {-3, 3, 0, 1}),
               labels = gather_windows(table, feed, {0, 2, 0, 1});
  Program program(place({}), {.outputs = {history, labels}});
  program.write(feed, Rows{3, 8});

  const Rows refused = GENERATE(Rows{2, 8}, Rows{3, 9}, Rows{3, 4, 5}, Rows(6, 3));
  CHECK_THROWS_WITH(program.write(feed, refused),
                    mentions("up to 4 rows from 3 to 8, in whole batches of 2"));
  CHECK(next_batch(program, labels) == Values{30, 40, 80, 90});
  CHECK_THROWS_WITH(gather_windows(table, feed, {0, 2, 9, 2}), mentions("gather_windows:"));
}

TEST_CASE("a window's tail comes from its own rows") {
  const IndexFeed rows(2, 1), tails(2, 1);
  const Tensor windows = gather_windows(numbered_table(10), rows, {0, 4, 1, 1}, tails, 2);
  Program program(place({}), {.outputs = {windows}});
  program.write(rows, Rows{0, 3});
  CHECK_THROWS_AS(program.write(tails, Rows{9, 5}), std::invalid_argument);
  program.write(tails, Rows{8, 5});
  CHECK(next_batch(program, windows) == Values{1, 11, 81, 91, 31, 41, 51, 61});
}

TEST_CASE("threads gather their own rows of each batch") {
  constexpr Index kBatch = 25;
  const IndexFeed feed(kBatch, 2);
  const Tensor cells = gather_windows(numbered_table(2 * kBatch), feed, {0, 1, 0, 1});
  Program program(place({}, kernels::cpu_backend("", GENERATE(1, 2, 3))), {.outputs = {cells}});
  Rows rows(2 * kBatch);
  std::iota(rows.rbegin(), rows.rend(), 0);
  program.write(feed, rows);
  for (Index batch = 0; batch < 2; ++batch) {
    Values expected(kBatch);
    for (Index i = 0; i < kBatch; ++i) expected[i] = 10 * rows[batch * kBatch + i];
    CHECK(next_batch(program, cells) == expected);
  }
}
