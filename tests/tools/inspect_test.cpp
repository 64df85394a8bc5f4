#include <nlohmann/json.hpp>

#include <tidegate/tests/tools/shell.hpp>

using nlohmann::json;

TEST_CASE("inspect describes a file, with nulls where it has no time") {
  const Shell shell;
  const json found = json::parse(shell("tidegate inspect load.csv --json").out);
  CHECK(found.at("rows") == 400);
  CHECK(found.at("start") == "2024-01-01T00:00:00");
  CHECK(found.at("end") == written(kMonday + 399 * kHour));
  CHECK(found.at("step") == "PT1H");
  CHECK(found.at("series") == 1);
  CHECK(found.at("season") == 24);
  CHECK_THAT(shell("tidegate inspect load.csv").out,
             mentions("tidegate fit load.csv --target y --horizon 24"));

  const json bare = json::parse(shell(R"(printf '1\nNA\n4\n' | tidegate inspect - --json)").out);
  for (const char* key : {"start", "end", "step"}) CHECK(bare.at(key).is_null());
  CHECK(bare.at("columns").at(0).at("name") == "column1");
  CHECK(bare.at("columns").at(0).at("missing") == 1);
  CHECK(bare.at("columns").at(0).at("mean") == 2.5);
  CHECK(shell("tidegate inspect absent.csv").status == 2);
}

TEST_CASE("the command that inspect suggests runs as it is, whatever the names") {
  const Shell shell;
  const std::string name = GENERATE("it's $(echo x), `y`", "-y", "[kW]");
  shell.folder.write("my 'data'.csv", hourly(fmt::format("\"{}\"", name), 200, [](int row) {
                       return row % 40 == 7 ? "-999" : row == 9 ? "no data" : wiggle_text(row);
                     }));
  const auto result =
      shell(R"sh(eval "$(tidegate inspect my*.csv --missing 'no data' | tail -1) --model naive --out run")sh"
            " >/dev/null && tidegate inspect run --json");
  REQUIRE(result.status == 0);
  const json model = json::parse(result.out);
  CHECK(model.at("columns").at(0).at("name") == name);
  CHECK(model.at("settings").at("data").at("missing") == json::array({"no data", "-999"}));
}

TEST_CASE("inspect describes a model") {
  const Shell shell;
  REQUIRE(shell(fmt::format("fit {} --out run && cp run/model.safetensors copy", kQuickTask)).status == 0);
  const json model = json::parse(shell("tidegate inspect copy --json").out);
  CHECK(model.at("trained_until") == written(kMonday + 339 * kHour));
  CHECK(model.at("bytes") == shell.read("copy").size());
  CHECK(model.at("parameters") > 0);
  CHECK(model.at("settings").at("model").at("hidden") == 8);
  CHECK_THAT(shell("tidegate inspect run").out, mentions("12 back and 4 ahead") && mentions("sky"));
}

TEST_CASE("predict on the training data saved with semicolons asks for the decimal mark") {
  const Shell shell;
  REQUIRE(shell(fmt::format("fit {} --model ridge --out run && tr , ';' <load.csv >new.csv", kQuickTask))
              .status == 0);
  const auto unsure = shell("tidegate predict run new.csv");
  CHECK(unsure.status == 2);
  CHECK_THAT(unsure.errors, mentions("--decimal point"));
  CHECK(shell("tidegate predict run new.csv --decimal point").out == shell.read("run/forecast.csv"));
}

TEST_CASE("the command that inspect suggests for a long table names its series") {
  const Shell shell;
  shell.folder.write("shops.csv", csv("day,shop,y", 200, [](int row) {
                       return fmt::format("{},s{},{}", written(kMonday + row / 2 * kDay), row % 2,
                                          wiggle(row));
                     }));
  CHECK_THAT(shell("tidegate inspect shops.csv").out, mentions("--series shop"));
  CHECK(shell("tidegate inspect shops.csv --series SHOP").out == shell("tidegate inspect shops.csv").out);
  CHECK(shell("tidegate inspect shops.csv --series store").status == 2);
}
