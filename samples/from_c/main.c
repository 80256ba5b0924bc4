// Calls the exports of stack.air, and defines the C function that it calls.
#include <inttypes.h>
#include <stdio.h>

void stack_push(int64_t value);
int64_t stack_pop(void);

void report_freed(int64_t value) { printf("freed %" PRId64 "\n", value); }

int main(void) {
    stack_push(1);
    stack_push(2);
    printf("popped %" PRId64 "\n", stack_pop());
    printf("popped %" PRId64 "\n", stack_pop());
    return 0;
}
