// expect: verified
// release: 11
// Prints its arguments, then its standard input.
public class Echo {
    public static void main(String[] args) throws java.io.IOException {
        for (String arg : args) {
            System.out.println(arg);
        }
        System.out.print(new String(System.in.readAllBytes()));
    }
}

class Helper {}
