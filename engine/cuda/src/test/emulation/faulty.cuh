// A kernel with one mistake of choice, to show that the emulation notices each. Java: EmulationTest.
#pragma once

// For two blocks of 64 threads, with 64 words of shared memory and 128 initialised ones in `words`.
KERNEL faulty(int mistake, u32* words, const u32* uninitialised) {
  u32 own = blockIdx.x * blockDim.x + threadIdx.x;
  switch (mistake) {
    case 0:  // None: a block's words are reversed.
      sharedWords[threadIdx.x] = words[own];
      __syncthreads();
      words[own] = sharedWords[63 - threadIdx.x];
      break;
    case 1:
      words[own + 1] = 0;
      break;
    case 2:
      (words + own)[-1] = 0;
      break;
    case 3:
      sharedWords[threadIdx.x + 1] = 0;
      break;
    case 4:
      words[own] = uninitialised[own];
      break;
    case 5:  // Only the other block has written it.
      if (atomicAdd(words, 1u) < 64) {
        sharedWords[threadIdx.x] = 1;
      }
      atomicAdd(sharedWords + threadIdx.x, 1u);
      break;
    case 6:
      sharedWords[threadIdx.x] = own;
      __syncthreads();
      sharedWords[threadIdx.x] = sharedWords[63 - threadIdx.x];
      break;
    case 7:
      words[threadIdx.x] = own;
      break;
    case 8:
      if (threadIdx.x < 40) {
        __syncthreads();
      }
      break;
    case 9:
      if (threadIdx.x < 32) {
        __syncthreads();
      } else {
        __syncthreads();
      }
      break;
    case 10:
      if (lane() != 5) {
        words[own] = warpMax(own);
      }
      break;
    case 11:
      atomicAdd(reinterpret_cast<u64*>(words + 1), 1ull);
      break;
    case 12:
      words[own] = 1u << own;
      break;
    case 13: {
      Sums sums = *reinterpret_cast<Sums*>(words + 2);
      sharedWords[threadIdx.x] = u32(sums.gradient);
      break;
    }
    case 14:  // None, but the result is the order in which threads ran.
      if (own > 0) {
        words[own] = atomicAdd(words, 1u);
      }
      break;
  }
}
