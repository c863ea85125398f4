// expect: assertion
// release: 8

import java.security.SecureRandom;

// Two secure draws are not always equal, nor always different.
public class SecureCoin {
    public static void main(String[] args) {
        SecureRandom random = new SecureRandom();
        boolean areEqual = random.nextBoolean() == random.nextBoolean();
        assert areEqual == true;
    }
}
