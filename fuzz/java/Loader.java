/** Initialises the named class, which is where a seed does its work. */
final class Loader {
    private Loader() {}

    public static void main(String[] args) throws ClassNotFoundException {
        Class.forName(args[0]);
    }
}
