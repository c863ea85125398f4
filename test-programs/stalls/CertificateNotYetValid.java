// expect: verified
// release: 8

import java.time.LocalDate;

// The date is today's.
public class CertificateNotYetValid {
    public static void main(String[] args) {
        LocalDate issued = LocalDate.of(2025, 6, 1);
        assert !issued.isAfter(LocalDate.now()) : "issued in the future";
    }
}
