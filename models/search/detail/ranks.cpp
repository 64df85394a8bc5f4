// Both ends of the talk between a cluster's leader and its other ranks.

#include <tidegate/models/search/detail/ranks.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include <tidegate/core/support/error.hpp>
#include <tidegate/models/search/detail/workers.hpp>

namespace tidegate {
namespace {

using tuning::kPollInterval;
using tuning::Letter;

constexpr int kLeader = 0;

Cluster::Message wait_for_message(Cluster& cluster) {
  for (;; std::this_thread::sleep_for(kPollInterval)) {
    if (std::optional<Cluster::Message> message = cluster.receive()) return *message;
  }
}

/// Throws the error that the message tells of, if it does.
Letter open_letter(const Cluster::Message& message) {
  if (message.text.empty())
    throw std::runtime_error(fmt::format("Rank {} has left the search.", message.from));
  Letter letter = tuning::decode(message.text);
  const std::string error = fmt::format("Rank {}: {}", message.from, letter.text);
  if (letter.kind == Letter::Kind::input_error) throw InputError(error);
  if (letter.kind == Letter::Kind::other_error) throw std::runtime_error(error);
  return letter;
}

void serve(const Letter& start, const std::filesystem::path& data, Cluster& cluster) {
  const Settings settings = make_settings(parse_yaml_settings(start.text, "The leader's settings"));
  const Table table = read_table(data, settings.read);
  const tuning::TrialRunner runner(table, settings, start.seeds, start.subset);
  tuning::Workers workers(runner, start.workers != kAuto
                                      ? start.workers
                                      : runner.default_workers(start.particles, cluster.ranks_here()));
  cluster.send(kLeader,
               encode(Letter{.kind = Letter::Kind::ready,
                             .workers = workers.count(),
                             .identity = tuning::data_identity(table, runner.tables().data->schema)}));
  for (;;) {
    while (const std::optional<Cluster::Message> message = cluster.receive()) {
      if (message->text.empty()) return;
      workers.start(tuning::decode(message->text).job);
    }
    if (const std::optional<Trial> trial = workers.take(kPollInterval))
      cluster.send(kLeader, encode(Letter{.kind = Letter::Kind::trial, .job = {*trial}}));
  }
}

}  // namespace

void serve_trials(const std::filesystem::path& data, Cluster& cluster) {
  try {
    if (const std::string first = wait_for_message(cluster).text; !first.empty())
      serve(tuning::decode(first), data, cluster);
  } catch (const InputError& error) {
    cluster.send(kLeader, encode(Letter{Letter::Kind::input_error, error.what()}));
  } catch (const std::exception& error) {
    cluster.send(kLeader, encode(Letter{Letter::Kind::other_error, error.what()}));
  }
  cluster.leave();
}

namespace tuning {

Ranks::Ranks(const SearchOptions& options, const Settings& settings, const Identity& data)
    : cluster_(options.cluster) {
  if (cluster_ == nullptr) return;
  const std::string start = encode({Letter::Kind::start, to_yaml(settings), options.workers,
                                    options.particles, options.seeds, options.subset});
  for (int rank = 1; rank < cluster_->size(); ++rank) cluster_->send(rank, start);
  for (int ready = 1; ready < cluster_->size(); ++ready) {
    const Cluster::Message message = wait_for_message(*cluster_);
    const Letter letter = open_letter(message);
    if (const std::string difference = first_difference(letter.identity, data); !difference.empty()) {
      throw InputError(
          fmt::format("Rank {} reads other data than rank 0: {}. Give every machine the same file.",
                      message.from, difference));
    }
    idle_.insert(idle_.end(), letter.workers, message.from);
    workers_ += letter.workers;
  }
}

Ranks::~Ranks() {
  if (cluster_ != nullptr) cluster_->leave();
}

void Ranks::start(const Job& job) {
  // The rank with the most room, so that each trial has cores to borrow.
  const auto rank =
      std::ranges::max_element(idle_, {}, [&](int one) { return std::ranges::count(idle_, one); });
  cluster_->send(*rank, encode({.kind = Letter::Kind::job, .job = job}));
  idle_.erase(rank);
}

std::optional<Trial> Ranks::take() {
  const std::optional<Cluster::Message> message = cluster_ != nullptr ? cluster_->receive() : std::nullopt;
  if (!message) return std::nullopt;
  idle_.push_back(message->from);
  return open_letter(*message).job.trial;
}

}  // namespace tuning
}  // namespace tidegate
