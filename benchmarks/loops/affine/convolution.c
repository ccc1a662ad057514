//===- convolution.c - A layer of a neural network ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each channel gets its own 3 x 3 filter in single precision, and then has its
// negative values set to zero by a second nest.
//
//===----------------------------------------------------------------------===//

#include "harness.h"
#include "inputs.h"

// For OpenMP the channels are simply shared out.
KERNEL void apply_layer(int channels, int rows, int columns,
                        float filter[channels][3][3],
                        float image[channels][rows][columns],
                        float feature[channels][rows][columns]) {
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int c = 0; c < channels; c++) {
    for (int i = 0; i < rows - 2; i++)
      for (int j = 0; j < columns - 2; j++) {
        float sum = 0;
        for (int di = 0; di < 3; di++)
          for (int dj = 0; dj < 3; dj++)
            sum += filter[c][di][dj] * image[c][i + di][j + dj];
        feature[c][i][j] = sum;
      }
    for (int i = 0; i < rows - 2; i++)
      for (int j = 0; j < columns - 2; j++)
        if (feature[c][i][j] < 0)
          feature[c][i][j] = 0;
  }
}

void benchmark(int size, int calls) {
  int channels = size, rows = 2 * size + 2, columns = 2 * size + 5;
  int points = channels * rows * columns;
  void *filter = random_floats(9 * channels, -1, 1);
  void *image = random_floats(points, -1, 1);
  void *feature = allocate(points, sizeof(float));
  start_timer();
  for (int call = 0; call < calls; call++)
    apply_layer(channels, rows, columns, filter, image, feature);
  stop_timer();
  record_floats(feature, points);
}
