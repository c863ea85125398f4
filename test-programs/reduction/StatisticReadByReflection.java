// expect: verified
// options: --strategy dfs --outcomes
// outcome: 300
// No instruction of the program's reads the counter but to add to it.
public class StatisticReadByReflection {
    static volatile int round;
    static int served;

    public static void main(String[] args) throws Exception {
        Thread other = new Thread(() -> {
            while (round < 300) Thread.onSpinWait();
        });
        other.start();
        for (int i = 0; i < 300; i++) {
            served++;
            round = i + 1;
        }
        other.join();
        System.out.println(StatisticReadByReflection.class.getDeclaredField("served").getInt(null));
    }
}
