import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/**
 * Prints the name and the message of each case. A case is a public method whose last instruction
 * that could meet a null does so.
 */
public class NullMessages {
    static NullMessages shared;
    static String text;
    static int[] indexes = {0};
    NullMessages next;
    NullMessages self = this;
    long wide;
    int zero;

    static String nothing(int[][] a, String b, StringBuilder c, List<?> d, Object[] e) { return null; }
    static int first() { return 0; }
    static NullMessages make() { return new NullMessages(); }
    void take(long a, double b, Object c) {}

    public void parameter(String s) { s.length(); }
    public static void staticParameter(String s) { s.length(); }
    public void secondParameter(String s, String t) { t.length(); }
    public void overwrittenParameter(String s) { s = text; s.length(); }
    public void overwrittenOnOnePath(String s) { if (s != null) { s = text; } s.length(); }
    public void overwrittenLater(String s) { for (;;) { s.length(); s = text; } }
    public void local() { long a = 1; String s = null; s.charAt((int) a); }
    public void readField() { int a = next.zero; }
    public void writeWideField() { next.wide = 1; }
    public void staticField() { shared.take(1, 2, null); }
    public void longChain() { int a = self.self.self.self.self.self.next.zero; }
    public void result() { nothing(null, null, null, null, null).length(); }
    public void fieldOfResult() { int a = make().next.zero; }
    public void fieldOfNew() { int a = new NullMessages().next.zero; }
    public void cast(Object o) { ((String) o).length(); }
    public void constant() { ((Object) null).hashCode(); }
    public void interfaceCall(List<String> list) { list.add(0, "a"); }
    public void cloneArray(int[] a) { a.clone(); }
    public void unbox(Integer i) { int a = i; }
    public void conditional(String s, String t) { (s == null ? s : t).length(); }
    public void assigned(String s) { (s = text).length(); }
    public void length(int[] a) { int b = a.length; }
    public void loadByte(byte[] a) { int b = a[0]; }
    public void loadObject(Object[] a) { Object b = a[0]; }
    public void storeDouble(double[] a) { a[0] = 1; }
    public void storeChar(char[] a) { a[0] = 1; }
    public void element() { String[][] a = new String[300][20]; a[299][17].length(); }
    public void variableIndex() { String[] a = {null}; int i = 0; a[i].length(); }
    public void computedIndex() { String[] a = {null}; a[zero * 2].length(); }
    public void calledIndex() { String[] a = {null}; a[first()].length(); }
    public void nestedIndex() { String[] a = {null}; a[indexes[zero]].length(); }
    public void elementOfNew() { (new String[1])[0].length(); }
    public void deepElement() { String[][][][][][] a = new String[1][1][1][1][1][1]; a[0][0][0][0][0][0].length(); }
    public void thrown(Error e) { throw e; }
    public void inHandler(String s) { try { s = text; throw new Error(); } catch (Error e) { s.length(); } }
    public void afterSwitch(String s) { switch (zero) { case 1: return; case 2: s = text; break; default: } s.length(); }

    public static void main(String[] args) throws Exception {
        for (Method method : NullMessages.class.getMethods()) {
            if (method.getDeclaringClass() == NullMessages.class && !method.getName().equals("main")) {
                try {
                    method.invoke(new NullMessages(), new Object[method.getParameterCount()]);
                } catch (InvocationTargetException e) {
                    System.out.println(method.getName() + " " + e.getCause().getMessage());
                }
            }
        }
    }
}
