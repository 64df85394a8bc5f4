#include <cmath>

#include <tidegate/models/report/detail/numbers.hpp>
#include <tidegate/models/report/detail/time_axis.hpp>
#include <tidegate/tests/report/samples.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate::page;
using Texts = std::vector<std::string>;

namespace {

Texts value_labels(double low, double high) {
  Texts labels;
  for (const ValueTick& tick : value_ticks({low, high})) labels.push_back(tick.label);
  return labels;
}

/// "row label/context" for each tick.
Texts time_labels(const Texts& times, int width) {
  Texts labels;
  for (const TimeTick& tick : time_ticks(times, width)) {
    labels.push_back(std::to_string(tick.row) + ' ' + tick.label + '/' + tick.context);
  }
  return labels;
}

}  // namespace

TEST_CASE("value ticks are round and short") {
  CHECK(value_labels(3, 97) == Texts{"0", "20", "40", "60", "80", "100"});
  CHECK(value_labels(-0.1, 0.3) == Texts{"−0.1", "0", "0.1", "0.2", "0.3"});
  CHECK(value_labels(1.2e6, 2.9e6) == Texts{"1.0M", "1.5M", "2.0M", "2.5M", "3.0M"});
  CHECK(value_labels(1000001, 1000004) == Texts{"1,000,001", "1,000,002", "1,000,003", "1,000,004"});
  CHECK(value_labels(0, 3e-9) == Texts{"0", "1e−9", "2e−9", "3e−9"});
  CHECK(value_labels(100, 100) == Texts{"90", "95", "100", "105", "110"});
}

TEST_CASE("value ticks enclose any range, with labels that differ") {
  for (int exponent = -290; exponent <= 290; exponent += 5) {
    for (const double start : {-7.3, -1.0, 0.0, 0.99, 12345.0}) {
      for (const double length : {0.0, 1e-12, 1e-4, 1.0, 5.01, 77.0}) {
        const double low = start * std::pow(10, exponent), high = (start + length) * std::pow(10, exponent);
        CAPTURE(low, high);
        const std::vector<ValueTick> ticks = value_ticks({low, high});
        REQUIRE((ticks.size() >= 2 && ticks.size() <= 7));
        const double rounding = 1e-6 * (ticks[1].value - ticks[0].value);
        REQUIRE((ticks.front().value <= low + rounding && ticks.back().value >= high - rounding));
        for (size_t i = 1; i < ticks.size(); ++i) REQUIRE(ticks[i].label != ticks[i - 1].label);
      }
    }
  }
}

TEST_CASE("figures keep the digits that matter") {
  CHECK(figure(123456.7) == "123,457");
  CHECK(figure(1234567.8) == "1.235M");
  CHECK(figure(1234567.8, 5000) == "1,234,568");
  CHECK(figure(-0.012345678) == "−0.01235");
  CHECK(figure(2.5e20) == "2.500e20");
  CHECK(figure(NAN) == "–");
  CHECK(figure(50.01234, 0.2) == "50.0123");
  CHECK(figure(-0.001, 500) == "0.0");
  CHECK(percent(80) == "80%");
  CHECK(percent(97.5) == "97.5%");
}

TEST_CASE("time ticks fall on round hours, days and Mondays, and thin out on a narrow plot") {
  CHECK(time_labels(hours(37, "-05:00"), 240) ==
        Texts{"0 00:00/1 Mar", "12 12:00/", "24 00:00/2 Mar", "36 12:00/"});
  CHECK(time_labels(hours(37, "Z"), 120) == Texts{"0 1 Mar/2024", "24 2 Mar/"});
  // 1 March 2024 was a Friday.
  CHECK(time_labels(hours(21 * 24), 240) == Texts{"72 4 Mar/2024", "240 11 Mar/", "408 18 Mar/"});
}

TEST_CASE("time ticks are no finer than the data") {
  CHECK(time_labels({"2023-12-31T00:00:00", "2024-01-31T00:00:00", "2024-02-29T00:00:00"}, 520) ==
        Texts{"0 Dec/2023", "1 Jan/2024", "2 Feb/"});
  CHECK(time_labels({"1999-01-01", "2000-01-01"}, 520) == Texts{"0 1999/", "1 2000/"});
  CHECK(time_labels({"2024-03-01T10:00:00.500", "2024-03-01T10:00:01"}, 520) ==
        Texts{"0 10:00:00.500/1 Mar", "1 10:00:01.000/"});
  CHECK(time_labels({"2024-03-01T00:00:00"}, 520) == Texts{"0 1 Mar/2024"});
}

TEST_CASE("step numbers get round ticks, and unreadable times are counted") {
  CHECK(time_labels(counted(10000), 240) == Texts{"4999 5000/", "9999 10000/"});
  CHECK(time_labels({"-1", "0", "1"}, 240) == Texts{"0 -1/", "1 0/", "2 1/"});
  CHECK(time_labels({"2024-13-45", "soon"}, 240) == Texts{"0 1/", "1 2/"});
}

TEST_CASE("times in words show the clock and the offset only where they are needed") {
  CHECK(times_in_words(Texts{"2024-03-01T00:00:00+01:00"}) == Texts{"1 Mar 2024"});
  CHECK(times_in_words(Texts{"2024-10-27T02:00:00+02:00", "2024-10-27T02:00:00+01:00"}) ==
        Texts{"27 Oct 2024, 02:00 +02:00", "27 Oct 2024, 02:00 +01:00"});
  CHECK(times_in_words(Texts{"17", "18"}) == Texts{"17", "18"});
}
