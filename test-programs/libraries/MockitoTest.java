// test: sendsOnce verified
// test: sendsTwice assertion
// test: verifiesWithATimeout verified
// test: spies verified
import static org.mockito.Mockito.anyString;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

@ExtendWith(MockitoExtension.class)
class MockitoTest {
    interface Mailer {
        boolean send(String text);
    }

    static class Greeter {
        final Mailer mailer;
        final AtomicBoolean hasGreeted = new AtomicBoolean();

        Greeter(Mailer mailer) {
            this.mailer = mailer;
        }

        void greetOnce() {
            if (!hasGreeted.getAndSet(true)) {
                mailer.send(greeting());
            }
        }

        void greetCarelessly() {
            if (!hasGreeted.get()) {
                hasGreeted.set(mailer.send(greeting()));
            }
        }

        String greeting() {
            return "hello";
        }
    }

    @Mock Mailer mailer;
    @InjectMocks Greeter greeter;

    @Test
    void sendsOnce() throws Exception {
        when(mailer.send(anyString())).thenReturn(true);
        Threads.twice(greeter::greetOnce);
        verify(mailer).send("hello");
    }

    @Test
    void sendsTwice() throws Exception {
        when(mailer.send(anyString())).thenReturn(true);
        Threads.twice(greeter::greetCarelessly);
        verify(mailer).send("hello");
    }

    @Test
    void verifiesWithATimeout() {
        new Thread(greeter::greetOnce).start();
        verify(mailer, timeout(100)).send("hello");
    }

    @Test
    void spies() throws Exception {
        Greeter spy = spy(greeter);
        doReturn("hi").when(spy).greeting();
        Threads.twice(spy::greetOnce);
        verify(spy, times(2)).greetOnce();
        verify(mailer).send("hi");
    }
}
