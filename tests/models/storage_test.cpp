#include <future>

#include <tidegate/core/support/files.hpp>
#include <tidegate/models/storage/run_folder.hpp>
#include <tidegate/models/storage/safetensors.hpp>
#include <tidegate/tests/models/samples.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>

TEST_CASE("a model file that is cut or altered anywhere is refused") {
  const ScratchFolder folder;
  const std::string bytes = fit_text(load_file(200), "epochs=0 ridge=false hidden=2").model.serialize();
  const auto refused = [&](const std::string& damaged) {
    return refusal([&] { Model::load(folder.write("m", damaged)); });
  };
  CHECK(refused(bytes) == "nothing was refused");
  CHECK_THAT(refused(bytes + " "), mentions("altered"));
  Random random(0);
  for (int trial = 0; trial < 60; ++trial) {
    const size_t at = trial < 10 ? trial : random.integer(0, std::ssize(bytes) - 1);
    std::string altered = bytes;
    altered[at] ^= 1 << random.integer(0, 7);
    CHECK_THAT(refused(altered), mentions("Cannot use"));
    CHECK_THAT(refused(bytes.substr(0, at)), mentions("Cannot use"));
  }
}

TEST_CASE("the safetensors layout is the published one") {
  const std::string header =
      R"({"__metadata__":{"k":"v"},"w":{"data_offsets":[0,8],"dtype":"F32","shape":[1,2]}})";
  const std::string expected =
      std::string("\x58\0\0\0\0\0\0\0", 8) + header + "       " + std::string("\0\0\x80\x3f\0\0\0\xc0", 8);
  CHECK(TensorFile{{{"k", "v"}}, {{"w", constant({1, 2}, {1, -2})}}}.serialize() == expected);
  CHECK(TensorFile::parse(expected).tensors.at("w").values()[1] == -2);
}

TEST_CASE("a write that fails leaves the old files, and nothing else") {
  const ScratchFolder folder;
  folder.write("a", "old");
  std::filesystem::create_directory(folder / "b");
  CHECK_THROWS_WITH(write_files({{folder / "a", "new"}, {folder / "b", "new"}}), mentions("Cannot write"));
  CHECK(read_file(folder / "a") == "old");
  CHECK_FALSE(is_symlink(folder / "a"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 2);
}

TEST_CASE("writers of one folder take turns") {
  const ScratchFolder folder;
  const auto write = [&](const std::string& text) {
    for (int round = 0; round < 20; ++round) {
      write_files({{folder / "a", text}, {folder / "b", text}});
      write_file(folder / "alone", text);
    }
  };
  auto other = std::async(std::launch::async, write, "theirs");
  write("mine");
  other.get();
  CHECK(read_file(folder / "a") == read_file(folder / "b"));
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 3);
}

TEST_CASE("a run never replaces files unasked") {
  const ScratchFolder folder;
  CHECK_NOTHROW(check_run_folder(folder / "new/deeper", false));
  const auto mine = folder.write("config.yaml", "mine");
  CHECK_THAT(refusal([&] { check_run_folder(folder / "", false); }), mentions("--force"));
  CHECK_NOTHROW(check_run_folder(folder / "", true));
  CHECK_THAT(refusal([&] { check_run_folder(mine / "run", true); }), mentions("not a folder"));
}

TEST_CASE("a column's name stays text in a spreadsheet") {
  const Forecast forecast{true, {}, {{"@s", "=1+1", {"1"}, {}, {-2}}, {"s", "a \"b\", c", {"1"}, {}, {3}}}};
  CHECK(forecast.to_csv() == "series,time,target,forecast\n'@s,1,'=1+1,-2\ns,1,\"a \"\"b\"\", c\",3\n");
}
