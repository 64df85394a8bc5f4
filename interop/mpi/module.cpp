// A cluster over MPI. Its default error handler ends every rank, so no status needs checking.

#include <mpi.h>

#include <list>
#include <thread>
#include <utility>

#include <tidegate/interop/mpi/mpi_cluster.hpp>

namespace tidegate {
namespace {

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks_here_);
    MPI_Comm_free(&machine);
  }

  /// MPI may end only when every message has been received.
  ~MpiCluster() override {
    leave();
    while (gone_ < (rank_ == 0 ? size_ - 1 : 1)) {
      if (!receive()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    for (Parcel& parcel : outbox_) MPI_Wait(&parcel.request, MPI_STATUS_IGNORE);
    MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  int ranks_here() const override { return ranks_here_; }

  void send(int to, std::string text) override {
    outbox_.remove_if([](Parcel& parcel) {
      int sent = 0;
      MPI_Test(&parcel.request, &sent, MPI_STATUS_IGNORE);
      return sent != 0;
    });
    Parcel& parcel = outbox_.emplace_back(Parcel{std::move(text)});
    MPI_Isend(parcel.text.data(), static_cast<int>(parcel.text.size()), MPI_CHAR, to, 0, MPI_COMM_WORLD,
              &parcel.request);
  }

  std::optional<Message> receive() override {
    int waiting = 0, bytes = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    MPI_Get_count(&status, MPI_CHAR, &bytes);
    Message message{status.MPI_SOURCE, std::string(bytes, '\0')};
    MPI_Recv(message.text.data(), bytes, MPI_CHAR, message.from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (bytes == 0) ++gone_;
    return message;
  }

  void leave() override {
    if (std::exchange(has_left_, true)) return;
    if (rank_ > 0) return send(0, "");
    for (int other = 1; other < size_; ++other) send(other, "");
  }

 private:
  /// MPI reads the text until the request is done.
  struct Parcel {
    std::string text;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  int rank_ = 0, size_ = 1, ranks_here_ = 1, gone_ = 0;
  bool has_left_ = false;
  std::list<Parcel> outbox_;
};

}  // namespace
}  // namespace tidegate

tidegate::Cluster* tidegate_open_mpi_v1() { return new tidegate::MpiCluster; }
