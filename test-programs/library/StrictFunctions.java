// expect: same-as-java
// release: 8
// StrictMath agrees to the last bit.
import java.util.Random;

public class StrictFunctions {
    public static void main(String[] args) {
        Random random = new Random(7);
        long digest = 0;
        for (int i = 0; i < 500; i++) {
            double x = Math.scalb(random.nextDouble() - 0.3, random.nextInt(40) - 10);
            double y = random.nextGaussian();
            double[] results = {
                StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.asin(y), StrictMath.acos(y),
                StrictMath.atan(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.log1p(x), StrictMath.sqrt(x),
                StrictMath.sinh(y), StrictMath.cosh(y), StrictMath.tanh(y), StrictMath.expm1(y),
                StrictMath.atan2(x, y), StrictMath.IEEEremainder(x, y)
            };
            for (double result : results) {
                digest = 31 * digest + Double.doubleToLongBits(result);
            }
        }
        System.out.println(digest);
    }
}
