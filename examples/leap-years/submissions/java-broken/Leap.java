import java.util.Scanner;

public class Leap {
    public static void main(String[] args) {
        int year = new Scanner(System.in).nextLine();
        boolean leap = year % 4;
        System.out.println(leap ? "leap" : "common");
    }
}
