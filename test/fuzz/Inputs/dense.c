// Draws the sizes of dense.h, and lays out, overlaps and hashes its arrays.

#include "contents.h"

#include <errno.h>
#include <stdlib.h>

// Elements beyond each end of a block, which show a stray store.
enum { MARGIN = 4 };

static u64 shape; // The random state for sizes and keys.
static int current_call;

long draw(long least, long most) {
  return least + below_from(&shape, most - least + 1);
}

// The first calls are kind: they are large enough, and nothing overlaps.
static int kind(void) { return current_call < 2; }

int unkind(int times) { return draw(1, times) == 1 && !kind(); }

long draw_length(void) {
  long tiny = draw(0, 9), usual = draw(33, 500), large = draw(500, MAX_LENGTH);
  return unkind(5) ? tiny : draw(0, 5) ? usual : large;
}

long draw_size(long least, long most) {
  long tiny = draw(least, MIN(most, 4)), any = draw(least, most);
  long large = draw(MAX(least, most / 2), most);
  return unkind(8) ? tiny : unkind(2) ? any : large;
}

long draw_pitch(long row, int may_be_negative) {
  long padded = row + (draw(0, 1) ? 0 : draw(1, 5));
  long odd[] = {row - 1, row - 2, row / 2, 1, 0, -row, -padded, 1 - row, -1};
  long pitch = odd[draw(0, 8)];
  if (!unkind(5))
    return padded;
  return may_be_negative ? pitch : labs(pitch);
}

// Favours the shifts at which a check for overlap is most easily wrong.
static long draw_shift(const struct array *host, const struct array *guest) {
  long sign = below(2) ? 1 : -1, used = labs((sign > 0 ? host : guest)->used);
  switch (below(8)) {
  case 0:
  case 1:
    return 0;
  case 2:
    return sign;
  case 3:
    return sign * (1 + below(9));
  case 4:
    return sign * host->pitch + below(3) - 1;
  case 5:
    return sign * below(used + 1);
  default:
    return sign * (used + 1 - below(5));
  }
}

static void overlap_two(struct array *arrays, int count) {
  for (int tries = 0; tries < 30; tries++) {
    struct array *host = &arrays[below(count)], *guest = &arrays[below(count)];
    if (!host->clique || host->clique != guest->clique || host->host == guest)
      continue;
    int alone = guest->host == guest;
    for (int i = 0; i < count; i++)
      alone &= &arrays[i] == guest || arrays[i].host != guest;
    if (alone) {
      guest->shift = host->shift + draw_shift(host, guest);
      guest->host = host->host;
      return;
    }
  }
}

static void allocate(struct array *host, struct array *arrays, int count) {
  long low = host->low, high = host->high, size = element_size(host->type);
  if (!host->base) {
    for (struct array *guest = arrays; guest < arrays + count; guest++)
      if (guest->host == host) {
        low = MIN(low, MIN(guest->low, 0) + guest->shift - MARGIN);
        high = MAX(high, MAX(guest->high, 0) + guest->shift + MARGIN);
      }
    host->block = malloc((high - low + 1) * size);
    if (!host->block)
      abort();
    host->base = (char *)host->block - low * size;
  }
  host->first = low;
  host->count = high - low + 1;
  fill_values(host, host->first, host->count);
}

void place(struct array *arrays, int count) {
  struct array *end = arrays + count;
  for (struct array *array = arrays; array < end; array++)
    array->host = array;
  if (current_call == 2 || (!kind() && below(5) < 2))
    for (int pairs = below(4) ? 1 : 2; pairs > 0; pairs--)
      overlap_two(arrays, count);
  for (struct array *array = arrays; array < end; array++)
    if (array->host == array)
      allocate(array, arrays, count);
  for (struct array *array = arrays; array < end; array++) {
    long offset = array->shift * element_size(array->type);
    array->base = (char *)array->host->base + offset;
    if (array->content == KEYS)
      fill_keys(array, &shape, kind() ? 0 : below(3));
    else if (array->content == STARTS)
      fill_starts(array, &shape);
  }
  errno = below(4) ? 0 : EINTR;
}

