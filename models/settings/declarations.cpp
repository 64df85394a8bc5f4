#include <tidegate/models/settings/declarations.hpp>

#include <tidegate/models/zoo/zoo.hpp>

namespace tidegate {

std::vector<Setting> declare(Settings& s) {
  using Range = Setting::Range;
  constexpr bool kOrAuto = true;
  constexpr Range kShare{0, 0.95}, kWidth{1, 4096, kOrAuto}, kSteps{1, 1e6, kOrAuto}, kEpochs{0, 1e6},
      kLayers{1, 16};
  ModelSettings& m = s.model;
  TrainSettings& t = s.train;
  std::vector<std::string> presets = preset_names();
  presets.emplace_back("none");

  // clang-format off
  return {
    {"preset", "preset", &s.preset, "A complete, literal recipe, in place of tidegate's own defaults", {}, presets},

    {"data.target", "target", &s.data.targets, "The columns to forecast, or 'all'"},
    {"data.features", "features", &s.data.features, "Past-only inputs, or 'none'; by default every usable column"},
    {"data.categorical", "categorical", &s.data.categorical, "Inputs that are categories"},
    {"data.angles", "angles", &s.data.angles, "Inputs that are directions in degrees"},
    {"data.future", "future", &s.data.future, "Inputs that are known ahead, from last rows with an empty target"},
    {"data.series", "series", &s.data.series, "The columns that tell the series of a long table apart"},
    {"data.limits", "limits", &s.data.limits, "Physical limits, as COLUMN=LOW:HIGH; either side is optional"},
    {"data.split", "split", &s.data.split, "Training, validation and test parts: fractions or row counts", {0, 2e9}},
    {"data.scaler", "", &s.data.scaler, "How numbers are scaled", {}, {"standard", "minmax", "robust"}},
    {"data.calendar", "", &s.data.calendar, "Whether the hour, weekday and time of year are inputs"},
    {"data.timezone", "timezone", &s.data.timezone, "The zone of the calendar, such as Europe/Berlin"},
    {"data.holidays", "holidays", &s.data.holidays, "A file of special dates, or 'none'; by default the yearly ones that look like Sundays"},
    {"data.spikes", "", &s.data.spikes, "Whether spikes in the inputs count as missing"},
    {"data.season", "", &s.season, "The main season, in steps", {1, 1e8, kOrAuto}},
    {"data.time", "time", &s.read.time, "The time columns, or 'none' for row order"},
    {"data.time_format", "time-format", &s.read.time_format, "day-first, month-first, year-first or a strptime pattern"},
    {"data.decimal", "decimal", &s.read.decimal, "'point' or 'comma', where the numbers do not tell"},
    {"data.encoding", "encoding", &s.read.encoding, "The file's text encoding"},
    {"data.sheet", "sheet", &s.read.sheet, "The sheet of a workbook, where several hold data"},
    {"data.missing", "missing", &s.read.missing, "Further values that mean 'missing'; 'none' keeps a seeming sentinel"},

    {"forecast.horizon", "horizon", &s.horizon, "Steps to forecast", {1, 1e4}},
    {"forecast.gap", "gap", &s.gap, "Steps skipped between the origin and the first forecast", {0, 1e4}},
    {"forecast.levels", "levels", &s.levels, "The intervals' levels, in percent", {1, 99.9}},
    {"forecast.lookback", "lookback", &s.lookback, "Steps of history in a window", kSteps},
    {"forecast.strategy", "", &s.strategy, "All steps at once, or a one-step model rolled forward", {},
     {"direct", "recursive"}},
    {"forecast.floor_at_zero", "", &s.floor_at_zero, "Whether a target that has not been negative is kept from it"},

    {"model.name", "model", &m.name, "The architecture, or a blend of the candidates that validate", {}, model_names()},
    {"model.candidates", "", &m.candidates, "auto: the models to try, each with any settings of its own, as in gru:hidden=32"},
    {"model.hidden", "", &m.hidden, "Width of a recurrent state, or of mlp's layers", kWidth},
    {"model.layers", "", &m.layers, "Recurrent layers, or mlp's residual ones", kLayers},
    {"model.dropout", "", &m.dropout, "Dropout between layers and in the head", kShare},
    {"model.recurrent_dropout", "", &m.recurrent_dropout, "Dropout on the state that enters a GRU's products", kShare},
    {"model.readout", "", &m.readout, "How a GRU's states become one summary", {},
     {"final", "last_position", "mean", "attention"}},
    {"model.head", "", &m.head, "One linear layer, a hidden layer before it, or one small network for every step", {},
     {"steps", "linear", "mlp"}},
    {"model.head_width", "", &m.head_width, "Width of the head's hidden layer", kWidth},
    {"model.segment", "", &m.segment, "Steps of the window that the network reads as one", kSteps},
    {"model.attention", "", &m.attention, "attention_gru: how states are scored", {}, {"additive", "dot"}},
    {"model.downsample", "", &m.downsample, "attention_gru: halve the states by a strided convolution"},
    {"model.width", "", &m.width, "transformer_bigru: the encoder's width; cnn_bigru: channels", kWidth},
    {"model.heads", "", &m.heads, "transformer_bigru: attention heads", {1, 64}},
    {"model.encoder_layers", "", &m.encoder_layers, "transformer_bigru: encoder layers", kLayers},
    {"model.conv_layers", "", &m.conv_layers, "cnn_bigru: convolutions", kLayers},
    {"model.kernel", "", &m.kernel, "cnn_bigru: steps that a convolution spans", {1, 99}},
    {"model.anchor", "", &m.anchor, "What a window is relative to; 'mean' takes its spread too", {},
     {"last", "last_and_spread", "mean", "recent_mean", "none"}},
    {"model.transform", "", &m.transform, "The scale on which a model sees a target that is never negative", {},
     {"none", "root", "log"}},
    {"model.ridge", "", &m.ridge, "Whether the network learns only what a ridge regression misses"},

    {"train.loss", "", &t.loss, "'mixed' is 0.7 MAE + 0.3 pinball; the last two also learn the intervals' shape", {},
     {"mae", "mse", "huber", "pinball", "mixed", "quantile", "gaussian"}},
    {"train.huber_delta", "", &t.huber_delta, "Where Huber's loss turns linear, in scaled units", {1e-6, 1e6}},
    {"train.quantile", "", &t.quantile, "The quantile of the pinball loss", {0.001, 0.999}},
    {"train.peak_weight", "", &t.peak_weight, "The loss weighs a label by 1 + this times its scaled value, if positive", {0, 1e3}},
    {"train.balance", "", &t.balance, "Whether the loss stresses what is least noisy: near steps, calm windows and changes"},
    {"train.level_noise", "", &t.level_noise, "The deviation of random offsets to a training window's levels, in scaled units", {0, 10}},
    {"train.optimizer", "", &t.optimizer, "Each as in PyTorch", {}, {"adamw", "adam", "sgd"}},
    {"train.learning_rate", "", &t.learning_rate, "The full learning rate", {1e-12, 1e12}},
    {"train.momentum", "", &t.momentum, "SGD's momentum, or Adam's first beta", {0, 0.999}},
    {"train.weight_decay", "", &t.weight_decay, "Decoupled for AdamW, else added to the gradient", {0, 100}},
    {"train.clip_norm", "", &t.clip_norm, "The largest norm of the whole gradient; 0 for no limit", {0, 1e12}},
    {"train.batch_size", "batch-size", &t.batch_size, "Windows in a step", {1, 65536, kOrAuto}},
    {"train.epochs", "epochs", &t.epochs, "The most epochs", {0, 1e6, kOrAuto}},
    {"train.patience", "", &t.patience, "Epochs without a gain before stopping; 0 for never", {0, 1e6, kOrAuto}},
    {"train.monitor", "", &t.monitor, "The validation error that picks the best epoch", {}, {"loss", "mae", "mse"}},
    {"train.warmup_epochs", "", &t.warmup_epochs, "Epochs over which the rate climbs", kEpochs},
    {"train.cosine", "", &t.cosine, "Whether the rate falls along half a cosine"},
    {"train.plateau_patience", "", &t.plateau_patience, "Epochs without a gain before the rate is cut; 0 for never",
     kEpochs},
    {"train.plateau_factor", "", &t.plateau_factor, "What the rate is multiplied by on a plateau", {0.001, 1}},
    {"train.min_learning_rate", "", &t.min_learning_rate, "The floor of the schedules", {0, 1e12}},
    {"train.stride", "", &t.stride, "Train on every n-th window", {1, 1e6}},
    {"train.epoch_windows", "", &t.epoch_windows, "The most windows drawn for one epoch; 0 for all", {0, 2e9, kOrAuto}},
    {"train.validation_windows", "", &t.validation_windows, "The most windows that judge an epoch; 0 for all",
     {0, 2e9, kOrAuto}},
    {"train.averaging", "", &t.averaging, "The latest share of training over which weights are averaged; 0 for none", {0, 1}},
    {"train.seed", "seed", &t.seed, "Decides first weights, order and dropout", {0, 2147483647}},
    {"train.retrain", "", &t.retrain, "Before scoring, train again on the training and validation parts together"},
    {"train.refit", "refit", &t.refit, "After scoring, train again on all rows and save that"},
    {"train.init", "init", &t.init, "A saved model to go on training"},

    {"compute.device", "device", &s.device, "Where to train", {}, {"auto", "cpu", "cuda"}},
    {"compute.precision", "precision", &s.precision, "bf16 rounds the networks' products, to train faster", {}, {"fp32", "bf16"}},
    {"compute.threads", "threads", &s.threads, "CPU threads", {1, 1024, kOrAuto}},
  };
  // clang-format on
}

}  // namespace tidegate
