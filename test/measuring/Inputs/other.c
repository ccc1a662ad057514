#include <math.h>

void soften(double *to, const double *from) { *to = tanh(*from); }
