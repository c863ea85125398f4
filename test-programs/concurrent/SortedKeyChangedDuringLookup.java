// expect: race
// release: 8
// options: --races error
// A skip list compares a date that another thread changes.

import java.util.Date;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

public class SortedKeyChangedDuringLookup {
    public static void main(String[] args) throws Exception {
        Map<Date, String> agenda = new ConcurrentSkipListMap<>();
        agenda.put(new Date(1), "start");
        Date day = new Date(2);
        new Thread(() -> agenda.get(day)).start();
        day.setTime(3);
    }
}
