// expect: verified
// release: 8
// options: --outcomes
// outcome: true
// A string that is interned late is the same object as a literal that is first used later still.
public class InternedLiteral {
    public static void main(String[] args) throws Exception {
        new Thread().start();
        String interned = new StringBuilder("hed").append("dle-7").toString().intern();
        System.out.println(interned == "heddle-7");
    }
}
