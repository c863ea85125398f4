// test: logsToTheConsole verified
// test: aHeartbeatThatLogsHasFewStates verified
// test: eventsBearTheirTime verified
// test: stoppingLosesAnEvent assertion
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.ThreadContext;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.junit.jupiter.api.Test;

class Log4jTest {
    static final Logger LOG = (Logger) LogManager.getLogger(Log4jTest.class);

    static List<Long> recordTimes() {
        List<Long> times = new CopyOnWriteArrayList<>();
        var appender = new AbstractAppender("times", null, null, false, Property.EMPTY_ARRAY) {
            @Override
            public void append(LogEvent event) {
                times.add(event.getTimeMillis());
            }
        };
        appender.start();
        LOG.addAppender(appender);
        return times;
    }

    @Test
    void logsToTheConsole() throws Exception {
        Threads.twice(() -> {
            ThreadContext.put("request", "1");
            LOG.error("step {}", 1);
        });
    }

    @Test
    void aHeartbeatThatLogsHasFewStates() {
        new Thread(() -> {
            try {
                while (true) {
                    LOG.error("alive");
                    Thread.sleep(1000);
                }
            } catch (InterruptedException e) {
                LOG.error("stopped");
            }
        }).start();
    }

    @Test
    void eventsBearTheirTime() throws Exception {
        List<Long> times = recordTimes();
        Thread other = new Thread(() -> LOG.error("first"));
        other.start();
        other.join();
        Thread.sleep(2000);
        LOG.error("second");
        assertTrue(times.get(1) - times.get(0) >= 2000);
    }

    @Test
    void stoppingLosesAnEvent() throws Exception {
        List<Long> times = recordTimes();
        Threads.together(() -> LOG.error("last words"), LogManager::shutdown);
        assertEquals(1, times.size());
    }
}
