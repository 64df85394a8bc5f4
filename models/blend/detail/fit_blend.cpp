#include <tidegate/models/blend/detail/fit_blend.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <tidegate/core/support/error.hpp>
#include <tidegate/core/support/stopwatch.hpp>
#include <tidegate/models/blend/detail/side_by_side.hpp>
#include <tidegate/models/blend/detail/weighing.hpp>
#include <tidegate/models/continuation.hpp>
#include <tidegate/models/detail/fit_stages.hpp>
#include <tidegate/models/ridge/fit_ridge.hpp>
#include <tidegate/models/settings/defaults.hpp>
#include <tidegate/models/settings/variants.hpp>

namespace tidegate {
namespace {

using End = TrainingLog::End;

/// Each candidate has a seed of its own and one thread, so that no result depends on the number of cores.
Settings candidate_settings(const std::string& name, size_t number, Settings base) {
  base.train.seed = seed_after(base.train.seed, number);
  base.threads = 1;
  Settings settings = parse_variant(name, base).settings;
  if (settings.model.name == kAutoModel) throw InputError("model.candidates cannot hold auto itself.");
  return settings;
}

std::vector<Candidate> fresh_candidates(const Settings& settings, const Tables& tables,
                                        std::shared_ptr<const Baselines>& baselines) {
  const std::vector<std::string>& names = settings.model.candidates;
  std::vector<Candidate> candidates;
  for (size_t i = 0; i < names.size(); ++i) {
    const Settings own = candidate_settings(names[i], i, settings);
    if (names[i] != own.model.name || !is_baseline(own.model.name)) {
      candidates.push_back({names[i], set_up(own, tables), 1});
      continue;
    }
    // By its bare name, a baseline is the very one that the model is scored beside.
    if (!baselines) baselines = std::make_shared<Baselines>(settings, tables, cpu_backend(settings));
    candidates.push_back({names[i], set_up(baselines->model(names[i]), *tables.data), 1});
  }
  return candidates;
}

std::vector<Candidate> continued_candidates(const Settings& settings, const Dataset& data,
                                            const Model& start) {
  std::vector<Candidate> candidates;
  for (const auto& [name, weight, model] : start.members()) {
    Settings own = model.settings();
    own.train = candidate_settings(name, candidates.size(), settings).train;
    own.device = settings.device;
    candidates.push_back({name, set_up(Model(resolve_settings(own, data), model.schema()), data), weight});
  }
  return candidates;
}

Model blend_of(const Settings& settings, const std::vector<Candidate>& candidates) {
  std::vector<Member> members;
  for (const Candidate& candidate : candidates) {
    if (candidate.weight > 0) members.push_back({candidate.name, candidate.weight, candidate.trained.model});
  }
  return {settings, std::move(members)};
}

/// A blend with other members, and all else as before.
Model with_members(const Model& blend, const std::vector<Candidate>& candidates) {
  Model model = blend_of(blend.settings(), candidates);
  model.trained_until = blend.trained_until;
  model.calibration = blend.calibration;
  return model;
}

/// Small networks leave most of a GPU idle, so they run side by side there too.
int workers_for(const Trained& blend) { return cpu_backend(blend.model.settings())->threads(); }

/// The curves of the network that weighs most, with the steps of them all.
TrainingLog joint_log(const std::vector<Candidate>& candidates) {
  const auto rank = [](const Candidate& candidate) {
    return std::pair(candidate.is_network(), candidate.weight);
  };
  TrainingLog log = std::ranges::max_element(candidates, {}, rank)->trained.training;
  log.steps = 0;
  log.step_seconds = 0;
  for (const Candidate& candidate : candidates) {
    const TrainingLog& own = candidate.trained.training;
    log.steps += own.steps;
    log.step_seconds += own.step_seconds;
    if (own.end == End::stopped || (own.end == End::diverged && log.end != End::stopped)) log.end = own.end;
  }
  return log;
}

}  // namespace

Trained fit_blend(const Settings& settings, const Tables& tables, const FitObserver& observer,
                  const Model* start, std::shared_ptr<const Baselines> baselines) {
  const Dataset& data = *tables.data;
  checked_windows(data, settings.lookback != kAuto ? settings.lookback : 1);
  const Settings resolved = resolve_settings(settings, data);
  std::vector<Candidate> candidates = start != nullptr ? continued_candidates(resolved, data, *start)
                                                       : fresh_candidates(resolved, tables, baselines);
  Trained blend = candidates[0].trained;
  blend.baselines = std::move(baselines);
  blend.model = blend_of(resolved, candidates);
  blend.model.trained_until = candidates[0].trained.model.trained_until;
  if (start != nullptr) take_over(*start, data, blend);
  std::vector<kernels::BackendPtr> devices;
  for (const Candidate& candidate : candidates) {
    const Trained& own = candidate.trained;
    devices.push_back(candidate.is_network()
                          ? training_backend(own.model, tables, own.windows.train, blend.notes)
                          : nullptr);
    if (devices.back() && !devices.back()->on_host()) blend.kernels = devices.back()->name();
  }

  if (observer.before_training) observer.before_training(blend);
  const Stopwatch stopwatch;
  side_by_side(candidates.size(), workers_for(blend), observer,
               [&](size_t i, const TrainingObserver& stopper) {
                 if (!devices[i]) return;
                 Trained& own = candidates[i].trained;
                 if (start == nullptr)
                   fit_ridge(own.model, tables, own.windows, cpu_backend(own.model.settings()));
                 own.training = train(own.model, tables, own.windows, devices[i], stopper);
               });
  blend.blend_error = weigh(candidates, resolved, tables, start == nullptr);
  blend.model = with_members(blend.model, candidates);
  blend.training = joint_log(candidates);
  blend.training.seconds = stopwatch.seconds();
  blend.candidates = std::move(candidates);
  return blend;
}

std::string describe_choice(const Trained& blend) {
  const std::vector<Candidate>& all = blend.candidates;
  const Candidate& best = *std::ranges::min_element(all, {}, &Candidate::validation_error);
  const size_t members = blend.model.members().size();
  const Candidate& heaviest = *std::ranges::max_element(all, {}, &Candidate::weight);
  std::string text = members == 1 ? "auto chose " + heaviest.name : fmt::format("auto blends {}", members);
  text += fmt::format(" of {} candidates. On the validation part, {} did best, and ", all.size(), best.name);
  if (&best == &heaviest) {
    text += members == 1 ? "no other came near it." : "the others weigh by how near they came.";
  } else if (heaviest.trained.model.structural()) {
    text += "a structural model weighs most, since validation is too short to overturn it.";
  } else {
    text += heaviest.name + " so nearly as well that it weighs most.";
  }
  if (std::ranges::none_of(all, &Candidate::is_network))
    text += fmt::format(" No network was tried: by default that takes {} training windows.",
                        kFewestWindowsForNetworks);
  return text;
}

std::optional<Model> train_members_again(Trained& blend, const Tables& tables, Through through,
                                         const TrainingObserver& observer, const Model* start) {
  std::vector<Candidate> members = blend.candidates;
  std::erase_if(members, [](const Candidate& candidate) { return candidate.weight == 0; });
  std::vector<std::optional<Model>> models(members.size());
  // What networks learn by heart differs, and partly cancels in their mean, so they may go past their best
  // epoch.
  const int extra_epochs = std::ranges::count_if(members, &Candidate::is_network) > 1 ? 2 : 0;
  // From the last, which are the baselines: ridge takes longest, and should not be left to run alone.
  side_by_side(
      members.size(), workers_for(blend), observer, [&](size_t job, const TrainingObserver& stopper) {
        const size_t i = members.size() - 1 - job;
        models[i] = train_again(members[i].trained, tables, through, stopper,
                                start != nullptr ? &start->members()[i].model : nullptr, extra_epochs);
      });
  for (size_t i = 0; i < members.size(); ++i) {
    std::optional<Model>& model = models[i];
    if (!model) return std::nullopt;
    members[i].trained.model = std::move(*model);
  }
  return with_members(blend.model, members);
}

}  // namespace tidegate
