// expect: same-as-java
// release: 8
// Math's functions round as HotSpot's do, also where fdlibm is one bit off, and keep Java's edge cases.
public class RoundedFunctions {
    public static void main(String[] args) {
        System.out.println(Math.exp(1) + " " + Math.pow(10, -5) + " " + Math.log(0.37));
        System.out.println(Math.sin(1) + " " + Math.cos(2.59) + " " + Math.tan(1) + " " + Math.log10(2));
        double[] edges = {0, -0.0, 1, -1, -8, 0.5, 1e308, 1 / 0.0, -1 / 0.0, Double.NaN};
        for (double base : edges) {
            StringBuilder line = new StringBuilder();
            for (double exponent : edges) {
                line.append((float) Math.pow(base, exponent)).append(' ');
            }
            System.out.println(line.append((float) Math.log(base)).append(' ').append((float) Math.sin(base)));
        }
    }
}
