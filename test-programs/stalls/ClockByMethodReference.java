// expect: verified
// release: 8
// covered: plain stall

import java.util.stream.Stream;

// A read is the user's also where the JDK calls a reference to it.
public class ClockByMethodReference {
    public static void main(String[] args) throws Exception {
        assert Stream.generate(System::nanoTime).limit(3).distinct().count() == 3;
    }
}
