// window -> BiGRU -> states ------------------+
//              |                              v
//              +-> first state -> for each step: attention -> GRU on [context, known future] -> linear

#include <tidegate/models/zoo/parts.hpp>

namespace tidegate {

Network make_seq2seq(Parameters& parameters, const ModelSettings& model, const NetworkSize& size) {
  const WindowReader read(parameters, model, size);
  const Gru encoder(parameters, "encoder", recurrent_options(model, read.width(), true));
  const Linear bridge(parameters, "bridge", encoder.width(), model.hidden);
  const AdditiveAttention attend(parameters, "attention", encoder.width(), model.hidden, model.hidden);
  const Gru decoder(parameters, "decoder", {encoder.width() + size.future_columns, model.hidden});
  const Linear head(parameters, "head", model.hidden + encoder.width(), size.targets * size.outputs);

  return {{head}, [=](const NetworkInput& input) -> NetworkOutput {
            const GruOutput encoded = encoder(read(input));
            const Tensor keys = attend.key(encoded.states);
            Tensor state = bridge(encoded.last, Activation::tanh);
            std::vector<Tensor> decoded, attention;
            for (Index step = 0; step < size.horizon; ++step) {
              const auto [context, weights] = attend(encoded.states, keys, state);
              const Tensor x =
                  input.future ? concatenate({context, select(input.future, 1, step)}, 1) : context;
              state = decoder(as_one_step(x), {state}).last;
              decoded.push_back(as_one_step(concatenate({state, context}, 1)));
              attention.push_back(as_one_step(weights));
            }
            return {head(dropout(concatenate(decoded, 1), model.dropout)), concatenate(attention, 1),
                    model.segment};
          }};
}

}  // namespace tidegate
