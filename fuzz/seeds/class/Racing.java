class Seed00000000 {
    static final class Worker extends Thread {
        int count;

        @Override
        public void run() { count++; }
    }

    static {
        Worker worker = new Worker();
        worker.start();
        assert worker.count++ == 0;
    }
}
