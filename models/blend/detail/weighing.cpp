#include <tidegate/models/blend/detail/weighing.hpp>

#include <algorithm>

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

/// How many validation windows tell anything new: those that do not overlap. A long table's series move
/// together, so they count as the root of their number.
double independent_windows(const Trained& candidate, const Dataset& data) {
  return std::ssize(candidate.windows.validation) / (data.horizon * std::sqrt(data.series.size()));
}

const std::string& model_of(const Candidate& candidate) {
  return candidate.trained.model.settings().model.name;
}

/// What a candidate weighs before validation.
double prior_weight(const Candidate& candidate, const std::vector<Candidate>& all, double windows) {
  // Ridge picks its recipe on the validation part, which flatters it.
  if (model_of(candidate) != kStructuralModel) return model_of(candidate) == "ridge" ? 0.5 : 1;
  // Structural models share one weight by their likelihoods. They need the fewest rows, so it grows as the
  // file gets shorter.
  double rivals = 0;
  for (const Candidate& other : all) {
    if (model_of(other) == kStructuralModel)
      rivals += std::exp(other.trained.log_likelihood - candidate.trained.log_likelihood);
  }
  return (1 + 30 / (windows * windows)) / rivals;
}

/// Weights fitted to one validation part would follow its luck. These only fall with a candidate's own error,
/// the more steeply the more windows there are.
void choose_weights(std::vector<Candidate>& candidates, double windows) {
  const double best =
      std::ranges::min_element(candidates, {}, &Candidate::validation_error)->validation_error;
  double total = 0;
  for (Candidate& candidate : candidates) {
    const double error = candidate.validation_error;
    const bool is_too_long = candidate.trained.model.settings().lookback > kLongLookback;
    const double merit = error == best ? 1 : is_too_long ? 0 : std::pow(best / error, 3 * std::sqrt(windows));
    total += candidate.weight = std::max(1e-9, prior_weight(candidate, candidates, windows)) * merit;
  }
  for (Candidate& candidate : candidates) candidate.weight /= total;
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
  for (size_t i = 0; i < candidates.size(); ++i) {
    Shares alone(candidates.size());
    alone[i] = 1;
    candidates[i].validation_error = error(alone);
  }
  if (choose) {
    const double windows = independent_windows(candidates[0].trained, *tables.data),
                 trust = windows * windows / (windows * windows + 25);
    choose_weights(candidates, windows);
    // Where the truth is linear or repeats itself, every other member only adds noise.
    for (const char* name : {"seasonal_naive", "ridge"})
      Leaning{-0.03, 0, trust}.apply(name, candidates, error);
    // A small gain over repeating the last value is mostly luck, or a passing regime.
    Leaning{0, 0.1, trust}.apply("naive", candidates, error);
    drop_slight_members(candidates);
  }
  return error(weights_of(candidates));
}

}  // namespace tidegate
