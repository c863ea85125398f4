// test: finalClasses verified
// test: finalAndSynchronizedMethods verified
// test: classesOfTheJdk verified
// test: aSpyHidesNoLostUpdate assertion
// test: stubbingWhileAnotherThreadCalls exception
// test: sealedClasses verified
// test: hiddenClassesOfTheJdk verified
// test: staticMethods verified
// test: staticMethodsOfTheJdk verified
// test: aStaticMockServesOnlyItsThread exception
// test: constructions verified
// test: singletons verified
// test: aMockOfAModelledClassLeavesTheRealOnesAlone verified
// test: aMockedClassCalledTwice assertion
// test: clearedMocksRefuseCalls verified
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.framework;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockConstruction;
import static org.mockito.Mockito.mockSingleton;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;
import org.mockito.exceptions.base.MockitoException;

/** What Mockito's default mock maker does by redefining classes. */
class InlineMocksTest {
    static final class Last {
        int number() {
            return 1;
        }

        static int constant() {
            return 1;
        }
    }

    static class Fixed {
        final int number() {
            return 1;
        }

        synchronized boolean isLocked() {
            return false;
        }
    }

    record Point(int x) {}

    enum Colour {
        RED;

        int brightness() {
            return 1;
        }
    }

    sealed static class Shape permits Circle {}

    static final class Circle extends Shape {}

    @Test
    void finalClasses() {
        Last last = mock(Last.class);
        when(last.number()).thenReturn(2);
        assertEquals(2, last.number());
        assertEquals(1, new Last().number());
        assertEquals(Last.class, last.getClass());
        assertEquals(0, mock(Point.class).x());
        assertNull(mock(Colour.class).name());
    }

    @Test
    void finalAndSynchronizedMethods() {
        Fixed fixed = mock(Fixed.class);
        when(fixed.isLocked()).thenAnswer(call -> Thread.holdsLock(fixed));
        assertEquals(0, fixed.number());
        assertTrue(fixed.isLocked());
    }

    @Test
    void classesOfTheJdk() {
        List<String> list = spy(new ArrayList<>(List.of("a")));
        list.add("b");
        verify(list).add("b");
        assertEquals("ab", String.join("", list));
        AtomicInteger number = mock(AtomicInteger.class);
        assertEquals(0, number.incrementAndGet());
    }

    @Test
    void aSpyHidesNoLostUpdate() throws Exception {
        List<Integer> list = spy(new ArrayList<>());
        Threads.twice(() -> list.add(1));
        assertEquals(2, list.size());
    }

    @Test
    void stubbingWhileAnotherThreadCalls() throws Exception {
        Fixed fixed = mock(Fixed.class);
        Threads.together(fixed::isLocked, () -> when(fixed.number()).thenReturn(2));
    }

    @Test
    void sealedClasses() {
        assertEquals(Shape.class, mock(Shape.class).getClass());
    }

    @Test
    void hiddenClassesOfTheJdk() {
        List<String> list = spy(Collections.synchronizedList(new ArrayList<>()));
        list.add("a");
        verify(list).add("a");
    }

    @Test
    void staticMethods() {
        try (MockedStatic<Last> statics = mockStatic(Last.class)) {
            statics.when(Last::constant).thenReturn(2);
            assertEquals(2, Last.constant());
        }
        assertEquals(1, Last.constant());
    }

    @Test
    void staticMethodsOfTheJdk() {
        UUID fixed = new UUID(1, 2);
        try (MockedStatic<UUID> statics = mockStatic(UUID.class)) {
            statics.when(UUID::randomUUID).thenReturn(fixed);
            assertEquals(fixed, UUID.randomUUID());
        }
        assertEquals(4, UUID.randomUUID().version());
    }

    @Test
    void aStaticMockServesOnlyItsThread() throws Exception {
        try (MockedStatic<Last> statics = mockStatic(Last.class)) {
            Threads.twice(() -> assertEquals(0, Last.constant()));
        }
    }

    @Test
    void constructions() {
        try (var made = mockConstruction(Last.class, (last, context) -> when(last.number()).thenReturn(3))) {
            assertEquals(3, new Last().number());
            assertEquals(1, made.constructed().size());
        }
        assertEquals(1, new Last().number());
    }

    @Test
    void singletons() {
        try (var scope = mockSingleton(Colour.RED)) {
            when(Colour.RED.brightness()).thenReturn(2);
            assertEquals(2, Colour.RED.brightness());
        }
        assertEquals(1, Colour.RED.brightness());
    }

    @Test
    void aMockOfAModelledClassLeavesTheRealOnesAlone() throws Exception {
        ReentrantLock mocked = mock(ReentrantLock.class);
        assertEquals(false, mocked.tryLock());
        ReentrantLock real = new ReentrantLock();
        int[] count = {0};
        Threads.twice(() -> {
            real.lock();
            count[0]++;
            real.unlock();
        });
        assertEquals(2, count[0]);
    }

    @Test
    void aMockedClassCalledTwice() throws Exception {
        Last last = mock(Last.class);
        AtomicInteger calls = new AtomicInteger();
        Threads.twice(() -> {
            if (calls.get() == 0) {
                last.number();
                calls.incrementAndGet();
            }
        });
        verify(last).number();
    }

    @Test
    void clearedMocksRefuseCalls() {
        Last last = mock(Last.class);
        framework().clearInlineMocks();
        assertThrows(MockitoException.class, last::number);
    }
}
