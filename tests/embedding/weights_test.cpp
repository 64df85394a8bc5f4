#include <tidegate/models/storage/safetensors.hpp>
#include <tidegate/tests/support/catch.hpp>
#include <tidegate/tests/support/scratch_folder.hpp>
#include <tidegate/tidegate.hpp>

#include <tidegate/core/support/files.hpp>

using namespace tidegate;

namespace {

const std::filesystem::path& folder() {
  static const std::filesystem::path path = TIDEGATE_SOURCE_DIR "/tests/embedding";
  return path;
}

Tensor stored(const std::string& name) {
  return TensorFile::parse(read_file(folder() / "expected.safetensors")).tensors.at(name);
}

void check_close(const Tensor& actual, const Tensor& expected) {
  REQUIRE(actual.shape() == expected.shape());
  for (Index i = 0; i < actual.count(); ++i)
    CHECK(actual.values()[i] == Approx(expected.values()[i]).margin(2e-6));
}

}  // namespace

TEST_CASE("layers with weights that PyTorch trained give its outputs") {
  Parameters of_bigru(0), of_net(0);
  const Gru bigru(of_bigru, "encoder", {.inputs = 3, .hidden = 5, .layers = 2, .bidirectional = true});
  load_weights(of_bigru, folder() / "gru.safetensors", "encoder");
  check_close(bigru(stored("x")).states, stored("states"));

  const Gru gru(of_net, "gru", {.inputs = 3, .hidden = 4});
  const Linear head(of_net, "head", 4, 1);
  load_weights(of_net, folder() / "net.safetensors");
  check_close(head(gru(stored("x")).last), stored("forecast"));

  const testing::ScratchFolder scratch;
  save_weights(of_net, scratch / "again.safetensors");
  const auto again = TensorFile::parse(read_file(scratch / "again.safetensors")).tensors;
  const auto original = TensorFile::parse(read_file(folder() / "net.safetensors")).tensors;
  REQUIRE(again.size() == original.size());
  for (const auto& [name, tensor] : original) check_close(again.at(name), tensor);
}

TEST_CASE("weights of another network are refused, and change nothing") {
  const auto refuses = [](GruOptions options, const std::string& layer, const std::string& words) {
    Parameters parameters(0);
    const Gru gru(parameters, "gru", options);
    const float first = parameters.at("gru.weight_ih_l0").values()[0];
    CHECK_THROWS_WITH(load_weights(parameters, folder() / "gru.safetensors", layer), mentions(words));
    CHECK(parameters.at("gru.weight_ih_l0").values()[0] == first);
  };
  refuses({3, 5, 1, true}, "gru", "no parameter is named 'gru.bias_hh_l1'");
  refuses({3, 5, 3, true}, "gru", "it lacks 'weight_ih_l2'");
  refuses({4, 5, 2, true}, "gru", "'weight_ih_l0' is [15, 3], not [15, 4]");
  refuses({3, 5, 2, true}, "", "it lacks 'gru.weight_ih_l0', but has 'bias_hh_l0'");
}
