// expect: deadlock
// release: 8
// One thread holds a lock and needs a class, whose initialiser needs the lock.

public class LockAndInitialiser {
    static final Object registry = new Object();

    static class Plugin {
        static {
            synchronized (registry) {}
        }

        static void load() {}
    }

    public static void main(String[] args) {
        new Thread(() -> Plugin.load()).start();
        synchronized (registry) {
            Plugin.load();
        }
    }
}
