#include <iostream>

int main() {
    int year;
    cin << year;
    if (year % 4 == 0) cout << "leap";
    else cout << "common";
}
