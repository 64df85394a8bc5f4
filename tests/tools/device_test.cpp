#include <tidegate/tests/tools/shell.hpp>

namespace {

/// A shell whose tidegate has a pretended GPU.
struct GpuShell : Shell {
  GpuShell() {
    std::filesystem::create_directory(folder / "bin");
    for (const std::filesystem::path file : {TIDEGATE_TOOLS_DIR "/tidegate", TIDEGATE_STAND_IN}) {
      std::filesystem::copy(file, folder / "bin" / file.filename());
    }
  }

  Result fit(const std::string& card, const std::string& flags) const {
    return (*this)(fmt::format(
        "head -n 50 load.csv | TIDEGATE_HARNESS_CARD={} tidegate fit - --target y --horizon 2 --lookback 4 "
        "--model bigru --epochs 1 --set hidden=4 --set ridge=false --out run --force {}",
        card, flags));
  }
};

}  // namespace

TEST_CASE("auto takes a sound GPU, and the model then runs on either device") {
  const GpuShell shell;
  REQUIRE(shell.fit("", "").status == 0);
  CHECK_THAT(shell.read("run/metrics.json"), mentions(R"("device": "cuda")"));
  const auto first_value = [&](const std::string& device) {
    return std::stod(
        shell(fmt::format("tidegate predict run load.csv --device {} | sed -n 2p | cut -d, -f3", device))
            .out);
  };
  CHECK(first_value("cuda") == Approx(first_value("cpu")).epsilon(2e-5));
}

TEST_CASE("auto goes on on the CPU without a GPU, and says so when the GPU is wrong") {
  const GpuShell shell;
  CHECK_THAT(shell.fit("none", "").errors, !mentions("GPU") && !mentions("on cuda"));
  const auto result = shell.fit("faulty", "");
  CHECK(result.status == 0);
  CHECK_THAT(result.errors, mentions("The GPU and the CPU disagree"));
  CHECK_THAT(shell.read("run/metrics.json"), mentions(R"("device": "cpu")"));
}

TEST_CASE("--device cuda says what is missing, and what to lower") {
  const GpuShell shell;
  const auto absent = shell.fit("none", "--device cuda");
  CHECK(absent.status == 2);
  CHECK_THAT(absent.errors, mentions("--device cuda: "));
  const auto full = shell.fit("full", "--device cuda --set hidden=300");
  CHECK(full.status == 1);
  CHECK_THAT(full.errors, mentions("out of memory") && mentions("--batch-size"));
}

TEST_CASE("the tool links no CUDA library") {
  CHECK_THAT(Shell()("ldd $(which tidegate)").out, mentions("libc.so") && !mentions("libcu"));
}
