#include <iostream>

int main() {
    int year;
    std::cin >> year;
    bool leap = year % 100 == 0 && year % 400 != 0;
    std::cout << (leap ? "leap" : "common") << '\n';
}
