def is_leap(year):
    if year % 4 = 0:
        return True

print("leap" if is_leap(input()) else "common")
