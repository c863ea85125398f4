// expect: assertion
// release: 8
// needs: stall

import java.util.Calendar;

// A calendar reads the clock for its caller.
public class TwoCalendars {
    public static void main(String[] args) throws Exception {
        long first = Calendar.getInstance().getTimeInMillis();
        assert Calendar.getInstance().getTimeInMillis() - first < 50;
    }
}
