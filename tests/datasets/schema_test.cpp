#include <tidegate/tests/datasets/samples.hpp>

namespace {

std::string line_at(int row) {
  return fmt::format("{},{},{},{}", written(kMonday + row * kHour, "%d/%m/%Y %R"),
                     row % 50 == 7 ? -1 : wiggle(row) / 7.0, wiggle(row + 3) * 1e-9,
                     row % 3 == 0 ? "größer" : "\"a \"\"b\"\"\"");
}

std::string rows_from(int first, int count) {
  return csv("when,y,x,sky", count, [&](int row) { return line_at(first + row); });
}

Dataset fitted() { return prepared(rows_from(0, 400), {.limits = {"y=:99.1"}}, {.missing = {"-1"}}); }

Dataset for_predicting(const std::string& text, const Schema& schema) {
  return prepare(parse_table(text, schema.read_options), schema, {2}, 24);
}

}  // namespace

TEST_CASE("a stored schema prepares the same file to the same bits") {
  const Dataset data = fitted();
  const Schema schema = Schema::from_json(data.schema.to_json());
  CHECK(schema == data.schema);
  const Dataset again = for_predicting(rows_from(0, 400), schema);
  CHECK(again.inputs == data.inputs);
  CHECK(again.tail_rows == data.tail_rows);
  CHECK(only(again).split.test == RowRange{0, 400});
}

TEST_CASE("a damaged schema is refused") {
  const std::string json = fitted().schema.to_json();
  const std::pair<std::string, std::string> damage[] = {{"{", "["},
                                                        {"\"target\"", "\"number\""},
                                                        {"\"number\"", "\"calendar\""},
                                                        {"\"category\"", "\"colour\""},
                                                        {"\"scale\":", "\"scale\":-"},
                                                        {"\"count\":", "\"count\":-"},
                                                        {"\"offset\"", "\"shift\""},
                                                        {"day_sin", "moon_sin"},
                                                        {"\"never_negative\":true", "\"never_negative\":[]"},
                                                        {"\"fill_profile\":", "\"fill_profile\":[],\"x\":"}};
  for (const auto& [from, to] : damage) {
    const std::string damaged = std::string(json).replace(json.find(from), from.size(), to);
    CHECK_THROWS_AS(Schema::from_json(damaged), InputError);
  }
  for (const char* text : {"", "null", "{}", "[1]"}) CHECK_THROWS_AS(Schema::from_json(text), InputError);
}

TEST_CASE("a short file is read and filled as the training file was") {
  const Dataset data = fitted();
  // These rows alone could be 1 March, and start in the middle of the day.
  const Dataset recent = for_predicting(rows_from(53, 10), data.schema);
  CHECK(recent.time_text(0) == "2024-01-03T05:00:00");
  CHECK(gather(recent, 9, 10) == gather(data, 62, 10));
  CHECK_THAT(refusal([&] { return forecast_origins(recent, 24).at(0); }),
             mentions("10 steps") && mentions("last 24"));
}

TEST_CASE("predicting works after an outage") {
  const Schema schema = fitted().schema;
  const Dataset data = for_predicting(rows_from(5, 30) + line_at(500) + "\n", schema);
  CHECK(forecast_origins(data, 48).at(0) == 495);
  CHECK(unscaled(data, 494, 0) == Approx(schema.columns[0].fill_profile[499 % 24]));
  CHECK_THAT(joined(data.notes), mentions("the last gap is 465 steps"));
}

TEST_CASE("columns are matched by name, and the step must agree") {
  const Schema schema = prepared("date,y,x\n2024-01-01,1,5\n2024-01-02,2,3\n2024-01-03,4,4\n").schema;
  const Dataset data = for_predicting("X,other,Y,Date\n3,a,1,2024-02-01\n5,b,2,2024-02-02\n", schema);
  CHECK(observed_rows(data) == std::vector<double>{1, 2});
  CHECK(input(data, 1, 1) == 1);
  CHECK_THAT(refusal([&] { for_predicting("date,y\n2024-01-01,1\n", schema); }), mentions("no column 'x'"));
  CHECK_THAT(refusal([&] { for_predicting("date,y,x\n2024-01,1,1\n2024-02,1,1\n2024-03,1,1\n", schema); }),
             mentions("1 month apart") && mentions("1 day apart"));
}

TEST_CASE("part of a week continues business days") {
  const Schema schema = prepared("date,y\n2024-01-04,1\n2024-01-05,2\n2024-01-08,4\n2024-01-09,3\n").schema;
  const Dataset data = for_predicting("date,y\n2024-01-10,1\n2024-01-11,2\n2024-01-12,4\n", schema);
  CHECK(data.time_text(3) == "2024-01-15T00:00:00");
}
