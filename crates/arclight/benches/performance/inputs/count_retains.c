// Linked into a program that swiftc has built, this prints how many strong counts the program raised, as a last line.
// It uses the hooks that Swift's runtime keeps for Instruments, and the linker's --wrap for weak and unowned loads.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  void *metadata;
  uint64_t counts;
} Object;

#define IMMORTAL UINT64_C(0x80000000FFFFFFFF)

static _Atomic unsigned long long retains;

// Nil, tagged words and immortal objects are not counted, as they are not in Arclight's figures.
static Object *note(Object *object) {
  bool is_mortal = (intptr_t)object > 0 && (object->counts & IMMORTAL) != IMMORTAL;
  retains += is_mortal;
  return object;
}

extern Object *__real_swift_weakLoadStrong(void *slot);
Object *__wrap_swift_weakLoadStrong(void *slot) { return note(__real_swift_weakLoadStrong(slot)); }

extern Object *__real_swift_unownedRetainStrong(Object *object);
Object *__wrap_swift_unownedRetainStrong(Object *object) { return note(__real_swift_unownedRetainStrong(object)); }

extern Object *(*_swift_retain)(Object *);
static Object *(*retain_once)(Object *);
static Object *note_once(Object *object) { return retain_once(note(object)); }

extern Object *(*_swift_retain_n)(Object *, uint32_t);
static Object *(*retain_batch)(Object *, uint32_t);
static Object *note_batch(Object *object, uint32_t count) { return retain_batch(note(object), count); }

extern bool _swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly;

__attribute__((constructor)) static void start(void) {
  retain_once = _swift_retain;
  _swift_retain = note_once;
  retain_batch = _swift_retain_n;
  _swift_retain_n = note_batch;
  _swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly = true;
}

__attribute__((destructor)) static void finish(void) { printf("%llu\n", retains); }