// Changes where the slices start, so that some may overlap.
static void disturb_slices(long *starts, long buckets) {
  long key = below(buckets);
  switch (below(4)) {
  case 0:
    starts[key] += 1 + below(2);
    break;
  case 1:
    starts[key] = MAX(starts[key] - 1, 0);
    break;
  case 2:
    starts[key] = 0;
    break;
  default:
    for (key = 0; key < buckets; key++)
      starts[key] /= 2;
  }
}

void set_cursors(struct array *cursors, long buckets, struct array *keys,
                 int sites, long length, int width, int downwards) {
  long *sizes = calloc(2 * buckets, sizeof(long)), *starts = sizes + buckets;
  if (!sizes)
    abort();
  for (int site = 0; site < sites; site++)
    for (long i = 0; i < length; i++)
      sizes[get_integer(&keys[site], i)] += width;
  // A step that is prime and large visits every key.
  long steps[] = {1, 1, 1, buckets - 1, 1000003};
  long step = kind() ? 1 : steps[below(5)], gap = below(4) == 0, next = 0;
  for (long turn = 0; turn < buckets; turn++) {
    long key = turn * step % buckets;
    starts[key] = next;
    next += sizes[key] + gap;
  }
  if (!kind() && below(4) == 0)
    disturb_slices(starts, buckets);
  for (long key = 0; key < buckets; key++)
    set_integer(cursors, key, starts[key] + (downwards ? sizes[key] : 0));
  free(sizes);
}

void set_permutation(struct array *keys, long length) {
  for (long i = 0; i < length; i++) {
    long other = draw(0, i);
    set_integer(keys, i, get_integer(keys, other));
    set_integer(keys, other, i);
  }
  if (length > 0 && !kind() && below(4) == 0) {
    long at = below(length);
    set_integer(keys, at, below(length));
  }
}

void draw_rows(long *starts, long count, long pitch) {
  int style = kind() ? -1 : below(14);
  for (long row = 0; row < count; row++)
    starts[row] = row * pitch;
  if (count == 0)
    return;
  long one = below(count), other = below(count);
  switch (style) {
  case 0:
    starts[one] = starts[other];
    break;
  case 1:
    starts[count - 1] = starts[below(2) ? 0 : MAX(count - 2, 0)];
    break;
  case 2:
    starts[one] += MIN(1 + other % 3, pitch);
    break;
  case 3:
    for (long row = 0; row < count; row++)
      starts[row] = row * (one % 2 ? pitch / 2 : MAX(pitch - 1, 0));
    break;
  case 4:
    for (long row = 0; row < count; row++)
      starts[row] = row % (1 + one % 3) * pitch;
    break;
  case 5:
    for (long row = 0; row < count; row++)
      starts[row] = (count - 1 - row) * pitch;
    break;
  case 6:
  case 7:
    for (long row = 0; row < count; row++) {
      other = below(row + 1);
      starts[row] = starts[other];
      starts[other] = row * pitch;
    }
  }
}

void note_arrays(const struct array *arrays, int count) {
  for (const struct array *array = arrays; array < arrays + count; array++)
    for (long at = array->first; at < array->first + array->count; at++)
      if (array->type < F32)
        note(get_integer(array, at));
      else
        note_real(get_real(array, at));
}

void finish(struct array *arrays, int count) {
  note_errno();
  note_arrays(arrays, count);
  for (struct array *array = arrays; array < arrays + count; array++)
    free(array->block);
}

jmp_buf after_kernel;

void escape(void) { longjmp(after_kernel, 1); }

long call_loop(const struct loop *loop, int call) {
  static u64 previous_shape;
  if (call == 0 || (call > 1 && below(3)))
    previous_shape = below(1 << 30);
  shape = previous_shape;
  current_call = call;
  return loop->run(0);
}
