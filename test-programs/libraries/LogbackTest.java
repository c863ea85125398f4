// test: logsToTheConsole verified
// test: aHeartbeatThatLogsHasFewStates verified
// test: logsToAFile verified
// test: stoppingFlushes verified
// test: readsTheEventsTooEarly assertion
// test: eventsBearTheirTime verified
import static org.junit.jupiter.api.Assertions.assertEquals;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class LogbackTest {
    static final Logger LOG = (Logger) LoggerFactory.getLogger(LogbackTest.class);

    @Test
    void logsToTheConsole() throws Exception {
        Threads.twice(() -> {
            MDC.put("request", "1");
            LOG.info("step {}", 1);
            LOG.warn("failed", new IllegalStateException());
        });
    }

    @Test
    void aHeartbeatThatLogsHasFewStates() throws Exception {
        Thread heartbeat = new Thread(() -> {
            try {
                while (true) {
                    LOG.debug("alive");
                    Thread.sleep(1000);
                }
            } catch (InterruptedException e) {
                LOG.debug("stopped");
            }
        });
        heartbeat.start();
    }

    @Test
    void logsToAFile(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("logs/app.log");
        Path settings = Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="file" class="ch.qos.logback.core.FileAppender">
                    <file>%s</file>
                    <encoder><pattern>%%d{yyyy} %%level %%msg%%n</pattern></encoder>
                  </appender>
                  <root level="info"><appender-ref ref="file"/></root>
                </configuration>
                """.formatted(file));
        JoranConfigurator configurator = new JoranConfigurator();
        configurator.setContext(LOG.getLoggerContext());
        LOG.getLoggerContext().reset();
        configurator.doConfigure(settings.toFile());
        Threads.twice(() -> LOG.info("hello"));
        assertEquals(2, Files.readAllLines(file).stream().filter(line -> line.endsWith(" INFO hello")).count());
    }

    final ListAppender<ILoggingEvent> events = new ListAppender<>();

    AsyncAppender logInTheBackground() {
        AsyncAppender async = new AsyncAppender();
        async.setContext(LOG.getLoggerContext());
        async.addAppender(events);
        events.start();
        async.start();
        LOG.addAppender(async);
        return async;
    }

    @Test
    void stoppingFlushes() {
        AsyncAppender async = logInTheBackground();
        LOG.warn("hello");
        async.stop();
        assertEquals(1, events.list.size());
    }

    @Test
    void readsTheEventsTooEarly() {
        logInTheBackground();
        LOG.warn("hello");
        assertEquals(1, events.list.size());
    }

    @Test
    void eventsBearTheirTime() throws Exception {
        events.start();
        LOG.addAppender(events);
        LOG.info("first");
        Threads.together(() -> Thread.sleep(2000), () -> {});
        LOG.info("second");
        assertEquals(2000, events.list.get(1).getTimeStamp() - events.list.get(0).getTimeStamp());
    }
}
