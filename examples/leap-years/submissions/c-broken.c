#include <stdio.h>

int main(void) {
    int y;
    scanf("%d", &y)
    puts(year % 4 == 0 ? "leap" : "common");
    return 0;
}
