// test: finalClasses verified
// test: finalAndSynchronizedMethods verified
// test: classesOfTheJdk verified
// test: aSpyHidesNoLostUpdate assertion
// test: stubbingWhileAnotherThreadCalls exception
// test: sealedClasses unsupported
// test: hiddenClassesOfTheJdk unsupported
// test: staticMethods unsupported
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;

/** Where Heddle stands in for Mockito's default mock maker, or takes its code in larger steps. */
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

    enum Colour { RED }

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
        mock(Shape.class);
    }

    @Test
    void hiddenClassesOfTheJdk() {
        spy(Collections.synchronizedList(new ArrayList<>()));
    }

    @Test
    void staticMethods() {
        try (MockedStatic<Last> statics = mockStatic(Last.class)) {
            assertEquals(0, Last.constant());
        }
    }
}
