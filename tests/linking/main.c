/* Links the static library as C programs do, without --whole-archive. */

#include <stdbool.h>
#include <stdio.h>

bool check_zoo(void);

int main(void) {
    puts(check_zoo() ? "linked" : "registered");
    return 0;
}
