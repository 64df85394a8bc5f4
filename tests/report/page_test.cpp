#include <cmath>
#include <limits>

#include <tidegate/models/report/detail/html.hpp>
#include <tidegate/tests/report/samples.hpp>
#include <tidegate/tests/support/catch.hpp>

using namespace tidegate;

TEST_CASE("escaping replaces markup and control characters, and keeps other text") {
  CHECK(page::escaped("<a b=\"c\" d='e'>&amp;") == "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;amp;");
  CHECK(page::escaped(std::string_view("a\0b\x1b", 4)) == "a b ");
  CHECK(page::escaped("温度 °C =1+1") == "温度 °C =1+1");
}

TEST_CASE("an empty report has no sections") { CHECK_THAT(render_html({}), !mentions("<section")); }

TEST_CASE("the headline says whether the model beat the baselines") {
  Report report = full_report();
  CHECK_THAT(render_html(report), mentions(">Better than the baselines"));
  report.beats_baselines = false;
  CHECK_THAT(render_html(report), mentions(">No better than the baselines"));
  CHECK_THAT(render_html(bare_report()), mentions("Not tested") && mentions("No forecast could be made"));
}

TEST_CASE("coverage is judged against its promise") {
  const auto judged = [](double level, double measured) {
    return render_html({.coverage = {{level, measured}}});
  };
  CHECK_THAT(judged(80, 76), mentions("close to its promise"));
  CHECK_THAT(judged(95, 91), mentions("too narrow"));
  CHECK_THAT(judged(80, 93), mentions("wider than"));
  CHECK_THAT(judged(80, NAN), !mentions("<section"));
}

TEST_CASE("attention is flagged as uniform only when each step's weights are") {
  const auto with_weights = [](const std::vector<double>& weights) {
    return render_html({.attention_times = {"1", "2"}, .attention = weights});
  };
  CHECK_THAT(with_weights({0.48, 0.52}), mentions("nearly uniform"));
  CHECK_THAT(with_weights({0.5, 0.5, 0.52, 0.48}), mentions("nearly uniform"));
  CHECK_THAT(with_weights({0.2, 0.8}), !mentions("nearly uniform"));
  CHECK_THAT(with_weights({1, 0, 0, 1}), !mentions("nearly uniform"));
}

TEST_CASE("extreme and unknown values never reach the page as nan or inf") {
  using Limits = std::numeric_limits<double>;
  const double scale = GENERATE(0.0, Limits::denorm_min(), 1e-300, -1e300, Limits::max() / 2,
                                Limits::infinity(), Limits::quiet_NaN());
  CAPTURE(scale);
  CHECK_THAT(render_html(full_report(3, 1, scale)), !mentions("nan") && !mentions("inf"));
}

TEST_CASE("six traces with a horizon of 10,000 stay under 300 KB, and the table says what it leaves out") {
  const std::string html = render_html(full_report(10000, 6));
  CHECK(html.size() < 300000);
  CHECK(html.contains("of 10,000 steps in numbers"));
}
