// expect: assertion
// args: word
// Fails with a message that shows each thing that a trace must keep.
public class Settings {
    public static void main(String[] args) {
        int processors = Runtime.getRuntime().availableProcessors();
        boolean seesNote = new java.io.File("note.txt").exists();
        assert false : args[0] + " " + System.getProperty("colour") + " " + processors + " " + seesNote;
    }
}
