#include <stdio.h>

int main(void) {
    int y;
    scanf("%d", &y);
    puts(y % 4 || y % 100 == 0 ? "leap" : "common");
    return 0;
}
