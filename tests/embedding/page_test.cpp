#include <cmath>
#include <numbers>

#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>
#include <tidegate/tidegate.hpp>

using namespace tidegate;
namespace fs = std::filesystem;

namespace {

struct InScratchFolder {
  InScratchFolder() { fs::current_path(folder / ""); }
  ~InScratchFolder() {
    std::error_code ignored;
    fs::current_path(before, ignored);
  }

  fs::path before = fs::current_path();
  testing::ScratchFolder folder;
};

}  // namespace

TEST_CASE_METHOD(InScratchFolder, "the examples in the library's manual do what it says") {
  fs::copy(TIDEGATE_SOURCE_DIR "/tests/embedding/gru.safetensors", ".");

#include <library_page.inc>

  CHECK(next == Approx(100).margin(1));
  CHECK(at_most >= next);
  CHECK(stream.columns() == std::vector<std::string>{"load", "shift"});
  CHECK(ahead.values == predict(Model::load("load-run"), table).traces[0].forecast);
  CHECK(slope == Approx(1 - std::pow(std::tanh(-1.5), 2)));
  CHECK(step.take_progress().loss > 0);
}
