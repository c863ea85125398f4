// expect: verified
// covered: plain reordering
// release: 8

// Each copy shows the old element or the new one, whether one array is shared or both are.
public class HarmlessRacingCopies {
    static final String[] FROM = {"old", "old"};
    static final Object[] TO = {"none", "none"};

    public static void main(String[] args) throws Exception {
        Thread writer = new Thread(() -> System.arraycopy(new String[] {"new"}, 0, FROM, 1, 1));
        writer.start();
        System.arraycopy(FROM, 0, TO, 0, 2);
        System.arraycopy(FROM, 1, TO, 0, 1);
        String[] copy = FROM.clone();
        writer.join();
        for (Object element : new Object[] {TO[0], TO[1], copy[1]}) {
            assert element == "old" || element == "new";
        }
    }
}
