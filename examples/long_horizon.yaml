# The long-horizon protocol on ETTh1, whose papers report metrics.json's test.scaled_mse:
#
#   tidegate fit ETTh1.csv --config examples/long_horizon.yaml --horizon 96

data:
  target: all
  split: [8640, 2880, 2880]
model:
  name: auto
  ridge: false
  candidates:
    - segment_gru:lookback=720:hidden=512:segment=48:dropout=0.5:learning_rate=0.001
    - segment_gru:lookback=720:hidden=256:segment=24:dropout=0.5:learning_rate=0.001
    - cycle_linear:lookback=720:anchor=mean
    - cycle_linear:lookback=336:anchor=mean
    - gated_mlp:lookback=720:anchor=mean
    - gated_mlp:lookback=336:anchor=mean
    - gated_mlp:lookback=336:anchor=last
    - ridge:lookback=336
train:
  # Each window holds seven series.
  batch_size: 16
  epoch_windows: 1600
  validation_windows: 400
  patience: 3
  monitor: mse
  # As in the papers, the validation part is never trained on.
  retrain: false
