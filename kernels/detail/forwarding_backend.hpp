#pragma once

#include <utility>

#include <tidegate/kernels/backend.hpp>

namespace tidegate::kernels {

/// Passes everything on to another back end, so that a wrapper overrides only what it changes.
class ForwardingBackend : public Backend {
 public:
  explicit ForwardingBackend(BackendPtr inner) : inner_(std::move(inner)) {}

  std::string name() const override { return inner_->name(); }
  size_t real_bytes() const override { return inner_->real_bytes(); }
  bool on_host() const override { return inner_->on_host(); }
  int threads() const override { return inner_->threads(); }
  Memory allocate(size_t bytes) const override { return inner_->allocate(bytes); }
  void upload(void* to, const void* from, size_t bytes) const override { inner_->upload(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) const override {
    inner_->download(to, from, bytes);
  }
  Workspace workspace(const Call& call) const override { return inner_->workspace(call); }
  Executable compile(Schedule schedule) const override { return inner_->compile(std::move(schedule)); }

 private:
  BackendPtr inner_;
};

}  // namespace tidegate::kernels
