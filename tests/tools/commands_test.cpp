#include <nlohmann/json.hpp>

#include <tidegate/tests/tools/shell.hpp>

using nlohmann::json;

TEST_CASE("fit writes a run that predict, and fit with its config, reproduce") {
  const Shell shell;
  const auto fitted =
      shell(fmt::format("fit {} --features x --features open --categorical sky --out run", kQuickTask));
  REQUIRE(fitted.status == 0);
  CHECK_THAT(fitted.out, mentions("seasonal_naive") && mentions("the best baseline"));
  CHECK_THAT(fitted.errors, mentions("y, x, open, sky") && !mentions("\r"));

  const json metrics = json::parse(shell.read("run/metrics.json"));
  CHECK(metrics.at("split").at("test").at("start") == written(kMonday + 340 * kHour));
  CHECK(metrics.at("split").at("test").at("windows") == 57);
  CHECK(metrics.at("test").at("per_step").at("mae").size() == 4);
  CHECK(metrics.at("baselines").at("ridge").at("mae") < metrics.at("baselines").at("naive").at("mae"));
  CHECK(metrics.at("train").at("validation_loss").size() == 2);

  const std::string forecast = shell.read("run/forecast.csv");
  CHECK(forecast.starts_with("time,target,forecast,lo80,hi80,lo95,hi95\n" + written(kMonday + 400 * kHour) +
                             ",y,"));
  CHECK(shell("tidegate predict run load.csv").out == forecast);
  CHECK(
      shell("tr , '\\t' <load.csv | tidegate predict run/model.safetensors - --out f.csv && cat f.csv").out ==
      forecast);
  CHECK(shell("tidegate fit load.csv --config run/config.yaml && cmp run/model.safetensors "
              "runs/load/model.safetensors")
            .status == 0);
}

TEST_CASE("bad input gets status 2 and a message that names the cause, and loses nothing") {
  const Shell shell;
  REQUIRE(shell(fmt::format("fit {} --out run && head -c 999 run/model.safetensors >cut && cp -r run copy",
                            kQuickTask))
              .status == 0);
  const std::string quick = fmt::format("fit {} ", kQuickTask);
  const std::pair<std::string, std::string> cases[] = {
      {"fit absent.csv --target y --horizon 4", "absent.csv"},
      {"fit load.csv --target why --horizon 4", "'why'"},
      {"fit load.csv --target y", "--horizon"},
      {"fit load.csv --horizon 4", "--target"},
      {"sed '50s/,[0-9.]*,/,oops,/' load.csv | fit - --target y --horizon 4", "oops"},
      {"head -n 40 load.csv | fit - --target y --preset bigru", "Too few rows"},
      {quick + "--set model.hiden=3", "model.hidden"},
      {quick + "--epochs many", "--epochs"},
      {quick + "--config absent.yaml", "absent.yaml"},
      {quick + "--colour red", "--colour"},
      {quick + "--out run", "--force"},
      {"fit run/forecast.csv --target forecast --horizon 1 --out run --force", "would replace the data"},
      {"TIDEGATE_KERNELS=mmx " + quick, "TIDEGATE_KERNELS"},
      {"tidegate", "predict"},
      {"tidegate predict cut load.csv", "cut short"},
      {"tidegate predict load.csv run", "not a safetensors file"},
      {"cut -d, -f1,2 load.csv | tidegate predict run -", "'x'"},
      {"tidegate predict run load.csv --out load.csv", "replace an input"},
      {"tidegate predict run load.csv --out run/config.yaml", "finished run"},
      {"tidegate predict run load.csv --out a.csv --attention ./a.csv", "same file"},
      {"tidegate predict run load.csv --attention a.csv", "no attention"},
      {fmt::format("tidegate compare {} --models gru,gur", kQuickTask), "'gur'"},
  };
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    const auto result = shell(entry.first);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.errors, mentions(entry.second));
  }
  CHECK(shell("diff -r run copy && test ! -e runs").status == 0);
  CHECK(shell.read("load.csv") == load_file());
}

TEST_CASE("Ctrl-C keeps the best model so far") {
  const Shell shell;
  const auto result =
      shell(fmt::format(R"(fit {} --set ridge=false --set patience=0 --epochs 1000000 --out run 2>log &
until grep -qs best log || ! kill -0 $!; do sleep 0.02; done
kill -INT $!
wait $!)",
                        kQuickTask));
  CHECK(result.status == 0);
  CHECK_THAT(shell.read("log"), mentions("Training was stopped"));
  CHECK(json::parse(shell.read("run/metrics.json")).at("train").at("best_epoch") > 0);
  CHECK(shell("tidegate predict run load.csv").out == shell.read("run/forecast.csv"));
}

