package sample.ledger;

import java.util.ServiceLoader;

public interface Fees {
    int perTransfer();

    static Fees installed() {
        return ServiceLoader.load(Fees.class).findFirst().orElseThrow();
    }

    final class Flat implements Fees {
        @Override
        public int perTransfer() {
            return 2;
        }
    }
}
