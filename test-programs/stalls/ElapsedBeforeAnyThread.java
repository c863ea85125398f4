// expect: assertion
// release: 8
// needs: stall

// A stall can come before the first thread has started.
public class ElapsedBeforeAnyThread {
    public static void main(String[] args) throws Exception {
        long start = System.currentTimeMillis();
        StringBuilder work = new StringBuilder("a").reverse();
        assert System.currentTimeMillis() - start < 50 : work;
    }
}
