// expect: verified
// options: --outcomes
// outcome: main
// outcome: main worker

/** The daemon's start of the worker shares no data with main, but decides when the program ends. */
public class DaemonStartsLate {
    static volatile int contended;

    public static void main(String[] args) {
        System.out.print("main");
        ThreadGroup apart = new ThreadGroup("apart");
        Thread worker = new Thread(apart, () -> System.out.print(" worker"));
        Thread starter = new Thread(apart, worker::start), rival = new Thread(() -> contended = 2);
        starter.setDaemon(true);
        rival.setDaemon(true);
        rival.start();
        starter.start();
        contended = 1;
    }
}
