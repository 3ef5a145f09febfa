// The objectives that run on the device. Margins, gradients and hessians are [output][row].
#pragma once

#include "layout.cuh"

constexpr double ROUNDER = 0x1.8p52;
constexpr float LEAST_HESSIAN = 1e-16f;

// Unlike fmaxf, Java's Math.max keeps a NaN, and a NaN must come to fail the job.
DEVICE float largerOrNan(float a, float b) { return a > b || a != a ? a : b; }

// Java: PortableMath.exp(float).
DEVICE float portableExp(float x) {
  double bounded = x < -110.0f ? -110.0f : x > 110.0f ? 110.0f : x;
  double shifted = __fma_rn(bounded, 0x1.71547652b82fep0, ROUNDER);
  double r = __fma_rn(shifted - ROUNDER, -0x1.62e42fefa39efp-1, bounded);
  double sum = __fma_rn(r, 1.0 / 362880, 1.0 / 40320);
  sum = __fma_rn(r, sum, 1.0 / 5040);
  sum = __fma_rn(r, sum, 1.0 / 720);
  sum = __fma_rn(r, sum, 1.0 / 120);
  sum = __fma_rn(r, sum, 1.0 / 24);
  sum = __fma_rn(r, sum, 1.0 / 6);
  sum = __fma_rn(r, sum, 0.5);
  sum = __fma_rn(r, sum, 1.0);
  sum = __fma_rn(r, sum, 1.0);
  return float(sum * __longlong_as_double((u64(__double_as_longlong(shifted)) + 1023) << 52));
}

// Java: Link.LOGIT.
DEVICE float sigmoid(float margin) { return 1.0f / (portableExp(-margin) + 1.0f); }

// One output's squared error or logistic loss. Java: PointwiseObjective.
KERNEL pointwise_gradients(u32 rows, int logistic, const float* __restrict__ margins,
                           const float* __restrict__ labels, const float* __restrict__ weights,
                           float positiveWeight, float* __restrict__ gradients,
                           float* __restrict__ hessians) {
  FOR_EACH(row, rows) {
    float label = labels[row];
    float prediction = logistic ? sigmoid(margins[row]) : margins[row];
    float hessian = logistic ? largerOrNan(prediction * (1.0f - prediction), LEAST_HESSIAN) : 1.0f;
    float weight = (weights ? weights[row] : 1.0f) * (label == 1.0f ? positiveWeight : 1.0f);
    gradients[row] = (prediction - label) * weight;
    hessians[row] = hessian * weight;
  }
}

DEVICE float largestMargin(const float* margins, u32 row, u32 rows, u64 end) {
  float largest = margins[row];
  for (u64 at = row; at < end; at += rows) {
    largest = largerOrNan(largest, margins[at]);
  }
  return largest;
}

// Java: Softmax and Link.SOFTMAX.
KERNEL softmax_gradients(u32 rows, u32 classes, const float* __restrict__ margins,
                         const float* __restrict__ labels, const float* __restrict__ weights,
                         float* __restrict__ gradients, float* __restrict__ hessians) {
  u64 end = u64(classes) * rows;
  FOR_EACH(row, rows) {
    float largest = largestMargin(margins, row, rows, end);
    double sum = 0;
    for (u64 at = row; at < end; at += rows) {
      gradients[at] = portableExp(margins[at] - largest);
      sum += gradients[at];
    }
    float weight = weights ? weights[row] : 1.0f;
    u64 atLabel = u64(labels[row]) * rows + row;
    for (u64 at = row; at < end; at += rows) {
      float probability = gradients[at] / float(sum);
      gradients[at] = (at == atLabel ? probability - 1.0f : probability) * weight;
      hessians[at] = largerOrNan(2.0f * probability * (1.0f - probability) * weight, LEAST_HESSIAN);
    }
  }
}
