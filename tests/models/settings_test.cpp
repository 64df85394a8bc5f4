#include <tidegate/models/settings/declarations.hpp>
#include <tidegate/tests/models/samples.hpp>

TEST_CASE("a setting answers to its key, its last part and its flag, and no two share a name") {
  Settings settings;
  for (const Setting& setting : declare(settings)) {
    for (const std::string& name :
         {setting.key, setting.key.substr(setting.key.find('.') + 1), setting.flag}) {
      if (!name.empty()) CHECK(find_setting(settings, name).key == setting.key);
    }
  }
}

TEST_CASE("a preset comes first wherever it is named, and later values win") {
  const Settings settings = make_settings(
      {{"hidden", {"5"}}, {"preset", {"PSO_BiGRU"}}, {"Batch-Size", {"7"}}, {"model.hidden", {"6"}}});
  CHECK(settings.model.hidden == 6);
  CHECK(settings.train.batch_size == 7);
  CHECK(settings.train.learning_rate == 7.4e-4);
  CHECK(settings.train.loss == "huber");
  CHECK_FALSE(settings.model.ridge);
}

TEST_CASE("YAML may be nested, dotted or flat, and any column name survives it") {
  Settings settings = make_settings(parse_yaml_settings(
      "model: gru\ntrain:\n  epochs: 3\n  cosine: yes\nmodel.layers: 2\nsplit: [0.5, 0.3, 0.2]\nhorizon: 1\n",
      "file"));
  CHECK(settings.model.name == "gru");
  CHECK(settings.train.epochs == 3);
  CHECK(settings.train.cosine);
  CHECK(settings.model.layers == 2);
  CHECK(settings.data.split == std::vector{0.5, 0.3, 0.2});

  settings.data.targets = {"null", "~",   "a, b",       "x: [1]", " lead", "#",
                           "功率", "1e3", "two\nlines", "\"'",    "*a",    "?"};
  const Settings again = make_settings(parse_yaml_settings(to_yaml(settings), "file"));
  CHECK(again.data.targets == settings.data.targets);
  CHECK(to_yaml(again) == to_yaml(settings));
}

TEST_CASE("bad settings are refused by name, with the nearest") {
  const auto refused = [](const std::string& words) { return refusal([&] { quick_settings(words); }); };
  CHECK_THAT(refused("model.hiden=3"), mentions("'model.hidden'"));
  CHECK_THAT(refused("train.dropout=0.1"), mentions("dropout'?"));
  CHECK_THAT(refused("model=bigur"), mentions("Did you mean 'bigru'"));
  CHECK_THAT(refused("hidden"), mentions("key=value"));
  for (const char* value : {"0", "-1", "1.5", "nan", "1e99", "8x", ""}) {
    CHECK_THAT(refused(std::string("hidden=") + value),
               mentions("model.hidden") && mentions("from 1 to 4096"));
  }
  for (const char* yaml : {"a: [1", "just text", "a: &a\n  b: *a", "target: [[a]]"}) {
    CHECK_THAT(refusal([&] { parse_yaml_settings(yaml, "my.yaml"); }), mentions("my.yaml, line"));
  }
  Settings direct = quick_settings();
  direct.train.batch_size = 0;
  CHECK_THAT(refusal([&] { validate(direct); }), mentions("train.batch_size"));
}
