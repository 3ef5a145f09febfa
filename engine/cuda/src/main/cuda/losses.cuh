// The default metrics of the objectives in gradients.cuh, so that no margin need leave the card.
#pragma once

#include "gradients.cuh"

constexpr float LEAST_PROBABILITY = 1e-16f;

// A sum of doubles with no rounding: 32-bit digits in units of the smallest double, each in 64 bits
// of its own, and then counts of NaN, +infinity and -infinity. Java: DeviceLosses.
constexpr u32 DIGITS = 67;
constexpr u32 SUM_WORDS = DIGITS + 3;

// Java: DeviceLosses.Loss.
enum Loss : int { SQUARED, LOG_LOSS, CLASS_LOG_LOSS };

// Java: PortableMath.log(double) of MeanLoss.floored.
DEVICE double logOfProbability(float probability) {
  double x = largerOrNan(probability, LEAST_PROBABILITY);
  i64 bits = __double_as_longlong(x);
  i64 k = (i64(bits & 0x7fffffffffffffffll) - 0x3fe6a09e667f3bcdll) >> 52;
  double m = __longlong_as_double(bits - (u64(k) << 52));
  double s = (m - 1) / (m + 1);
  double z = s * s;
  double sum = __fma_rn(z, 2.0 / 19, 2.0 / 17);
  sum = __fma_rn(z, sum, 2.0 / 15);
  sum = __fma_rn(z, sum, 2.0 / 13);
  sum = __fma_rn(z, sum, 2.0 / 11);
  sum = __fma_rn(z, sum, 2.0 / 9);
  sum = __fma_rn(z, sum, 2.0 / 7);
  sum = __fma_rn(z, sum, 2.0 / 5);
  sum = __fma_rn(z, sum, 2.0 / 3);
  sum = __fma_rn(z, sum, 2.0);
  return x <= LARGEST_FLOAT ? __fma_rn(double(k), 0x1.62e42fefa39efp-1, s * sum) : x;
}

// Java: MeanLoss.byOutput, for rmse and logloss.
DEVICE double pointwiseLoss(Loss loss, bool logistic, u32 outputs, u32 rows, u32 row,
                            const float* margins, const float* labels, u32 labelCount) {
  double share = 1.0 / outputs;
  double sum = 0;
  for (u32 output = 0; output < outputs; output++) {
    float margin = margins[u64(output) * rows + row];
    float p = logistic ? sigmoid(margin) : margin;
    double y = labels[u64(labelCount == 1 ? 0 : output) * rows + row];
    sum += share * (loss == SQUARED ? (p - y) * (p - y)
                                    : -y * logOfProbability(p) - (1 - y) * logOfProbability(1.0f - p));
  }
  return sum;
}

// Java: Link.SOFTMAX, and MeanLoss for mlogloss.
DEVICE double classLoss(u32 classes, u32 rows, u32 row, const float* margins, u32 label) {
  u64 end = u64(classes) * rows;
  float largest = largestMargin(margins, row, rows, end);
  double sum = 0;
  for (u64 at = row; at < end; at += rows) {
    sum += portableExp(margins[at] - largest);
  }
  return -logOfProbability(portableExp(margins[u64(label) * rows + row] - largest) / float(sum));
}

// Shared memory is [word][low, high][lane], so that lanes never meet in a bank.
DEVICE void addToWord(u32 word, i64 value) {
  u32* low = sharedWords + word * 2 * WARP + lane();
  addToShared(low, low + WARP, value);
}

DEVICE void addExactly(double value) {
  i64 bits = __double_as_longlong(value);
  u32 exponent = bits >> 52 & 0x7ff;
  i64 fraction = bits & 0xfffffffffffffll;
  if (exponent == 0x7ff) {
    addToWord(DIGITS + (fraction != 0 ? 0 : bits > 0 ? 1 : 2), 1);
    return;
  }
  i64 magnitude = fraction | (exponent == 0 ? 0 : 1ll << 52);
  i64 mantissa = bits < 0 ? -magnitude : magnitude;
  u32 position = max(exponent, 1u) - 1;
  i64 above = mantissa >> (32 - position % 32);
  addToWord(position / 32, u32(u64(mantissa) << position % 32));
  addToWord(position / 32 + 1, u32(above));
  addToWord(position / 32 + 2, above >> 32);
}

// Adds every row's weighted loss to the SUM_WORDS of `total`.
KERNEL sum_losses(Loss loss, int logistic, u32 outputs, u32 rows, const float* __restrict__ margins,
                  const float* __restrict__ labels, u32 labelCount, const float* __restrict__ weights,
                  i64* total) {
  FOR_EACH_IN_BLOCK(i, SUM_WORDS * 2 * WARP) { sharedWords[i] = 0; }
  __syncthreads();
  FOR_EACH(row, rows) {
    double own = loss == CLASS_LOG_LOSS
                     ? classLoss(outputs, rows, row, margins, u32(labels[row]))
                     : pointwiseLoss(loss, logistic, outputs, rows, row, margins, labels, labelCount);
    addExactly(own * (weights ? weights[row] : 1.0f));
  }
  __syncthreads();
  FOR_EACH_IN_BLOCK(word, SUM_WORDS) {
    i64 sum = 0;
    for (u32 step = 0; step < WARP; step++) {
      const u32* low = sharedWords + word * 2 * WARP + (lane() ^ step);
      sum += joined(low[0], low[WARP]);
    }
    addToGlobal(total + word, sum);
  }
}