TEST_CASE("predict writes attention weights with their times") {
  const Shell shell;
  const auto result = shell(fmt::format(R"(fit {} --model attention_gru --set segment=3 --out run >log
tidegate predict run load.csv --attention a.csv >log
awk -F, 'NR > 1 {{ total += $3; print $2 }} END {{ printf "%.3f", total }}' a.csv)",
                                        kQuickTask));
  std::string expected;
  for (const int row : {390, 393, 396, 399}) expected += written(kMonday + row * kHour) + "\n";
  CHECK(result.out == expected + "1.000");
}

TEST_CASE("compare lists each model beside the baselines") {
  const Shell shell;
  const auto result = shell(fmt::format(
      "tidegate compare {} --models gru,bigru:readout=attention --seeds 2 --out t.csv", kQuickTask));
  CHECK_THAT(result.out, mentions("spread") && mentions("has the lowest MAE"));
  CHECK(shell("cut -d, -f1,2 t.csv").out ==
        "model,runs\ngru,2\nbigru:readout=attention,2\nnaive,1\nseasonal_naive,1\nridge,1\n");
}

TEST_CASE("a model is updated on new data, and backtested") {
  const Shell shell;
  shell.folder.write("longer.csv", load_file(500));
  REQUIRE(shell(fmt::format("fit {} --levels 50 --out run && fit longer.csv --init run --refit --out next",
                            kQuickTask))
              .status == 0);
  CHECK_THAT(shell("tidegate inspect next").out, mentions(written(kMonday + 499 * kHour)));
  const auto result = shell("tidegate backtest run longer.csv --stride 24 --out all.csv");
  CHECK_THAT(result.out, mentions("backtest windows") && mentions("The 50% interval held"));
  CHECK(shell.read("all.csv").starts_with("origin,time,step,target,actual,forecast,lo50,hi50\n"));
  CHECK(shell("tidegate backtest run longer.csv --from 2024-01-10").status == 2);
}

TEST_CASE("a column's name stays text in the report and in CSV") {
  const Shell shell;
  REQUIRE(shell("sed '1s/,y,x,/,=1+1,<script>,/' load.csv | fit - --target '=1+1,<script>' --horizon 2 "
                "--model ridge --out run")
              .status == 0);
  CHECK_THAT(shell.read("run/report.html"), mentions("&lt;script&gt;") && !mentions("<script>"));
  CHECK_THAT(shell.read("run/forecast.csv"), mentions(",'=1+1,") && !mentions(",=1+1"));
}

TEST_CASE("by default fit blends candidates, says which, and saves one model") {
  const Shell shell;
  const auto result = shell("fit load.csv --target y --horizon 4 --epochs 2 --device cpu --out run");
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, mentions("their blend") && mentions("seasonal_naive"));
  CHECK_THAT(result.errors, mentions("On the validation part"));
  CHECK_THAT(shell.read("run/report.html"), mentions("of the blend"));
  CHECK(shell("tidegate predict run load.csv").out == shell.read("run/forecast.csv"));
  CHECK_THAT(shell("tidegate inspect run").out, mentions("member") && mentions("ridge"));

  const std::string again = "fit load.csv --config run/config.yaml --out again --force ";
  CHECK_THAT(shell.read("run/config.yaml"), mentions("lookback: auto"));
  CHECK(shell(again + "&& cmp run/model.safetensors again/model.safetensors").status == 0);
  REQUIRE(shell(again + "--lookback 30").status == 0);
  CHECK(json::parse(shell.read("again/metrics.json")).at("lookback") == 30);
  CHECK(shell("grep -o 'lookback=[0-9]*' again/config.yaml | sort -u").out == "lookback=30\n");

  const std::string blend_of = "fit load.csv --target y --horizon 4 --epochs 2 --set candidates=";
  REQUIRE(shell(blend_of + "mlp,mlp --out networks").status == 0);
  CHECK(shell("fit load.csv --config networks/config.yaml --init networks --out on").status == 0);
  REQUIRE(shell(blend_of + "ridge,structural --out linear").status == 0);
  CHECK_THAT(shell("fit load.csv --init linear").errors, mentions("needs a network"));
}
