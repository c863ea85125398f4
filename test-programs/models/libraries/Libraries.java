// The models of Mockito, Logback and Log4j 2. The argument names a scenario, and each must be verified.

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import java.util.function.IntSupplier;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;

public class Libraries {
    static void beside(Runnable other, Runnable own) throws InterruptedException {
        Thread thread = new Thread(other);
        thread.start();
        own.run();
        thread.join();
    }

    static LoggingEvent event() {
        var logger = new LoggerContext().getLogger("scenario");
        return new LoggingEvent("Libraries", logger, Level.INFO, "hello", null, null);
    }

    /** Without a configuration, Log4j 2 does not count who is logging. */
    static Logger configuredLogger() {
        var builder = ConfigurationBuilderFactory.newConfigurationBuilder();
        builder.add(builder.newRootLogger("info"));
        return Configurator.initialize(builder.build()).getLogger("scenario");
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "called" -> {
                IntSupplier supplier = mock(IntSupplier.class);
                beside(supplier::getAsInt, () -> mock(Runnable.class));
            }
            case "stubbed" -> {
                IntSupplier supplier = mock(IntSupplier.class);
                beside(() -> {}, () -> when(supplier.getAsInt()).thenReturn(1));
            }
            case "stamped" -> beside(() -> {}, Libraries::event);
            case "stampRead" -> beside(() -> {}, () -> event().getTimeStamp());
            case "logged" -> {
                var logger = configuredLogger();
                beside(() -> {}, () -> logger.error("hello"));
            }
            case "stopped" -> {
                configuredLogger();
                beside(() -> {}, LogManager::shutdown);
            }
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
