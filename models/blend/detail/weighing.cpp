#include <tidegate/models/blend/detail/weighing.hpp>

#include <algorithm>
#include <numeric>

namespace tidegate {
namespace {

using Shares = std::vector<float>;

/// More labels than these hardly change the weights.
constexpr size_t kMostLabels = 400'000, kFewestWindows = 200;
/// A member that needs more history than this makes every forecast need it, so it has to be the best.
constexpr int kLongLookback = 1024;

/// [candidates, labels]: each forecast less its label, in training deviations.
Tensor validation_errors(const std::vector<Candidate>& candidates, const Tables& tables,
                         const kernels::BackendPtr& cpu) {
  const Dataset& data = *tables.data;
  const size_t targets = data.schema.target_count();
  const std::vector<int32_t> origins =
      sample_origins(candidates[0].trained.windows.validation,
                     std::max(kFewestWindows, kMostLabels / (data.horizon * targets)));
  std::vector<float> errors;
  for (const Candidate& candidate : candidates) {
    forecast_windows(candidate.trained.model, tables, origins, cpu, [&](const WindowForecast& window) {
      for (size_t cell = 0; cell < window.values.size(); ++cell) {
        if (std::isnan(window.actual[cell])) continue;
        errors.push_back(static_cast<float>((window.values[cell] - window.actual[cell]) /
                                            window.series->targets[cell % targets].deviation));
      }
    });
  }
  const Shape shape{std::ssize(candidates), std::ssize(errors) / std::ssize(candidates)};
  return constant(shape, std::move(errors));
}

/// The monitored error of any weighted mean of the candidates.
class BlendError {
 public:
  BlendError(const Tensor& errors, const TrainSettings& train, const kernels::BackendPtr& cpu)
      : shares_(placeholder({errors.size(0), 1})),
        error_(
            point_loss(monitored(train), train, sum(shares_ * errors, 0), full({errors.size(1)}, 0)).mean()),
        program_(place({}, cpu), {.outputs = {error_}, .sliced = false}) {}

  double operator()(const Shares& shares) {
    program_.write(shares_, shares);
    program_.run();
    return program_.values(error_)[0];
  }

 private:
  Tensor shares_, error_;
  Program program_;
};

Shares normalised(Shares counts) {
  const float total = std::reduce(counts.begin(), counts.end());
  for (float& count : counts) count /= total;
  return counts;
}

Shares with_one_more(Shares counts, size_t candidate) {
  ++counts[candidate];
  return counts;
}

/// Adds whichever candidate helps most, ten times over (Caruana et al. 2004).
Shares greedy_shares(BlendError& error, const std::vector<size_t>& allowed, size_t candidates) {
  constexpr int kRounds = 10;
  Shares counts(candidates);
  for (int round = 0; round < kRounds; ++round) {
    std::pair<double, size_t> best{INFINITY, allowed[0]};
    for (const size_t i : allowed) best = std::min(best, {error(normalised(with_one_more(counts, i))), i});
    ++counts[best.second];
  }
  return normalised(counts);
}

/// Weights fitted to one validation part follow its luck. So half of the blend is shared equally among the
/// candidates that validation cannot tell from the best, and more than half where that part is short.
void choose_weights(std::vector<Candidate>& candidates, BlendError& error, double windows_apart) {
  const double best =
      std::ranges::min_element(candidates, {}, &Candidate::validation_error)->validation_error;
  const double margin = 1.03 * std::exp(1 / std::sqrt(windows_apart)),
               trust = 0.5 * windows_apart / (windows_apart + 5);
  std::vector<size_t> allowed;
  Shares close(candidates.size());
  for (size_t i = 0; i < candidates.size(); ++i) {
    const double own = candidates[i].validation_error;
    if (own > best && candidates[i].trained.model.settings().lookback > kLongLookback) continue;
    allowed.push_back(i);
    close[i] = own <= margin * best ? 1 : 0;
  }
  const Shares fitted = greedy_shares(error, allowed, candidates.size()), equal = normalised(close);
  for (size_t i = 0; i < candidates.size(); ++i)
    candidates[i].weight = trust * fitted[i] + (1 - trust) * equal[i];
}

Shares weights_of(const std::vector<Candidate>& candidates) {
  Shares weights(candidates.size());
  std::ranges::transform(candidates, weights.begin(), &Candidate::weight);
  return weights;
}

/// Hands a baseline that share of the blend by which the blend's gain over it falls short of `enough`: all of
/// it at `none`, if validation is wholly trusted.
struct Leaning {
  double none, enough, trust;

  void apply(const std::string& name, std::vector<Candidate>& candidates, BlendError& error) const {
    const auto baseline = std::ranges::find(candidates, name, &Candidate::name);
    if (baseline == candidates.end()) return;
    const double own = baseline->validation_error,
                 gain = own > 0 ? 1 - error(weights_of(candidates)) / own : none;
    const double share = trust * std::clamp((enough - gain) / (enough - none), 0.0, 1.0);
    for (Candidate& candidate : candidates) candidate.weight *= 1 - share;
    baseline->weight += share;
  }
};

/// They would cost every forecast their time, and change next to nothing.
void drop_slight_members(std::vector<Candidate>& candidates) {
  const double slight = std::min(0.02, 0.5 / static_cast<double>(candidates.size()));
  double total = 0;
  for (Candidate& candidate : candidates) total += candidate.weight *= candidate.weight < slight ? 0 : 1;
  for (Candidate& candidate : candidates) candidate.weight /= total;
}

}  // namespace

double weigh(std::vector<Candidate>& candidates, const Settings& settings, const Tables& tables,
             bool choose) {
  const kernels::BackendPtr cpu = cpu_backend(settings);
  BlendError error(validation_errors(candidates, tables, cpu), settings.train,
                   kernels::cpu_backend(cpu->name(), 1));
  for (size_t i = 0; i < candidates.size(); ++i)
    candidates[i].validation_error = error(with_one_more(Shares(candidates.size()), i));
  if (choose) {
    const double apart = 1.0 * std::ssize(candidates[0].trained.windows.validation) / settings.horizon;
    choose_weights(candidates, error, apart);
    // Where the truth is linear or repeats itself, every other member only adds noise.
    for (const char* name : {"seasonal_naive", "ridge"})
      Leaning{-0.02, 0, apart * apart / (apart * apart + 25)}.apply(name, candidates, error);
    // A small gain over repeating the last value is mostly luck, or a passing regime.
    Leaning{0, 0.1, 1}.apply("naive", candidates, error);
    drop_slight_members(candidates);
  }
  return error(weights_of(candidates));
}

}  // namespace tidegate
