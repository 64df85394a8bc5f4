#pragma once

// Every call, as launches in the graph that is being recorded. Each stands beside its kernels, in a .cu file.

#include <tidegate/kernels/cuda/recorder.hpp>

namespace tidegate::kernels::cuda {

/// Throws unless the module holds code that this card can run.
void require_kernels_for_card();

void record(Recorder& graph, const Fill& call);
void record(Recorder& graph, const Copy& call);
void record(Recorder& graph, const GatherWindows& call);
void record(Recorder& graph, const Unary& call);
void record(Recorder& graph, const UnaryBackward& call);
void record(Recorder& graph, const Binary& call);
void record(Recorder& graph, const Dropout& call);
void record(Recorder& graph, const Reduce& call);
void record(Recorder& graph, const MatMul& call);

void record(Recorder& graph, const GruPack& call);
void record(Recorder& graph, const GruForward& call);
void record(Recorder& graph, const GruBackward& call);
Workspace workspace(const CudaOptions& options, const GruPack& call);
Workspace workspace(const CudaOptions& options, const GruForward& call);
Workspace workspace(const CudaOptions& options, const GruBackward& call);

void record(Recorder& graph, const Softmax& call);
void record(Recorder& graph, const SoftmaxBackward& call);
void record(Recorder& graph, const LayerNormForward& call);
void record(Recorder& graph, const LayerNormBackward& call);
void record(Recorder& graph, const EmbeddingForward& call);
void record(Recorder& graph, const EmbeddingBackward& call);
Workspace workspace(const CudaOptions& options, const LayerNormForward& call);

void record(Recorder& graph, const AdditiveForward& call);
void record(Recorder& graph, const AdditiveBackward& call);
Workspace workspace(const CudaOptions& options, const AdditiveBackward& call);

void record(Recorder& graph, const AttentionForward& call);
void record(Recorder& graph, const AttentionBackward& call);
void record(Recorder& graph, const AttentionWeights& call);
Workspace workspace(const CudaOptions& options, const AttentionForward& call);
Workspace workspace(const CudaOptions& options, const AttentionBackward& call);
Workspace workspace(const CudaOptions& options, const AttentionWeights& call);

void record(Recorder& graph, const SumGradients& call);
void record(Recorder& graph, const Update& call);
void record(Recorder& graph, const EndStep& call);

}  // namespace tidegate::kernels::cuda
