// Linked into a program that swiftc builds, this counts its retains and allocations by call stack.
//
// The counts go straight into the file that ARCLIGHT_COUNTS names, so they outlast a trap. `table.rs` reads it.
// Swift's runtime has hooks for retains and allocations. The linker's --wrap gives the two reads that bypass them.
#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROWS = 1 << 16, FRAMES = 5, PROBES = 64, DEEPEST = 48 };
enum counter { INCREMENTS, ALLOCATIONS };

// One call stack: its innermost return addresses within the executable, as the debug information numbers them.
// Row 0 takes what has no such address, or finds no room.
struct row {
  _Atomic uint64_t key;
  _Atomic uint64_t counts[2];
  uint64_t frames[FRAMES];
};

extern void *(*_swift_retain)(void *);
extern void *(*_swift_retain_n)(void *, uint32_t);
extern void *(*_swift_allocObject)(void *, size_t, size_t);
// Before Swift 5.9 the hooks were always on.
extern bool _swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly __attribute__((weak));
extern char __executable_start[], etext[];
void *__real_swift_weakLoadStrong(void *);
void *__real_swift_unownedRetainStrong(void *);

static void *(*retain)(void *), *(*retain_n)(void *, uint32_t), *(*allocate)(void *, size_t, size_t);
static struct row *rows;
static uintptr_t load_bias;
static _Thread_local uintptr_t stack_end;

static void find_stack_end(void) {
  pthread_attr_t attributes;
  void *start;
  size_t size;
  stack_end = 1;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  if (pthread_attr_getstack(&attributes, &start, &size) == 0) stack_end = (uintptr_t)start + size;
  pthread_attr_destroy(&attributes);
}

// Follows the frame pointers. It is inlined, so that the first return address is that of the hook's caller.
static inline __attribute__((always_inline)) void count(enum counter counter) {
  if (!rows) return;
  if (!stack_end) find_stack_end();
  uint64_t frames[FRAMES] = {0}, key = 0;
  uintptr_t *frame = __builtin_frame_address(0);
  for (int found = 0, depth = 0; found < FRAMES && depth < DEEPEST; depth++) {
    if (frame[1] >= (uintptr_t)__executable_start && frame[1] < (uintptr_t)etext) {
      frames[found++] = frame[1] - load_bias;
      key = (key ^ frame[1]) * 0x9E3779B97F4A7C15;
    }
    // An async function marks its saved frame pointer in the top bits. Code that keeps none leaves anything there.
    uintptr_t outer = frame[0] & (UINTPTR_MAX >> 4);
    if (outer <= (uintptr_t)frame || outer + 16 > stack_end || outer % 8 != 0) break;
    frame = (uintptr_t *)outer;
  }

  struct row *row = rows;
  for (uint64_t probe = 0; key != 0 && probe < PROBES && row == rows; probe++) {
    struct row *candidate = &rows[1 + ((key >> 32) + probe) % (ROWS - 1)];
    uint64_t owner = atomic_load_explicit(&candidate->key, memory_order_relaxed);
    if (owner == 0 && atomic_compare_exchange_strong(&candidate->key, &owner, key)) {
      for (int index = 0; index < FRAMES; index++) candidate->frames[index] = frames[index];
      owner = key;
    }
    if (owner == key) row = candidate;
  }
  atomic_fetch_add_explicit(&row->counts[counter], 1, memory_order_relaxed);
}

// As in Arclight's own counts, nil and immortal objects are left out.
static bool is_counted(void *object) {
  const uint64_t immortal = 0x80000000FFFFFFFF;
  return (intptr_t)object > 0 && (((uint64_t *)object)[1] & immortal) != immortal;
}

static void *on_retain(void *object) {
  if (is_counted(object)) count(INCREMENTS);
  return retain(object);
}

static void *on_retain_n(void *object, uint32_t n) {
  if (is_counted(object)) count(INCREMENTS);
  return retain_n(object, n);
}

static void *on_allocate(void *type, size_t size, size_t alignment) {
  count(ALLOCATIONS);
  return allocate(type, size, alignment);
}

void *__wrap_swift_weakLoadStrong(void *slot) {
  void *object = __real_swift_weakLoadStrong(slot);
  if (is_counted(object)) count(INCREMENTS);
  return object;
}

void *__wrap_swift_unownedRetainStrong(void *object) {
  if (is_counted(object)) count(INCREMENTS);
  return __real_swift_unownedRetainStrong(object);
}

// The executable is the first that is listed.
static int note_load_bias(struct dl_phdr_info *info, size_t size, void *data) {
  load_bias = info->dlpi_addr;
  return 1;
}

__attribute__((constructor)) static void install(void) {
  const char *path = getenv("ARCLIGHT_COUNTS");
  int file = path ? open(path, O_RDWR | O_CREAT | O_TRUNC, 0600) : -1;
  if (file < 0 || ftruncate(file, ROWS * sizeof *rows) != 0) return;
  void *table = mmap(NULL, ROWS * sizeof *rows, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (table == MAP_FAILED) return;
  unsetenv("ARCLIGHT_COUNTS");
  dl_iterate_phdr(note_load_bias, NULL);
  rows = table;
  retain = _swift_retain, retain_n = _swift_retain_n, allocate = _swift_allocObject;
  _swift_retain = on_retain, _swift_retain_n = on_retain_n, _swift_allocObject = on_allocate;
  bool *enabled = &_swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly;
  if (enabled) *enabled = true;
}
