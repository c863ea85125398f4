// expect: incomplete
// release: 8
// args: objects
// options: --max-memory 100m
// Takes ever more memory: as `objects`, as `arrays`, as one `huge` array or as `states`. With a
// second argument it does so before it starts a thread.
public class Hoarder {
    static volatile long count;

    static void hoard(String how) {
        Object[] all = null;
        while (true) {
            switch (how) {
                case "objects":
                    all = new Object[] {all};
                    break;
                case "arrays":
                    all = new Object[] {all, new long[50_000]};
                    break;
                case "huge":
                    all = new Object[] {all, new long[100_000_000]};
                    break;
                default:
                    long[] fresh = new long[50];
                    fresh[0] = count++;
                    count += fresh[0] & 1;
            }
        }
    }

    public static void main(String[] args) {
        if (args.length == 1) {
            new Thread(() -> hoard(args[0])).start();
        }
        hoard(args[0]);
    }
}
